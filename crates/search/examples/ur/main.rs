//! A game with dice and extra turns: `cargo run --release -p oihan-search --example ur`.
//!
//! It checks the rules, and asks expectiminimax and MCTS how to open with each roll.

mod rules;

use std::error::Error;

use oihan_search::expectiminimax::{self, Selection};
use oihan_search::{CheckOptions, DiceGame, Limits, check_dice, mcts};
use rules::{Move, Race, Ur};

fn main() -> Result<(), Box<dyn Error>> {
    let checked = check_dice(&Ur, &Race::default(), &CheckOptions::default())?;
    println!("the rules hold in {} positions", checked.positions);

    let options = expectiminimax::Options::default().selection(Selection::Star2);
    let mut exact = expectiminimax::DiceSearcher::new(Ur, rules::evaluate, options)?;
    let mut sampling = mcts::DiceSearcher::new(Ur, mcts::Playouts, mcts::Options::default())?;

    // The first roll leaves no choice, so take a 4, which gives another turn.
    let position = Ur.play(&Race::default(), Move::Advance { from: 0, to: 4 });

    for roll in 1..=4 {
        let ranking = exact.search(&position, roll, &Limits::new().depth(8), |_| {})?;
        let best = ranking.result[0];
        println!(
            "{roll}: expectiminimax plays {:?} ({:+.3})",
            best.mv, best.value
        );

        let report = sampling.search(&position, roll, &Limits::new().nodes(20_000), |_| {})?;
        println!(
            "   MCTS plays {:?} ({:+.3})",
            report.best_move(),
            report.value
        );
    }
    Ok(())
}
