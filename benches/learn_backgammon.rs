//! `cargo bench --bench learn_backgammon -- SECONDS GAMES`: the common learner at backgammon.
//!
//! It learns on one core from the checker counts alone, and plays cubeless games against GNU
//! Backgammon, both at 0-ply. It prints the luck-adjusted points a game, with their interval.

use std::error::Error;
use std::time::Duration;

use oihan::arena::backgammon::{MatchOptions, entrant};
use oihan::arena::{Entrant, Fault, Plan, Tournament};
use oihan::backgammon::cubeless::{self, Cubeless};
use oihan::backgammon::{Action, Position};
use oihan::learn::{Model, Options, learn};
use oihan::search::expectiminimax::DiceSearcher;
use oihan::{Limits, Stop};

fn main() -> Result<(), Box<dyn Error>> {
    let mut numbers = std::env::args().filter_map(|word| word.parse().ok());
    let (seconds, games) = numbers.next().zip(numbers.next()).unwrap_or((600, 4_000));

    let options = Options::default().time(Duration::from_secs(seconds));
    let start = cubeless::Position::START;
    let model = learn(&Cubeless, &start, &options.threads(1), |_| {})?;

    let mut rules = MatchOptions::default();
    rules.cube = false;
    let ours = Entrant::new("learnt", move || player(&model));
    let theirs = entrant("gnubg:plies=0,cubeful=false")?;
    let tournament = Tournament::new(rules.game()?, vec![ours, theirs], Plan::games(games))?;

    let mut results = tournament.results();
    tournament.run(&mut results, &Stop::new(), |_| {})?;
    let points = results.matchups()[0].luck_adjusted.ok_or("no games")?;
    println!("{:?}", [points.mean, points.low, points.high]);
    Ok(())
}

fn player(model: &Model) -> Result<impl FnMut(&Position) -> Result<Action, Fault> + use<>, Fault> {
    let evaluate = model.evaluator(Cubeless).map_err(Fault::new)?;
    let searcher = DiceSearcher::new(Cubeless, evaluate.into_function(), Default::default());
    let mut searcher = searcher.map_err(Fault::new)?;

    Ok(move |position: &Position| {
        let Some(dice) = position.dice() else {
            return Ok(Action::Roll);
        };
        let report = searcher.search(&(*position).into(), dice, &Limits::new().depth(0), |_| {});
        Ok(Action::Play(report.map_err(Fault::new)?.best_move().play))
    })
}
