//! Solving the endings.

use oihan_baso::DrawRules;
use oihan_baso::usual::{Move, Position};
use oihan_search::retrograde::{Options, Table};
use oihan_search::{Game, Limits, Numbering, Outcome};

use super::numbering::EndingNumbers;
use crate::outcome;

/// The rules with no draws.
struct Endings {
    no_draws: DrawRules,
}

impl Game for Endings {
    type Position = Position;
    type Move = Move;

    fn moves(&self, position: &Position, moves: &mut Vec<Move>) {
        position.for_each_move(u64::MAX, |mv| moves.push(mv));
    }

    fn play(&self, position: &Position, mv: Move) -> Position {
        position.play(mv)
    }

    fn outcome(&self, position: &Position) -> Option<Outcome> {
        outcome(position, self.no_draws)
    }

    fn key(&self, position: &Position) -> u64 {
        position.key()
    }

    fn numbering(&self) -> Option<&dyn Numbering<Position>> {
        Some(&EndingNumbers)
    }
}

/// The built-in table, found by retrograde analysis in a few seconds.
pub fn solve() -> Table {
    let no_draws = DrawRules::new(None, None).expect("both rules can be switched off");
    let last_stage = "7p/8/8/8/8/8/8/PP6 w".parse().expect("the FEN is valid");

    let options = Options::default();
    Table::build(
        &Endings { no_draws },
        [last_stage],
        &options,
        &Limits::new(),
        |_| {},
    )
    .expect("the endings are few enough")
}
