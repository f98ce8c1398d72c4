use std::time::Duration;

use oihan_baso::{Board, Move, Position};
use oihan_search::Limits;
use oihan_search::alphabeta::{Evaluator, Options, Pruning, Report, Score, Searcher};

use crate::evaluation::Judge;
use crate::{BasoXake, EngineOptions, Error, Step, Survey, Wdl, WdlModel};

/// The search's futility margin: how much it assumes that a ply of quiet play can gain. Neither
/// 50 nor 130 plays better.
pub const FUTILITY_MARGIN: i32 = 80;

/// Bare pawns never pass, which leaves few zugzwangs, so only deep null moves are verified.
const UNVERIFIED_DEPTH: u32 = 13;

/// The pruning that the engine searches with.
pub fn pruning() -> Pruning {
    Pruning::all(FUTILITY_MARGIN).unverified_depth(UNVERIFIED_DEPTH)
}

/// A move with its score and the play expected to follow.
#[derive(Clone, PartialEq, Debug)]
#[non_exhaustive]
pub struct Line {
    /// The principal variation. It is never empty.
    pub pv: Vec<Move>,
    /// For the side to move: an estimate, in which 100 means an expected score of about 60%, or a
    /// forced result.
    pub score: Score,
    /// The chances that the score stands for.
    pub wdl: Wdl,
    /// The depth that gave the score; 0 if the search was stopped before it had finished depth 1.
    pub depth: u32,
    /// Positions visited by the whole search.
    pub nodes: u64,
    /// Time taken by the whole search.
    pub elapsed: Duration,
}

impl Line {
    /// The move to play.
    pub fn first_move(&self) -> Move {
        self.pv[0]
    }
}

/// Analyses and plays Baso Xake.
///
/// ```
/// use oihan_baso::Board;
/// use oihan_baso_engine::Engine;
/// use oihan_search::Limits;
///
/// let mut engine = Engine::default();
/// let mut board = Board::default();
/// for _ in 0..4 {
///     let line = engine.play(&board, &Limits::new().nodes(2_000))?;
///     board.push(line.first_move())?;
/// }
///
/// let best_three = engine.analyse(&board, &Limits::new().depth(5), 3)?;
/// assert!(best_three[0].score >= best_three[2].score);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Engine {
    options: EngineOptions,
    searcher: Searcher<BasoXake, Judge>,
    judge: Judge,
    has_searched: bool,
}

impl Default for Engine {
    fn default() -> Engine {
        Engine::new(EngineOptions::default()).expect("the default options are valid")
    }
}

impl Engine {
    /// An engine with these options.
    pub fn new(options: EngineOptions) -> Result<Engine, Error> {
        let judge = Judge::new(&options.evaluation);
        let search_options = Options::default()
            .threads(options.threads)
            .table_mb(options.table_mb)
            .pruning(pruning());
        let searcher = Searcher::new(BasoXake::default(), judge.clone(), search_options)?;

        Ok(Engine {
            options,
            searcher,
            judge,
            has_searched: false,
        })
    }

    /// The options that it was built with.
    pub fn options(&self) -> &EngineOptions {
        &self.options
    }

    /// Forgets earlier searches, as before a new game.
    pub fn clear(&mut self) {
        // Emptying a large table takes a while, and a new engine's is empty already.
        if self.has_searched {
            self.searcher.clear();
            self.has_searched = false;
        }
    }

    /// The static evaluation for the side to move, with no search.
    pub fn evaluate(&mut self, board: &Board) -> Result<i32, Error> {
        check_unfinished(board)?;
        Ok(self.judge.evaluate(&Survey::of(*board.position())))
    }

    /// The best `multipv` lines, best first. Without a time limit or a clock it first forgets
    /// earlier searches, so that on one thread the same question always gets the same answer.
    pub fn analyse(
        &mut self,
        board: &Board,
        limits: &Limits,
        multipv: usize,
    ) -> Result<Vec<Line>, Error> {
        self.analyse_with_progress(board, limits, multipv, |_| {})
    }

    /// [`Engine::analyse`], calling `progress` with the lines after each depth.
    pub fn analyse_with_progress(
        &mut self,
        board: &Board,
        limits: &Limits,
        multipv: usize,
        progress: impl FnMut(&[Line]),
    ) -> Result<Vec<Line>, Error> {
        if limits.time.is_none() && limits.clock.is_none() {
            self.clear();
        }
        self.think(board, limits, multipv, progress)
    }

    /// The best line, building on what was learnt for the game's earlier moves.
    pub fn play(&mut self, board: &Board, limits: &Limits) -> Result<Line, Error> {
        let mut lines = self.think(board, limits, 1, |_| {})?;
        Ok(lines.swap_remove(0))
    }

    /// [`Engine::play`] with several lines and a call of `progress` after each depth.
    pub fn think(
        &mut self,
        board: &Board,
        limits: &Limits,
        multipv: usize,
        mut progress: impl FnMut(&[Line]),
    ) -> Result<Vec<Line>, Error> {
        check_unfinished(board)?;
        self.prepare(board, multipv)?;

        let root = Survey::of(*board.position());
        let history = &board.positions()[..board.moves().len()];
        let earlier_keys: Vec<u64> = history.iter().map(Position::key).collect();
        let model = self.options.evaluation.wdl_model();

        self.has_searched = true;
        let on_depth = |report: &Report<Step>| progress(&lines_of(report, model));
        let report = self
            .searcher
            .search(&root, &earlier_keys, limits, on_depth)?;
        Ok(lines_of(&report, model))
    }

    /// Changes only what differs, because a change may make the searcher forget what it has learnt.
    fn prepare(&mut self, board: &Board, multipv: usize) -> Result<(), Error> {
        if self.searcher.game().rules() != board.rules() {
            self.searcher.set_game(BasoXake::new(board.rules()));
        }
        if self.searcher.options().multipv != multipv {
            let options = self.searcher.options().clone().multipv(multipv);
            self.searcher.set_options(options)?;
        }
        Ok(())
    }
}

fn lines_of(report: &Report<Step>, model: WdlModel) -> Vec<Line> {
    let lines = report.lines.iter().map(|line| Line {
        pv: line.pv.iter().map(|step| step.mv()).collect(),
        score: line.score,
        wdl: model.wdl(line.score),
        depth: line.depth,
        nodes: report.nodes,
        elapsed: report.elapsed,
    });
    lines.collect()
}

pub(crate) fn check_unfinished(board: &Board) -> Result<(), Error> {
    match board.outcome() {
        Some(_) => Err(oihan_baso::Error::GameOver.into()),
        None => Ok(()),
    }
}
