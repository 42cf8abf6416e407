//! The inverse of a weighted Gram matrix, for regression and calibration.

/// A column is collinear if those before it leave less than this share of its sum of squares.
const COLLINEAR: f64 = 1e-10;

pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// A generalised inverse of `sum w x x'`, in which each collinear column counts as absent.
#[derive(Debug)]
pub(crate) struct InverseGram {
    rows: Vec<Vec<f64>>,
    pub(crate) has_full_rank: bool,
}

impl InverseGram {
    /// Inverts by Gauss-Jordan elimination on the diagonal (the sweep operator).
    pub(crate) fn new<'a>(width: usize, terms: impl Iterator<Item = (f64, &'a [f64])>) -> Self {
        let mut rows = vec![vec![0.0; width]; width];
        for (weight, x) in terms {
            for (row, &a) in rows.iter_mut().zip(x).filter(|(_, a)| **a != 0.0) {
                (row.iter_mut().zip(x)).for_each(|(sum, b)| *sum += weight * a * b);
            }
        }
        let squares: Vec<_> = (0..width).map(|k| rows[k][k].abs()).collect();
        let mut has_full_rank = true;
        for k in 0..width {
            let is_free = rows[k][k] > COLLINEAR * squares[k];
            let scale = if is_free { rows[k][k].recip() } else { 0.0 };
            has_full_rank &= is_free;
            rows[k][k] = 1.0;
            let pivot: Vec<_> = rows[k].iter().map(|x| x * scale).collect();
            for row in &mut rows {
                let factor = std::mem::take(&mut row[k]);
                (row.iter_mut().zip(&pivot)).for_each(|(x, p)| *x -= factor * p);
            }
            rows[k] = pivot;
        }
        Self {
            rows,
            has_full_rank,
        }
    }

    pub(crate) fn times(&self, vector: &[f64]) -> Vec<f64> {
        self.rows.iter().map(|row| dot(row, vector)).collect()
    }
}
