//! How a chain resembles its own past.

use num_traits::ToPrimitive;
use rustfft::algorithm::Radix4;
use rustfft::num_complex::Complex64;
use rustfft::{Fft, FftDirection};

use crate::Undefined;
use crate::draws::{Draws, at_least, mean};

/// The lags that one pass over a chain gives; their sums just fit the registers.
const BLOCK: usize = 16;
/// From this lag on, a Fourier transform of everything is cheaper than further passes.
const DIRECT_LAGS: usize = 256;

/// The chains' mean autocovariance (divisor n), worked out only as far as it is asked for.
pub(crate) struct Autocovariance {
    centred: Draws,
    products: Vec<f64>,
}

impl Autocovariance {
    pub(crate) fn new(mut draws: Draws) -> Self {
        for chain in draws.values.chunks_exact_mut(draws.len) {
            let centre = mean(chain);
            chain.iter_mut().for_each(|x| *x -= centre);
        }
        Self {
            centred: draws,
            products: Vec::new(),
        }
    }

    /// `lag` must be below the length of a chain.
    pub(crate) fn at(&mut self, lag: usize) -> f64 {
        if lag >= self.products.len().max(DIRECT_LAGS) {
            self.products = all_lags(&self.centred);
        }
        while lag >= self.products.len() {
            let first = self.products.len();
            self.products.resize(first + BLOCK, 0.0);
            for sums in self.centred.chains().map(|chain| block(chain, first)) {
                for (total, sum) in self.products[first..].iter_mut().zip(sums) {
                    *total += sum;
                }
            }
        }
        self.products[lag] / self.centred.values.len() as f64
    }
}

/// The sums of `x[t] * x[t + lag]` over all chains, for every lag, by the Wiener-Khinchin theorem.
fn all_lags(draws: &Draws) -> Vec<f64> {
    let (len, size) = (draws.len, (2 * draws.len).next_power_of_two());
    // Not the planner, whose choice of algorithm, and so whose rounding, depends on the processor.
    let fft = Radix4::new(size, FftDirection::Forward);
    let [mut series, mut spectrum, mut power] = [(); 3].map(|()| vec![Complex64::ZERO; size]);
    // Two chains form one complex series: the real part of its products is the sum of theirs.
    for pair in draws.values.chunks(2 * len) {
        series.fill(Complex64::ZERO);
        series
            .iter_mut()
            .zip(&pair[..len])
            .for_each(|(z, &x)| z.re = x);
        series
            .iter_mut()
            .zip(&pair[len..])
            .for_each(|(z, &y)| z.im = y);
        fft.process_outofplace_with_scratch(&mut series, &mut spectrum, &mut []);
        power
            .iter_mut()
            .zip(&spectrum)
            .for_each(|(total, z)| total.re += z.norm_sqr());
    }
    fft.process_outofplace_with_scratch(&mut power, &mut spectrum, &mut []);
    spectrum[..len].iter().map(|z| z.re / size as f64).collect()
}

/// The sums of `x[t] * x[t + lag]` for the `BLOCK` lags from `first`.
fn block(chain: &[f64], first: usize) -> [f64; BLOCK] {
    let later = &chain[first..];
    let mut sums = [0.0; BLOCK];
    for (x, window) in chain.iter().zip(later.array_windows::<BLOCK>()) {
        sums = std::array::from_fn(|k| sums[k] + x * window[k]);
    }
    let whole = (later.len() + 1).saturating_sub(BLOCK);
    std::array::from_fn(|k| {
        let ends = chain[whole..].iter().zip(later.iter().skip(whole + k));
        sums[k] + ends.map(|(x, y)| x * y).sum::<f64>()
    })
}

/// The autocorrelation at lags 0 to `max_lag`, or to the chain's last lag if that comes first.
///
/// `rho_k = sum (x_t - m)(x_{t+k} - m) / sum (x_t - m)^2`, with `m` the mean. It shows how many
/// steps a chain needs to forget where it was. Time is O(n log n) at most.
///
/// ```
/// let rho = walkest_diagnostics::autocorrelation(&[4, 1, 4, 1, 4, 1, 4, 1], 2)?;
/// assert_eq!(rho, [1.0, -0.875, 0.75]);
/// # Ok::<(), walkest_diagnostics::Undefined>(())
/// ```
///
/// # Errors
/// The chain is too short, constant, or not finite.
pub fn autocorrelation<T: ToPrimitive>(chain: &[T], max_lag: usize) -> Result<Vec<f64>, Undefined> {
    let (draws, _) = Draws::new(&[chain])?.standardised();
    draws.varying()?;
    let mut covariance = Autocovariance::new(draws);
    let variance = covariance.at(0);
    let lags = 0..=max_lag.min(chain.len() - 1);
    Ok(lags.map(|lag| covariance.at(lag) / variance).collect())
}

/// The share of steps at which the chain moved.
///
/// On the states of a Metropolis-Hastings chain this is the share of proposals accepted. Pass the
/// states themselves, such as node ids: two states can have the same degree.
///
/// ```
/// assert_eq!(walkest_diagnostics::acceptance_rate(&["a", "a", "b", "c", "c"]), Ok(0.5));
/// ```
///
/// # Errors
/// There are fewer than two states.
pub fn acceptance_rate<T: PartialEq>(states: &[T]) -> Result<f64, Undefined> {
    at_least(states.len(), 2)?;
    let moves = states.windows(2).filter(|pair| pair[0] != pair[1]).count();
    Ok(moves as f64 / (states.len() - 1) as f64)
}
