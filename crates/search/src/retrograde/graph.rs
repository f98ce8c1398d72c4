//! The game as a graph: its positions numbered, and the moves between them.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};

use super::Progress;
use crate::budget::Budget;
use crate::game::{ending_value, stuck_value, value_key};
use crate::repetition::History;
use crate::{Error, Exact, Game, passes_turn};

/// Positions between calls of the progress callback.
const REPORT_EVERY: usize = 1 << 16;

/// One end of a move: a position's number, and whether the move passes the turn.
#[derive(Clone, Copy, Default)]
pub struct Link(u32);

impl Link {
    pub fn new(position: usize, turn_passed: bool) -> Link {
        Link((position as u32) << 1 | u32::from(turn_passed))
    }

    pub fn position(self) -> usize {
        (self.0 >> 1) as usize
    }

    pub fn turn_passed(self) -> bool {
        self.0 & 1 != 0
    }
}

/// A position whose value needs no analysis.
pub struct Leaf {
    pub position: usize,
    pub value: Exact,
}

#[derive(Default)]
pub struct Graph {
    /// By position.
    pub keys: Vec<u64>,
    /// By position; a leaf has none.
    pub move_counts: Vec<u32>,
    /// Where the moves lead, each position's after those of the one before.
    pub moves: Vec<Link>,
    pub leaves: Vec<Leaf>,
}

/// A breadth-first walk, which holds only the positions that it has not yet looked into.
struct Explorer<'a, G: Game> {
    game: &'a G,
    history: &'a History,
    most_positions: usize,
    graph: Graph,
    numbers: HashMap<u64, u32>,
    waiting: VecDeque<G::Position>,
    moves: Vec<G::Move>,
}

impl Graph {
    pub fn explore<G: Game>(
        game: &G,
        history: &History,
        starts: impl IntoIterator<Item = G::Position>,
        most_positions: usize,
        budget: &Budget,
        progress: &mut dyn FnMut(&Progress),
    ) -> Result<Graph, Error> {
        let mut explorer = Explorer {
            game,
            history,
            most_positions,
            graph: Graph::default(),
            numbers: HashMap::new(),
            waiting: VecDeque::new(),
            moves: Vec::new(),
        };
        for start in starts {
            explorer.number(start)?;
        }

        let mut next_check = 0;
        while let Some(position) = explorer.waiting.pop_front() {
            let explored = explorer.graph.move_counts.len();
            let is_report_due = explored.is_multiple_of(REPORT_EVERY);
            if is_report_due || budget.nodes() >= next_check {
                budget.poll(game.failure());
                if !budget.is_within_limits() {
                    budget.check_fault()?;
                    return Err(Error::Interrupted);
                }
                next_check = budget.nodes() + budget.nodes_until_check();
            }
            if is_report_due {
                progress(&Progress {
                    positions: explorer.graph.keys.len() as u64,
                    total: None,
                    elapsed: budget.elapsed(),
                });
            }

            explorer.look_into(&position, budget)?;
            budget.count(1);
        }

        budget.poll(game.failure());
        budget.check_fault()?;
        Ok(explorer.graph)
    }
}

impl<G: Game> Explorer<'_, G> {
    /// The position's number. A new position joins the queue.
    fn number(&mut self, position: G::Position) -> Result<usize, Error> {
        let key = value_key(self.game, &position);
        let vacancy = match self.numbers.entry(key) {
            Entry::Occupied(known) => return Ok(*known.get() as usize),
            Entry::Vacant(vacancy) => vacancy,
        };

        let number = self.graph.keys.len();
        if number == self.most_positions {
            return Err(Error::TooManyPositions { limit: number });
        }
        vacancy.insert(number as u32);
        self.graph.keys.push(key);
        self.waiting.push_back(position);
        Ok(number)
    }

    /// Adds the next position's moves to the graph, or makes it a leaf.
    fn look_into(&mut self, position: &G::Position, budget: &Budget) -> Result<(), Error> {
        let game = self.game;
        self.moves.clear();

        if let Some(mut value) = self.leaf_value(position) {
            value.value = budget.checked_score(game, "final_score or exact", value.value);
            self.graph.leaves.push(Leaf {
                position: self.graph.move_counts.len(),
                value,
            });
        }
        self.graph.move_counts.push(self.moves.len() as u32);

        for index in 0..self.moves.len() {
            let child = game.play(position, self.moves[index]);
            let turn_passed = passes_turn(game, position, &child);
            let link = Link::new(self.number(child)?, turn_passed);
            self.graph.moves.push(link);
        }
        Ok(())
    }

    /// The value of a position that is over or in the game's own table. Any other gets its moves
    /// listed.
    fn leaf_value(&mut self, position: &G::Position) -> Option<Exact> {
        let game = self.game;
        if let Some(outcome) = game.outcome(position) {
            return Some(Exact::new(ending_value(game, position, outcome)).plies(0));
        }
        if self.history.has_draws() && self.history.draws(game.key(position)) {
            return Some(Exact::new(0));
        }

        // A win without a distance would leave the winner no way to make progress.
        let is_enough =
            |exact: &Exact| exact.value == 0 || exact.plies.is_some() && !self.history.has_draws();
        if let Some(exact) = game.exact(position).filter(is_enough) {
            return Some(exact);
        }

        game.moves(position, &mut self.moves);
        let is_stuck = self.moves.is_empty();
        is_stuck.then(|| Exact::new(stuck_value(game, position)).plies(0))
    }
}
