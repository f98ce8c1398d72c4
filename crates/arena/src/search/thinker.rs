//! Searchers as players.

use std::time::Duration;

use oihan_search::alphabeta::{self, Score};
use oihan_search::{Error, Evaluator, Limits, Stop, expectiminimax, mcts};

use super::{DiceRules, DiceTurn, Rules, Turn};
use crate::time_control::limits_for_move;
use crate::turns::{InProgress, as_number};
use crate::{Fault, Game, Player};

/// An expected final score is given as a score in hundredths.
const SCORE_PER_POINT: f64 = 100.0;

/// Any of the search crate's searchers as a player. Use it where a description is not enough: to
/// compare two evaluations, to switch on pruning, or to give MCTS a network.
///
/// ```
#[doc = include_str!("stones.md")]
/// use oihan_arena::search::{Referee, Thinker};
/// use oihan_arena::{Entrant, Fault, Plan, Roster, TimeControl, Tournament};
/// use oihan_search::Stop;
/// use oihan_search::alphabeta::{Options, Searcher};
///
/// let evaluate = |&left: &u8| if left % 4 == 0 { -100 } else { 100 };
/// let knowing = Entrant::new("knowing", move || {
///     let searcher = Searcher::new(Stones, evaluate, Options::default().table_mb(1));
///     searcher.map(Thinker::new).map_err(Fault::new)
/// });
///
/// let referee = Referee::new(Stones, 60).time_control(TimeControl::Depth(1));
/// let players = vec![knowing, referee.entrant("alphabeta:hash=1")?];
///
/// let tournament = Tournament::new(referee, players, Plan::games(10))?;
/// let mut results = tournament.results();
/// tournament.run(&mut results, &Stop::new(), |_| {})?;
/// assert_eq!(results.matchups()[0].wins, 10);
/// # Ok::<(), oihan_arena::Error>(())
/// ```
pub struct Thinker<S> {
    searcher: S,
    limits: Option<Limits>,
    last_score: Option<i32>,
}

impl<S> Thinker<S> {
    /// A player that searches under the game's time control. The searcher is cleared for each game.
    pub fn new(searcher: S) -> Self {
        Thinker {
            searcher,
            limits: None,
            last_score: None,
        }
    }

    /// Gives it limits of its own instead.
    #[must_use]
    pub fn limits(self, limits: impl Into<Option<Limits>>) -> Self {
        Thinker {
            limits: limits.into(),
            ..self
        }
    }
}

impl<G, S> Player<G> for Thinker<S>
where
    G: Game<View: InProgress<Move = G::Action>, Action: Copy>,
    S: Think<G::View>,
{
    fn new_game(&mut self, seed: u64, _: &Stop) -> Result<(), Fault> {
        self.searcher.reset(seed);
        self.last_score = None;
        Ok(())
    }

    fn act(&mut self, turn: &G::View, stop: &Stop) -> Result<G::Action, Fault> {
        // A forced move is not worth the time, and leaves its opinion as it was.
        if let [only] = turn.legal_moves()[..] {
            return Ok(only);
        }

        let limits = limits_for_move(self.limits.as_ref(), turn.limits()).stop(stop);
        let thought = self.searcher.think(turn, &limits).map_err(Fault::new)?;

        self.last_score = Some(as_number(thought.score));
        Ok(thought.pv[0])
    }

    fn last_score(&self) -> Option<i32> {
        self.last_score
    }
}

/// What any search has to say.
pub struct Thought<M> {
    /// The play expected. It is never empty.
    pub pv: Vec<M>,
    pub score: Score,
    pub depth: u32,
    pub nodes: u64,
    pub elapsed: Duration,
}

/// A searcher of turns of the type `T`.
pub trait Think<T: InProgress> {
    /// Forgets earlier searches. Any lots are to be drawn from `seed`.
    fn reset(&mut self, seed: u64);

    fn think(&mut self, turn: &T, limits: &Limits) -> Result<Thought<T::Move>, Error>;
}

fn score_of(expected_points: f64) -> Score {
    Score::from_estimate((SCORE_PER_POINT * expected_points).round() as i32)
}

impl<M: Copy> Thought<M> {
    fn of_alphabeta(report: &alphabeta::Report<M>) -> Self {
        let line = report.best();
        Thought {
            pv: line.pv.clone(),
            score: line.score,
            depth: line.depth,
            nodes: report.nodes,
            elapsed: report.elapsed,
        }
    }

    fn of_mcts(report: &mcts::Report<M>) -> Self {
        Thought {
            pv: report.pv.clone(),
            score: score_of(report.value),
            depth: report.depth,
            nodes: report.nodes,
            elapsed: report.elapsed,
        }
    }

    fn of_expectiminimax(report: &expectiminimax::Report<Vec<expectiminimax::Choice<M>>>) -> Self {
        Thought {
            pv: vec![report.best_move()],
            score: score_of(report.result[0].value),
            depth: report.depth,
            nodes: report.nodes,
            elapsed: report.elapsed,
        }
    }
}

impl<G: Rules, E: Evaluator<G>> Think<Turn<G>> for alphabeta::Searcher<G, E> {
    fn reset(&mut self, _: u64) {
        self.clear();
    }

    fn think(&mut self, turn: &Turn<G>, limits: &Limits) -> Result<Thought<G::Move>, Error> {
        let report = self.search(&turn.position, &turn.earlier, limits, |so_far| {
            turn.report(|| Thought::of_alphabeta(so_far));
        })?;
        Ok(Thought::of_alphabeta(&report))
    }
}

impl<G: Rules, E: mcts::Evaluator<G::Position, G::Move>> Think<Turn<G>> for mcts::Searcher<G, E> {
    fn reset(&mut self, seed: u64) {
        self.set_seed(seed);
    }

    fn think(&mut self, turn: &Turn<G>, limits: &Limits) -> Result<Thought<G::Move>, Error> {
        let report = self.search(&turn.position, &turn.earlier, limits, |so_far| {
            turn.report(|| Thought::of_mcts(so_far));
        })?;
        Ok(Thought::of_mcts(&report))
    }
}

impl<G, E> Think<DiceTurn<G>> for mcts::DiceSearcher<G, E>
where
    G: DiceRules,
    E: mcts::Evaluator<G::Position, G::Move, G::Roll>,
{
    fn reset(&mut self, seed: u64) {
        self.set_seed(seed);
    }

    fn think(&mut self, turn: &DiceTurn<G>, limits: &Limits) -> Result<Thought<G::Move>, Error> {
        let report = self.search(&turn.position, turn.roll, limits, |_| {})?;
        Ok(Thought::of_mcts(&report))
    }
}

impl<G, F> Think<DiceTurn<G>> for expectiminimax::DiceSearcher<G, F>
where
    G: DiceRules,
    F: Fn(&G::Position) -> f64 + Sync,
{
    fn reset(&mut self, _: u64) {
        self.clear();
    }

    fn think(&mut self, turn: &DiceTurn<G>, limits: &Limits) -> Result<Thought<G::Move>, Error> {
        let report = self.search(&turn.position, turn.roll, limits, |_| {})?;
        Ok(Thought::of_expectiminimax(&report))
    }
}
