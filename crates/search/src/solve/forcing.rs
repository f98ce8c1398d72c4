//! Converting a forcing win, which is often far too deep to be shown to be the quickest.
//!
//! A line *costs* one for each of the winner's moves, and for each of the loser's the number that
//! there were to choose from. The cheapest win always gets nearer, just as the quickest does, and
//! only narrow lines need to be tried to find it.
//!
//! The two must not take turns, or they could undo each other's moves. So the choice rests on what
//! stays true as the win is played: a win that is very near, or in a very small game, is left to
//! the quickest, and so is one that is not cheap.

use super::conversion::Win;
use super::driver::Driver;
use super::oracle::Oracle;
use super::table::{Entry, Table};
use super::test::{Horizon, is_attacker, target_after};
use crate::{Evaluator, Game, legal_moves, passes_turn, retrograde};

const NEAR_PLIES: usize = 5;
const FEW_POSITIONS: u64 = 4096;
const MOST_COST: u64 = 32;

impl<G: Game, E: Evaluator<G>> Driver<'_, G, E> {
    /// The first move of the cheapest win, if that is the one to play. Its proof is left in the table.
    pub fn forcing_move(&mut self, win: &Win<G::Position, G::Move>) -> Option<G::Move> {
        let oracle = self.oracle;
        for plies in 1..=NEAR_PLIES {
            if self.is_won(win.root, win.score, Horizon::strict(Some(plies)))? {
                return None;
            }
        }
        let Oracle {
            game,
            history,
            budget,
        } = oracle;
        if retrograde::Table::after(game, win.root, history, FEW_POSITIONS, budget).is_some() {
            return None;
        }

        let salt = self.table.fresh_salt();
        let moves = legal_moves(oracle.game, win.root);
        for cost in 0..MOST_COST {
            for &mv in &moves {
                if self.wins_after(win.root, mv, win.score, cost, salt)? {
                    return Some(mv);
                }
            }
        }
        None
    }

    /// Whether the attacker succeeds after a move at no more than `cost`, unless a limit is reached.
    fn wins_after(
        &mut self,
        before: &G::Position,
        mv: G::Move,
        target: i32,
        cost: u64,
        salt: u64,
    ) -> Option<bool> {
        let oracle = self.oracle;
        let position = oracle.game.play(before, mv);
        let target = target_after(target, passes_turn(oracle.game, before, &position));
        let succeeds = |score: i32| Some((score >= target) == is_attacker(target));
        if let Some(score) = oracle.ending(&position) {
            return succeeds(score);
        }

        let moves = &mut self.threads[0].plies[0].moves;
        moves.clear();
        oracle.game.moves(&position, moves);
        oracle.budget.count(1);
        if moves.is_empty() {
            return succeeds(oracle.stuck(&position));
        }
        let price = if is_attacker(target) {
            1
        } else {
            moves.len() as u64
        };
        let Some(cost_left) = cost.checked_sub(price) else {
            return Some(false);
        };

        let key = oracle.key(&position, None);
        let note_key = Table::note_key(key, target, salt);
        let [fails_below, wins_from] = unpacked(self.table.note(note_key));
        if cost < fails_below || cost >= wins_from {
            return Some(cost >= wins_from);
        }

        let first_node = oracle.budget.nodes();
        oracle.budget.poll(oracle.game.failure());
        oracle.budget.is_within_limits().then_some(())?;

        let mut decisive = None;
        for mv in smallvec::SmallVec::<[_; 64]>::from_slice(moves) {
            if self.wins_after(&position, mv, target, cost_left, salt)? == is_attacker(target) {
                decisive = Some(mv);
                break;
            }
        }

        let wins = decisive.is_some() == is_attacker(target);
        if wins {
            let move_id = decisive.map(|mv| oracle.game.move_id(mv));
            self.table
                .store_success(key, oracle.any(), target, move_id, 0);
        }
        let known = if wins {
            [fails_below, cost]
        } else {
            [cost + 1, wins_from]
        };
        let effort = Entry::effort_of(oracle.budget.nodes() - first_node);
        self.table
            .store_note(note_key, known[0] << u8::BITS | known[1], effort);
        self.table.count_entries(1);
        self.table.make_room();
        Some(wins)
    }
}

fn unpacked(note: Option<u64>) -> [u64; 2] {
    note.map_or([0, MOST_COST], |note| {
        [note >> u8::BITS, note % (1 << u8::BITS)]
    })
}
