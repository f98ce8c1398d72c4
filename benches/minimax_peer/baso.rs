//! Baso Xake for the `minimax` crate. It copies the position for each move and evaluates only
//! leaves, so it gets the rule crate's small position instead of the engine's surveyed one.

use std::cmp::Reverse;

use oihan::baso::DrawRules;
use oihan::search::{Game, Outcome};
use oihan_baso::usual::{Move, MoveList, Position};
use oihan_baso_engine::{evaluate_by_hand, outcome, pass};

use crate::minimax_adapter::Shared;

pub struct Rules;

impl Game for Rules {
    type Position = Position;
    type Move = Move;

    fn moves(&self, position: &Position, moves: &mut Vec<Move>) {
        moves.extend(position.legal_moves());
    }

    #[inline]
    fn play(&self, position: &Position, mv: Move) -> Position {
        position.play(mv)
    }

    #[inline]
    fn outcome(&self, position: &Position) -> Option<Outcome> {
        outcome(position, DrawRules::default())
    }

    fn key(&self, position: &Position) -> u64 {
        position.key()
    }

    fn pass(&self, position: &Position) -> Option<Position> {
        pass(position)
    }

    fn move_id(&self, mv: Move) -> u16 {
        mv.to_bits()
    }
}

impl Shared for Position {
    type Rules = Rules;

    fn rules() -> Rules {
        Rules
    }

    fn evaluate(position: &Position) -> i32 {
        evaluate_by_hand(position)
    }

    fn each_move(position: &Position, noisy_only: bool, mut visit: impl FnMut(Move)) {
        // The crate tries moves as they come, and its quiescence explodes unless the best captures
        // come first.
        let mut captures = MoveList::new();
        let enemies = position.side(position.turn().other());
        position.for_each_move(enemies, |mv| captures.push(mv));
        captures.sort_unstable_by_key(|mv| {
            let victim = position.kind_on(mv.to());
            let hunter = position.kind_on(mv.from());
            (Reverse(victim), hunter)
        });

        captures.into_iter().for_each(&mut visit);
        if !noisy_only {
            position.for_each_move(position.empty(), visit);
        }
    }

    fn options() -> minimax::IterativeOptions {
        minimax::IterativeOptions::new()
            .with_quiescence_search_depth(4)
            .with_null_move_depth(3)
    }
}
