use oihan_search::expectiminimax::{Choice, DiceSearcher, Options, Report, Selection};
use oihan_search::{DiceGame, Error, Limits};

use crate::ur::{Move, Race, Ur, evaluate};

fn search(
    options: Options,
    evaluate: impl Fn(&Race) -> f64 + Sync,
) -> Result<Report<Vec<Choice<Move>>>, Error> {
    let position = Ur.play(&Race::default(), Move::Advance { from: 0, to: 4 });
    let mut searcher = DiceSearcher::new(Ur, evaluate, options)?;
    searcher.search(&position, 3, &Limits::new().depth(6), |_| {})
}

#[test]
fn star_pruning_keeps_the_values_and_gains_from_the_cache() {
    let full_width = search(Options::default(), evaluate).unwrap();

    for selection in [Selection::Star1, Selection::Star2] {
        let options = Options::default().selection(selection);
        let cached = search(options.clone(), evaluate).unwrap();
        let uncached = search(options.cache_entries(0), evaluate).unwrap();

        assert_eq!(cached.result, full_width.result);
        assert!(cached.nodes < uncached.nodes / 4);
    }
}

#[test]
fn an_evaluation_that_is_not_a_number_is_refused() {
    let result = search(Options::default(), |_| f64::NAN);
    assert!(matches!(result, Err(Error::BrokenGame(why)) if why.contains("evaluation gave NaN")));
}
