use crate::{Error, MAX_THREADS, check_range};

/// Which of some ranked choices are worth a deeper look. The best always passes.
#[derive(Clone, Copy, PartialEq, Debug)]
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
    /// Passes the first `least` choices, and up to `most` in all that are within `margin` of the best.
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
        let passes = |&(rank, place): &(f64, usize)| {
            place < self.least || (place < self.most && best - rank <= self.margin)
        };
        1 + ranks.zip(1..).take_while(passes).count()
    }
}

/// Which choices are searched further, for each roll inside the tree.
#[derive(Clone, Copy, PartialEq, Debug, Default)]
#[non_exhaustive]
pub enum Selection {
    /// All of them: plain expectiminimax.
    #[default]
    FullWidth,
    /// The same result as full width, with Star1 cut-offs instead of the cache. It needs a model with bounds.
    Star1,
    /// Star1 after probing one choice of each roll, which pays when the first choice is usually good.
    Star2,
    /// Only the one that is statically best among those that pass the model's screen.
    Greedy,
    /// Those that pass the model's screen and then this filter on their static values.
    Filtered(Filter),
}

/// How a [`Searcher`](super::Searcher) searches.
#[derive(Clone, PartialEq, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Threads to search on; 1 by default.
    pub threads: usize,
    /// Values that the cache holds; 65,536 by default, and 0 for none.
    pub cache_entries: usize,
    /// Which choices are searched inside the tree.
    pub selection: Selection,
    /// At the root, `filters[d]` picks the choices that go from depth `d` to the next; the last one repeats. With
    /// none, the default, every choice is searched in full.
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
        check_range(
            "the number of cache entries",
            self.cache_entries,
            0..=1 << 27,
        )?;
        if matches!(self.selection, Selection::Star1 | Selection::Star2) && !bounded {
            return Err(Error::InvalidOption(
                "Star1 and Star2 need a model with bounds".into(),
            ));
        }
        Ok(())
    }
}
