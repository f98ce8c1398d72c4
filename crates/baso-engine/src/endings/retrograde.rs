//! Solving the endings.

use oihan_baso::usual::{Move, Position};
use oihan_baso::{Colour, DrawRules, Piece};
use oihan_search::retrograde::{Options, Table};
use oihan_search::{Game, Limits, Outcome};

use super::index::{COUNT, index};
use crate::outcome;

/// The rules with no draws. Positions that share a place in the table are one.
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
        let key = match self.outcome(position) {
            Some(outcome) => COUNT + outcome as usize,
            None => index(position),
        };
        key as u64
    }
}

/// The contents of the built-in table, found by retrograde analysis in a few seconds.
pub fn solve() -> Vec<u8> {
    let no_draws = DrawRules::new(None, None).expect("both rules can be switched off");
    let game = Endings { no_draws };
    let table = Table::build(&game, starts(), &Options::default(), &Limits::new(), |_| {})
        .expect("the endings are few enough");

    let mut lengths = vec![0; COUNT];
    for (key, exact) in table.entries() {
        let Some(length) = lengths.get_mut(key as usize) else {
            continue;
        };
        let plies = exact.plies.expect("no ending is drawn");
        assert_eq!(exact.value > 0, plies % 2 == 1, "the winner moves last");
        *length = plies as u8;
    }
    lengths
}

/// Positions from which every ending can be reached: one of each set of pieces, for each side to
/// move. A pawn changes its square's colour with every move, so two places are tried for one.
fn starts() -> Vec<Position> {
    let mut thirds = vec!['1'];
    for colour in Colour::ALL {
        thirds.extend(Piece::ALL.map(|piece| piece.letter(colour)));
    }

    let mut starts = Vec::new();
    for third in thirds {
        for first_rank in ["P7", "1P6"] {
            for turn in ["w", "b"] {
                let fen = format!("7p/8/8/8/3{third}4/8/8/{first_rank} {turn}");
                starts.push(fen.parse().expect("the FEN is valid"));
            }
        }
    }
    starts
}
