//! Converting a win: choosing moves that end the game, and do not merely keep the value.
//!
//! Where positions can recur, moves that keep a win may go round for ever, since each search knows
//! nothing of the last one's plan. The quickest win always gets nearer. It costs far more than any
//! win, so it is sought only for a move that might be undone, in a game that has shown a cycle.

use std::collections::HashMap;

use super::driver::Driver;
use super::oracle::Oracle;
use super::search::ThreadData;
use super::shortest::Quickest;
use super::table::Table;
use crate::budget::Budget;
use crate::callback::unless_failed;
use crate::game::value_key;
use crate::repetition::History;
use crate::{Error, Evaluator, Exact, Game, final_value, legal_moves};

/// The look for a cycle plays a move for each so many nodes of the search before it.
const NODES_PER_LOOK: u64 = 8;
/// It plays at least this many after a search that would have noticed a cycle on its own way.
const FEWEST_LOOKS: u64 = 256;
/// And this many where the game's knowledge or a depth limit has cut the search short.
const FEWEST_BLIND_LOOKS: u64 = 4096;

/// A depth limit does not bound the way to a known win, so it stands for this many nodes.
const NODES_FOR_A_DEPTH_LIMIT: u64 = 1 << 18;
/// The table of a conversion for another driver. It is taken as it is needed.
const TABLE_MB: usize = 64;

/// A win that a search has proved.
pub struct Win<'a, P, M> {
    pub root: &'a P,
    /// A move that keeps it.
    pub mv: M,
    /// The final score, which is above zero.
    pub score: i32,
    /// The nodes that the proof took.
    pub nodes: u64,
    /// Some line of that search came back to a position.
    pub has_met_cycle: bool,
}

/// How to go on with a win.
pub enum Conversion<M> {
    /// The move will do.
    Unchanged,
    /// The quickest win begins with this line, which is not empty.
    Quickest { line: Vec<M>, value: Exact },
    /// A limit came before a way to the end was found.
    Unfinished,
}

/// Sees that playing the move of each search of another driver in turn ends the game, within
/// `most_nodes` and the time of `budget`. It also gives the nodes that it took.
pub fn convert<G: Game>(
    game: &G,
    history: &History,
    win: &Win<G::Position, G::Move>,
    budget: &Budget,
    most_nodes: Option<u64>,
) -> Result<(Conversion<G::Move>, u64), Error> {
    let has_only_depth = budget.depth_limit.is_some() && !budget.is_finite();
    let budget = budget.aside(most_nodes.or(has_only_depth.then_some(NODES_FOR_A_DEPTH_LIMIT)));
    let oracle = Oracle {
        game,
        history,
        budget: &budget,
    };
    if !may_go_round(oracle, win) {
        return Ok((Conversion::Unchanged, 0));
    }

    let mut driver = Driver {
        oracle,
        table: &mut Table::new(TABLE_MB)?,
        threads: &mut [ThreadData::new(|_: &G::Position| 0)],
        executor: None,
        route: Vec::new(),
    };
    let conversion = match driver.quickest(win.root, win.score, &mut 1) {
        Some(Quickest { line, plies }) => Conversion::Quickest {
            line,
            value: Exact::new(win.score).plies(plies),
        },
        None => Conversion::Unfinished,
    };
    unless_failed(budget.check_fault(), game.failure())?;
    Ok((conversion, budget.nodes()))
}

impl<G: Game, E: Evaluator<G>> Driver<'_, G, E> {
    pub fn may_go_round(&self, win: &Win<G::Position, G::Move>) -> bool {
        may_go_round(self.oracle, win)
    }
}

/// Whether play might come back to the root after the win's move.
fn may_go_round<G: Game>(oracle: Oracle<G>, win: &Win<G::Position, G::Move>) -> bool {
    let game = oracle.game;
    let child = game.play(win.root, win.mv);
    if game.reversible_plies(&child) == 0 || final_value(game, &child).is_some() {
        return false;
    }
    if win.has_met_cycle || oracle.history.shows_cycles {
        return true;
    }

    let is_known = |position| {
        let bounds = oracle.of_unfinished(position, None);
        bounds != bounds.or_draw()
    };
    let is_blind = is_known(win.root) || is_known(&child) || oracle.budget.depth_limit.is_some();
    let fewest = if is_blind {
        FEWEST_BLIND_LOOKS
    } else {
        FEWEST_LOOKS
    };
    finds_cycle(game, win.root, fewest.max(win.nodes / NODES_PER_LOOK))
}

/// Whether a depth-first walk comes back to a position of its own line within so many `plays`.
fn finds_cycle<G: Game>(game: &G, root: &G::Position, mut plays: u64) -> bool {
    /// A position on the line, with the children that are still to be visited.
    struct Frame<P> {
        key: u64,
        children: Vec<P>,
    }

    let mut is_on_line = HashMap::new();
    let mut line: Vec<Frame<G::Position>> = Vec::new();
    let mut reached = None;

    loop {
        let position = reached.as_ref().unwrap_or(root);
        let key = value_key(game, position);
        is_on_line.insert(key, true);

        let mut children = Vec::new();
        for mv in legal_moves(game, position).into_iter().rev() {
            if plays == 0 {
                return false;
            }
            plays -= 1;

            let child = game.play(position, mv);
            match is_on_line.get(&value_key(game, &child)) {
                Some(true) => return true,
                None if game.reversible_plies(&child) > 0 => children.push(child),
                _ => {}
            }
        }
        line.push(Frame { key, children });

        reached = loop {
            let Some(frame) = line.last_mut() else {
                return false;
            };
            match frame.children.pop() {
                Some(child) if is_on_line.contains_key(&value_key(game, &child)) => {}
                Some(child) => break Some(child),
                None => {
                    is_on_line.insert(frame.key, false);
                    line.pop();
                }
            }
        };
    }
}
