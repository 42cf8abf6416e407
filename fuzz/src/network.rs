//! A source whose answers need not agree with each other, or with any graph.

use arbitrary::{Result, Unstructured};
use walkest::graph::{Csr, NodeId, generate};
use walkest::{Answer, Counts, Request, Summary};

use crate::{count, float};

/// Serves a real graph, so that a survey gets far, and departs from it wherever its input says.
/// Once the input is used up, every answer is true.
pub struct Network<'a> {
    graph: Csr,
    values: Vec<f64>,
    shows_profiles: bool,
    states_counts: bool,
    page: usize,
    lies: Unstructured<'a>,
}

/// A failure that may pass, such as a rate limit.
#[derive(Debug)]
pub struct Unavailable;

impl<'a> Network<'a> {
    /// The network that the rest of `input` describes.
    pub fn new(mut input: Unstructured<'a>) -> Result<Self> {
        let (size, seed) = (
            input.int_in_range(3..=250)?,
            input.arbitrary::<u8>()?.into(),
        );
        let graph = match input.choose_index(6)? {
            0 => generate::social(size, seed).map(|network| network.graph),
            1 => generate::erdos_renyi(size, 2.5 / size as f64, seed),
            2 => generate::cycle(size),
            3 => generate::star(size),
            4 => generate::barbell(2 + size / 16, size % 4),
            _ => generate::balanced_tree(1 + size % 3, 1 + size / 64),
        };
        let values = (0..input.int_in_range(1..=8)?).map(|_| float(&mut input));
        Ok(Self {
            graph: graph.expect("the sizes are in range"),
            values: values.collect::<Result<_>>()?,
            states_counts: seed % 2 == 1,
            shows_profiles: input.arbitrary()?,
            page: *input.choose(&[1000, 1000, 10, 2])?,
            lies: input,
        })
    }

    /// Answers one request, or fails.
    pub fn fetch(&mut self, request: Request<u64>) -> Result<Answer<u64, f64>, Unavailable> {
        self.answer(&request).ok().flatten().ok_or(Unavailable)
    }

    /// Answers a batch, though not always with one answer for each request.
    pub fn fetch_all(
        &mut self,
        mut requests: Vec<Request<u64>>,
    ) -> Result<Vec<Answer<u64, f64>>, Unavailable> {
        match self.lies.arbitrary() {
            Ok(254u8) => drop(requests.pop()),
            Ok(255) => requests.extend_from_within(..1),
            _ => {}
        }
        let answers = requests.into_iter().map(|request| self.fetch(request));
        answers.collect()
    }

    fn list(&self, id: u64) -> Option<&[NodeId]> {
        (id < self.graph.node_count() as u64).then(|| self.graph.list(NodeId(id as u32)))
    }

    fn summary(&self, id: u64) -> Summary<u64, f64> {
        let degree = |list: &[NodeId]| Counts::degree(list.len() as i64);
        Summary {
            id,
            counts: self.list(id).map(degree).unwrap_or_default(),
            profile: self.values[id as usize % self.values.len()],
        }
    }

    fn any_counts(&mut self) -> Result<Counts> {
        let mut any = || Ok(Some(count(&mut self.lies)? as i64).filter(|count| count % 7 != 6));
        Ok(Counts {
            following: any()?,
            followers: any()?,
        })
    }

    fn lookup(&mut self, ids: &[u64], lie: u8) -> Result<Answer<u64, f64>> {
        let (used, mut unused): (Vec<_>, Vec<_>) =
            ids.iter().partition(|&&id| self.list(id).is_some());
        let mut found: Vec<_> = used.into_iter().map(|id| self.summary(id)).collect();
        match lie {
            4 => found.truncate(self.lies.int_in_range(0..=3)?),
            5 => unused.extend(ids),
            6 => found.extend_from_within(..),
            7 => unused.clear(),
            8 => (found, unused) = (Vec::new(), ids.to_vec()),
            12 => {
                let id = count(&mut self.lies)?;
                found.push(self.summary(id));
            }
            13 => {
                let counts = self.any_counts()?;
                found.iter_mut().for_each(|entry| entry.counts = counts);
            }
            _ => {}
        }
        Ok(Answer::lookup(found, unused))
    }

    fn answer(&mut self, request: &Request<u64>) -> Result<Option<Answer<u64, f64>>> {
        let lie = self.lies.arbitrary::<u8>()? % 24;
        // The lie 16 gives a lookup for a page, or a page for a lookup.
        if !(1..=3).contains(&lie) && request.lookup.is_empty() == (lie == 16) {
            return self.lookup(&request.lookup, lie).map(Some);
        }
        let list = match (lie, self.list(request.id)) {
            (1, _) => return Ok(None),
            (2, _) => return Ok(Some(Answer::private())),
            (17, _) => return Ok(Some(Answer::skip())),
            (3, _) | (0, None) => return Ok(Some(Answer::gone())),
            (_, list) => list.unwrap_or_default(),
        };
        let cursor = request.cursor.as_ref().and_then(|text| text.parse().ok());
        let numbered = request.page.map(|page| page as usize * self.page);
        let from = numbered.or(cursor).unwrap_or(0).min(list.len());
        let page = list[from..].iter().take(self.page);
        let mut page: Vec<_> = page.map(|node| self.summary(node.0.into())).collect();
        let mut next = Some(from + self.page).filter(|&next| next < list.len());
        let (mut own, mut shows) = (Some(self.summary(request.id).profile), self.shows_profiles);
        let mut counts = match self.states_counts {
            true => self.summary(request.id).counts,
            false => Counts::default(),
        };
        match lie {
            4 => page.truncate(self.lies.int_in_range(0..=3)?),
            5 => page.push(self.summary(request.id)),
            6 => page.extend_from_within(..),
            7 => next = Some(self.lies.int_in_range(0..=3)?),
            8 => next = None,
            9 => own = None,
            10 => own = Some(float(&mut self.lies)?),
            11 => shows = !shows,
            12 => {
                for _ in 0..self.lies.int_in_range(1..=8)? {
                    let id = count(&mut self.lies)?;
                    page.push(self.summary(id));
                }
            }
            13 | 14 => {
                let counts = self.any_counts()?;
                page.iter_mut().for_each(|entry| entry.counts = counts);
            }
            15 => {
                for entry in page.iter_mut().take(4) {
                    entry.counts = self.any_counts()?;
                    entry.profile = float(&mut self.lies)?;
                }
            }
            18 => counts = self.any_counts()?,
            _ => {}
        }
        let mut answer = if shows {
            Answer::summaries(page)
        } else {
            Answer::list(page.iter().map(|entry| entry.id)).map(|id| id, |()| 0.0)
        };
        if let Some(own) = own {
            answer = answer.profile(own);
        }
        Ok(Some(
            answer
                .counts(counts)
                .next_page(next.map(|next| next.to_string())),
        ))
    }
}
