//! Exact answers to "is there a win in N?": the same search with no pruning, no quiescence and no evaluation.

use oihan_baso::{Board, DrawRules, Move, Position};
use oihan_search::Limits;
use oihan_search::alphabeta::{Game, Options, Outcome, Searcher};

use crate::exchange::gain;
use crate::game::outcome;
use crate::step::Step;
use crate::{Engine, Error};

/// The answer of [`Engine::prove`].
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Proof {
    /// The side to move wins by force. This is a fastest win against a best defence.
    Win(Vec<Move>),
    /// There is no forced win within that many moves.
    NoWin,
    /// A limit ended the search first.
    Unknown,
}

/// The rules with nothing that depends on the path to a position, so that the table cannot mislead.
///
/// A fastest win never repeats a position, so repetition matters only for positions that the game's history has already
/// brought to the brink of a draw.
struct Exact {
    rules: DrawRules,
    drawn_if_seen: Vec<u64>,
    quiet_limit_in_reach: bool,
}

impl Game for Exact {
    type Position = Position;
    type Move = Move;

    fn moves(&self, position: &Position, moves: &mut Vec<Move>) {
        position.for_each_move(u64::MAX, |mv| moves.push(mv));
    }

    fn play(&self, position: &Position, mv: Move) -> Position {
        position.play(mv)
    }

    fn outcome(&self, position: &Position) -> Option<Outcome> {
        outcome(position, self.rules).or_else(|| {
            self.drawn_if_seen
                .contains(&position.key())
                .then_some(Outcome::Draw)
        })
    }

    fn key(&self, position: &Position) -> u64 {
        let quiet_plies = if self.quiet_limit_in_reach {
            position.quiet_plies()
        } else {
            0
        };
        position.key() ^ u64::from(quiet_plies).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }

    fn promise(&self, position: &Position, mv: Move) -> i32 {
        if position.empty() & mv.to().bit() == 0 {
            20_000 + gain(position, Step::new(position, mv))
        } else {
            0
        }
    }

    fn move_id(&self, mv: Move) -> u16 {
        mv.to_bits()
    }

    fn move_from_id(&self, position: &Position, id: u16) -> Option<(Move, bool)> {
        Move::from_bits(id)
            .filter(|&mv| position.is_legal(mv))
            .map(|mv| (mv, false))
    }

    fn move_class(&self, position: &Position, mv: Move) -> usize {
        Step::new(position, mv).class()
    }
}

impl Engine {
    /// Whether the side to move can force a win within `moves` of its own moves (1 to 60), under the board's draw
    /// rules. The depth in `limits` is ignored.
    pub fn prove(&self, board: &Board, moves: u32, limits: &Limits) -> Result<Proof, Error> {
        if !(1..=60).contains(&moves) {
            return Err(Error::InvalidOption(format!(
                "a proof covers 1 to 60 moves, not {moves}"
            )));
        }
        if board.outcome().is_some() {
            return Err(oihan_baso::Error::GameOver.into());
        }
        let (root, rules, plies) = (board.position(), board.rules(), 2 * moves - 1);
        let mut keys: Vec<u64> = board
            .positions()
            .iter()
            .map(Position::key)
            .filter(|&key| key != root.key())
            .collect();
        keys.sort_unstable();
        let on_the_brink = |run: &&[u64]| {
            rules
                .repetitions()
                .is_some_and(|needed| run.len() + 1 >= needed as usize)
        };
        let game = Exact {
            rules,
            drawn_if_seen: keys
                .chunk_by(u64::eq)
                .filter(on_the_brink)
                .map(|run| run[0])
                .collect(),
            quiet_limit_in_reach: rules
                .quiet_plies()
                .is_some_and(|most| root.quiet_plies() + plies >= most),
        };
        let options = Options::default()
            .threads(self.options().threads)
            .table_mb(self.options().table_mb);
        let mut finished = None;
        let mut searcher = Searcher::new(game, |_: &Position| 0, options)?;
        searcher.search(root, &[], &limits.clone().depth(plies), |report| {
            finished = Some(report.best().clone())
        })?;
        Ok(match finished {
            Some(line)
                if line
                    .score
                    .plies_to_win()
                    .is_some_and(|distance| distance <= line.depth) =>
            {
                Proof::Win(line.pv)
            }
            Some(line) if line.depth == plies || line.score.plies_to_loss().is_some() => {
                Proof::NoWin
            }
            _ => Proof::Unknown,
        })
    }
}
