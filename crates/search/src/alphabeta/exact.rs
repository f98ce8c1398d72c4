//! What deepening cannot do by itself in a game with cycles: prove a draw, and find the way to a win
//! that the game only vouches for.

use std::cmp::Reverse;

use super::root::RootMove;
use super::score::MAX_PLY;
use super::worker::Worker;
use super::{Evaluator, Game, Line, Score};
use crate::machine::Instructions;
use crate::repetition::History;
use crate::retrograde::{Table, merit};
use crate::solve::conversion::{Conversion, Win, convert};

/// A search that stores each position more often than this is going round in a small game.
const STORES_PER_POSITION: u64 = 4;
/// Retrograde analysis may then list a position for each so many nodes searched.
const NODES_PER_POSITION: u64 = 8;
/// A search with fewer nodes is left alone until it is this deep.
const FEWEST_NODES: u64 = 1024;
const SURELY_DEEP: i32 = 32;

/// What can be said of the best line after a depth.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Unproved,
    Proved,
    /// It is proved, and deepening could only lose what has been found.
    Final,
}

/// What has been tried at earlier depths.
#[derive(Default)]
pub struct Attempts {
    /// The stores made before the last depth.
    earlier_stores: u64,
    /// The nodes that had been searched at the last retrograde analysis.
    nodes_at_analysis: u64,
    /// What came of converting a win with a move, where that did not end the search.
    conversion: Option<Standing>,
}

impl<G: Game, E: Evaluator<G>, I: Instructions> Worker<'_, G, E, I> {
    /// Replaces the root's lines with exact ones where that is needed or cheap.
    pub fn make_exact(
        &mut self,
        root: &G::Position,
        moves: &mut [RootMove<G::Move>],
        is_proved: bool,
        attempts: &mut Attempts,
    ) -> Standing {
        if !is_proved {
            let is_solved = self.is_going_round(attempts) && self.analyse(root, moves).is_some();
            return if is_solved {
                Standing::Final
            } else {
                Standing::Unproved
            };
        }

        let best = moves[0].line.score;
        match best.final_score() {
            Some(score @ 1..) if best.plies_to_win().is_none() => *attempts
                .conversion
                .get_or_insert_with(|| self.convert(root, moves, score)),
            _ => Standing::Proved,
        }
    }

    fn is_going_round(&self, attempts: &mut Attempts) -> bool {
        let earlier = std::mem::replace(&mut attempts.earlier_stores, self.stores.all);

        // A depth that was asked for is searched as such, unless one pass is out of all proportion.
        let stores = match self.budget.depth_limit {
            Some(_) => self.stores.all - earlier,
            None => self.stores.all,
        };
        let is_due = self.is_full_width
            && stores > STORES_PER_POSITION * self.stores.new
            && (self.nodes >= FEWEST_NODES || self.root_depth >= SURELY_DEEP)
            && self.nodes >= 2 * attempts.nodes_at_analysis;

        if is_due {
            attempts.nodes_at_analysis = self.nodes;
        }
        is_due
    }

    /// Gives every move its exact value by retrograde analysis, if the game is small enough.
    fn analyse(&mut self, root: &G::Position, moves: &mut [RootMove<G::Move>]) -> Option<()> {
        let game = self.game;
        let with_root = [self.earlier, &[game.key(root)]].concat();
        let history = History::among(
            game,
            &with_root,
            game.reversible_plies(root).saturating_add(1),
        );
        let most_positions = self.nodes.max(FEWEST_NODES) / NODES_PER_POSITION;
        let table = Table::after(game, root, &history, most_positions, self.budget)?;

        let value = |each: &RootMove<_>| table.value_of_move(game, root, each.line.first_move());
        moves.sort_by_cached_key(|each| Reverse(value(each).map(merit)));
        for each in moves.iter_mut().take(self.options.multipv) {
            each.line = Line {
                pv: table.line(game, root, each.line.first_move(), MAX_PLY),
                score: value(each)?.into(),
                depth: self.final_depth(),
            };
        }
        Some(())
    }

    /// Puts first a move that gets nearer to a win by `score`.
    fn convert(&self, root: &G::Position, moves: &mut [RootMove<G::Move>], score: i32) -> Standing {
        let budget = self.budget;
        let win = Win {
            root,
            mv: moves[0].line.first_move(),
            score,
            nodes: self.nodes,
            has_met_cycle: false,
        };
        let most_nodes = budget.has_node_limit().then(|| budget.nodes_left());

        let converted = convert(self.game, self.history, &win, budget, most_nodes);
        let (conversion, nodes) = converted.unwrap_or_else(|error| {
            budget.fail(error);
            (Conversion::Unfinished, 0)
        });
        budget.count(nodes);

        match conversion {
            Conversion::Unchanged => Standing::Proved,
            Conversion::Unfinished => Standing::Unproved,
            Conversion::Quickest { line: pv, value } => {
                let index = moves
                    .iter()
                    .position(|each| each.line.first_move() == pv[0]);
                moves[..=index.expect("the quickest win is legal")].rotate_right(1);
                moves[0].line = Line {
                    pv,
                    score: Score::from(value),
                    depth: self.final_depth(),
                };
                Standing::Final
            }
        }
    }

    /// An exact line holds at the depth that was asked for.
    fn final_depth(&self) -> u32 {
        self.budget.depth_limit.unwrap_or(self.root_depth as u32)
    }
}
