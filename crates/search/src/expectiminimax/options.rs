use crate::error::check_range;
use crate::{Error, MAX_THREADS};

const MAX_CACHE_ENTRIES: usize = 1 << 27;

/// Which of some ranked choices are worth a deeper look. The best always passes.
#[derive(Clone, Copy, PartialEq, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Filter {
    /// This many pass whatever their rank.
    pub least: usize,
    /// No more than this many pass.
    pub most: usize,
    /// The others pass if they are within this of the best.
    pub margin: f64,
}

impl Filter {
    /// Passes the first `least` choices, and up to `most` in all that are within `margin` of the
    /// best.
    pub const fn new(least: usize, most: usize, margin: f64) -> Filter {
        Filter {
            least,
            most,
            margin,
        }
    }

    /// How many pass, given their ranks from the best down.
    pub fn passing(&self, mut ranks: impl Iterator<Item = f64>) -> usize {
        let Some(best) = ranks.next() else { return 0 };

        let mut passed = 1;
        for rank in ranks {
            let is_close = passed < self.most && best - rank <= self.margin;
            if passed >= self.least && !is_close {
                break;
            }
            passed += 1;
        }
        passed
    }
}

/// Which choices are searched further, for each roll inside the tree.
#[derive(Clone, Copy, PartialEq, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Selection {
    /// All of them: plain expectiminimax.
    #[default]
    FullWidth,
    /// The same result as full width, with cut-offs through the rolls. It needs a model with
    /// bounds, and saves the more, the more of their range the evaluation uses and the earlier the
    /// likely rolls come.
    Star1,
    /// Star1 after probing one choice of each roll, which pays when the first choice is usually
    /// good.
    Star2,
    /// Only the one that is statically best among those that pass the model's screen.
    Greedy,
    /// Those that pass the model's screen and then this filter on their static values.
    Filtered(Filter),
}

impl Selection {
    pub(super) fn is_star(self) -> bool {
        matches!(self, Selection::Star1 | Selection::Star2)
    }
}

/// How a [`DiceSearcher`](super::DiceSearcher) or a [`Searcher`](super::Searcher) searches.
///
/// ```
/// use oihan_search::expectiminimax::{Filter, Options, Selection};
///
/// let best_three = Filter::new(1, 3, 0.1);
/// let options = Options::default().selection(Selection::Star2).filters(&[best_three]);
/// assert_eq!(options.threads, 1);
/// ```
#[derive(Clone, PartialEq, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default))]
#[non_exhaustive]
pub struct Options {
    /// Threads to search on; 1 by default.
    pub threads: usize,
    /// Values that the cache holds; 65,536 by default, and 0 for none.
    pub cache_entries: usize,
    /// Which choices are searched inside the tree.
    pub selection: Selection,
    /// At the root, `filters[d]` picks the choices that go from depth `d` to the next; the last one
    /// repeats. With none, the default, every choice is searched in full.
    pub filters: Vec<Filter>,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            threads: 1,
            cache_entries: 1 << 16,
            selection: Selection::default(),
            filters: Vec::new(),
        }
    }
}

impl Options {
    /// Sets the number of threads.
    #[must_use]
    pub fn threads(self, threads: usize) -> Options {
        Options { threads, ..self }
    }

    /// Sets the size of the cache.
    #[must_use]
    pub fn cache_entries(self, cache_entries: usize) -> Options {
        Options {
            cache_entries,
            ..self
        }
    }

    /// Sets the selection inside the tree.
    #[must_use]
    pub fn selection(self, selection: Selection) -> Options {
        Options { selection, ..self }
    }

    /// Sets the root's filters.
    #[must_use]
    pub fn filters(self, filters: &[Filter]) -> Options {
        Options {
            filters: filters.to_vec(),
            ..self
        }
    }

    pub(super) fn check(&self, bounded: bool) -> Result<(), Error> {
        check_range("the number of threads", self.threads, 1..=MAX_THREADS)?;
        let entries = self.cache_entries;
        check_range(
            "the number of cache entries",
            entries,
            0..=MAX_CACHE_ENTRIES,
        )?;

        if self.selection.is_star() && !bounded {
            let why = "Star1 and Star2 need a model with bounds";
            return Err(Error::InvalidOption(why.into()));
        }
        Ok(())
    }
}
