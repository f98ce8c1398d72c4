use std::time::Duration;

use oihan_baso::{Board, DrawRules, Move, Position};
use oihan_search::Limits;
use oihan_search::alphabeta::{Evaluator, Options, Pruning, Report, Score, Searcher};

use crate::game::BasoXake;
use crate::handmade::HandMade;
use crate::network::NetworkEvaluator;
use crate::step::Step;
use crate::survey::Survey;
use crate::wdl::WdlModel;
use crate::{Error, Wdl, Weights};

/// Fitted by the trainer to the hand-made evaluation's self-play.
const HANDMADE_WDL: WdlModel = WdlModel {
    threshold: 50.0,
    scale: 210.0,
};
/// The search's futility margin, in evaluation units.
pub const FUTILITY_MARGIN: i32 = 80;

/// How positions are judged.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Evaluation {
    /// A network trained by self-play.
    Network(Weights),
    /// Material, mobility and threats with guessed weights: much weaker, and kept as a baseline.
    HandMade,
}

/// The built-in network.
impl Default for Evaluation {
    fn default() -> Evaluation {
        Evaluation::Network(Weights::default())
    }
}

/// What an [`Engine`] is built from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct EngineOptions {
    /// Threads to search on; 1 by default.
    pub threads: usize,
    /// The size of the transposition table in megabytes; 16 by default.
    pub table_mb: usize,
    /// How positions are judged.
    pub evaluation: Evaluation,
}

impl Default for EngineOptions {
    fn default() -> EngineOptions {
        EngineOptions::new(Evaluation::default())
    }
}

impl EngineOptions {
    /// The default options with this evaluation.
    pub fn new(evaluation: Evaluation) -> EngineOptions {
        EngineOptions {
            threads: 1,
            table_mb: 16,
            evaluation,
        }
    }

    /// Sets the number of threads.
    #[must_use]
    pub fn threads(self, threads: usize) -> EngineOptions {
        EngineOptions { threads, ..self }
    }

    /// Sets the size of the table.
    #[must_use]
    pub fn table_mb(self, table_mb: usize) -> EngineOptions {
        EngineOptions { table_mb, ..self }
    }
}

/// A move with its score and the play expected to follow.
#[derive(Clone, PartialEq, Debug)]
#[non_exhaustive]
pub struct Line {
    /// The principal variation. It is never empty.
    pub pv: Vec<Move>,
    /// For the side to move: an estimate, in which 100 means an expected score of about 60%, or a forced result.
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

/// Either evaluation behind one type, so that the search is compiled once.
#[derive(Clone)]
struct Judge(Option<NetworkEvaluator>);

impl Evaluator<BasoXake> for Judge {
    #[inline(always)]
    fn evaluate(&mut self, survey: &Survey) -> i32 {
        match &mut self.0 {
            Some(network) => network.evaluate(survey),
            None => HandMade.evaluate(survey),
        }
    }

    fn reset(&mut self, root: &Survey) {
        self.0.iter_mut().for_each(|network| network.reset(root));
    }

    #[inline]
    fn push(&mut self, before: &Survey, mv: Option<Step>, after: &Survey) {
        self.0
            .iter_mut()
            .for_each(|network| network.push(before, mv, after));
    }

    #[inline]
    fn pop(&mut self) {
        self.0.iter_mut().for_each(|network| network.pop());
    }
}

/// Analyses and plays Baso Xake.
pub struct Engine {
    options: EngineOptions,
    searcher: Searcher<BasoXake, Judge>,
    judge: Judge,
    wdl: WdlModel,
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
        let (judge, wdl) = match &options.evaluation {
            Evaluation::Network(weights) => (
                Judge(Some(NetworkEvaluator::new(
                    weights.clone(),
                    oihan_nn::Level::best(),
                ))),
                weights.0.wdl,
            ),
            Evaluation::HandMade => (Judge(None), HANDMADE_WDL),
        };
        let search = Options::default()
            .threads(options.threads)
            .table_mb(options.table_mb)
            .pruning(Pruning::all(FUTILITY_MARGIN));
        Ok(Engine {
            searcher: Searcher::new(BasoXake::new(DrawRules::default()), judge.clone(), search)?,
            options,
            judge,
            wdl,
            has_searched: false,
        })
    }

    /// The options that it was built with.
    pub fn options(&self) -> &EngineOptions {
        &self.options
    }

    /// Forgets earlier searches, as before a new game.
    pub fn clear(&mut self) {
        if std::mem::take(&mut self.has_searched) {
            self.searcher.clear();
        }
    }

    /// The static evaluation for the side to move, with no search.
    pub fn evaluate(&mut self, board: &Board) -> Result<i32, Error> {
        if board.outcome().is_some() {
            return Err(oihan_baso::Error::GameOver.into());
        }
        Ok(self.judge.evaluate(&Survey::of(*board.position())))
    }

    /// The best `multipv` lines, best first. Without a time limit or a clock it first forgets earlier searches, so that
    /// on one thread the same question always gets the same answer.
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
        Ok(self.think(board, limits, 1, |_| {})?.swap_remove(0))
    }

    /// [`Engine::play`] with several lines and a call of `progress` after each depth.
    pub fn think(
        &mut self,
        board: &Board,
        limits: &Limits,
        multipv: usize,
        mut progress: impl FnMut(&[Line]),
    ) -> Result<Vec<Line>, Error> {
        if board.outcome().is_some() {
            return Err(oihan_baso::Error::GameOver.into());
        }
        if self.searcher.game().rules != board.rules() {
            self.searcher.set_game(BasoXake::new(board.rules()));
        }
        if multipv != self.searcher.options().multipv {
            self.searcher
                .set_options(self.searcher.options().clone().multipv(multipv))?;
        }
        let earlier: Vec<u64> = board.positions()[..board.moves().len()]
            .iter()
            .map(Position::key)
            .collect();
        let wdl = self.wdl;
        let lines = |&Report {
                         ref lines,
                         nodes,
                         elapsed,
                         ..
                     }: &Report<Step>|
         -> Vec<Line> {
            let lines = lines.iter();
            lines
                .map(|line| Line {
                    pv: line.pv.iter().map(|step| step.mv()).collect(),
                    score: line.score,
                    wdl: wdl.wdl(line.score),
                    depth: line.depth,
                    nodes,
                    elapsed,
                })
                .collect()
        };
        self.has_searched = true;
        let root = Survey::of(*board.position());
        Ok(lines(&self.searcher.search(
            &root,
            &earlier,
            limits,
            |report| progress(&lines(report)),
        )?))
    }
}

pub(crate) fn check_unfinished(board: &Board) -> Result<(), Error> {
    match board.outcome() {
        Some(_) => Err(oihan_baso::Error::GameOver.into()),
        None => Ok(()),
    }
}
