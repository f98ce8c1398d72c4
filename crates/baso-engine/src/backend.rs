//! The engine's two searches, one for the usual rules and one for any, behind one type. Nothing
//! here depends on the caller's type of position, so each search is compiled once.

use oihan_baso::DrawRules;
use oihan_baso::generic::{AnyPosition, BoardOf};
use oihan_baso::variant::{Move, Position, Variant};
use oihan_search::alphabeta::{Options, Report, Searcher};
use oihan_search::{Evaluator, Game, Limits};

use crate::endings::Probe;
use crate::evaluation::Judge;
use crate::variant::{VariantEvaluator, VariantGame};
use crate::{BasoXake, EngineOptions, Error, Evaluation, Line, WdlModel, Weights, pruning};

/// What the searches need to know of a game in progress.
pub struct Question {
    pub position: Position,
    pub draw_rules: DrawRules,
    /// The key of each position before this one, oldest first.
    pub earlier_keys: Vec<u64>,
    /// How far the game's history lets the table of endings be trusted.
    pub endings: Probe,
}

impl Question {
    pub fn of<P: AnyPosition>(board: &BoardOf<P>) -> Result<Question, Error> {
        if board.outcome().is_some() {
            return Err(oihan_baso::Error::GameOver.into());
        }

        let earlier = &board.positions()[..board.moves().len()];
        Ok(Question {
            position: board.position().to_variant(),
            draw_rules: board.rules(),
            earlier_keys: earlier.iter().map(|old| old.state().key()).collect(),
            endings: Probe::after(board),
        })
    }
}

/// A game of the search crate that stands for Baso Xake.
pub trait Searchable: Game<Position: Copy> + Clone {
    /// The game under the question's draw rules, if it is not so already.
    fn adapted(&self, question: &Question) -> Option<Self>;

    /// A position, which must be under this game's rules.
    fn root(&self, position: &Position) -> Self::Position;

    fn is_capture(&self, position: &Self::Position, mv: Self::Move) -> bool;

    /// A search's line from `root`, with whatever is known to follow it.
    fn line(&self, root: &Self::Position, pv: &[Self::Move]) -> Vec<Move>;
}

pub enum Backend {
    Usual(Box<Driver<BasoXake, Judge>>),
    Variant(Box<Driver<VariantGame, VariantEvaluator>>),
}

/// Runs the same code on either driver.
macro_rules! on_driver {
    ($backend:expr, |$driver:ident| $body:expr) => {
        match $backend {
            Backend::Usual($driver) => $body,
            Backend::Variant($driver) => $body,
        }
    };
}

impl Backend {
    /// A search for the game that the evaluation was made for.
    pub fn new(options: &EngineOptions) -> Result<Backend, Error> {
        let (judge, wdl) = match &options.evaluation {
            Evaluation::Variant(weights) => return Backend::with_weights(weights, options),
            Evaluation::Network(weights) => Judge::network(weights),
            Evaluation::HandMade => Judge::hand_made(),
            Evaluation::Custom(custom) => Judge::custom(custom),
        };
        let driver = Driver::new(BasoXake::default(), judge, wdl, options)?;
        Ok(Backend::Usual(Box::new(driver)))
    }

    fn with_weights(
        weights: &crate::variant::Weights,
        options: &EngineOptions,
    ) -> Result<Backend, Error> {
        let game = VariantGame::new(weights);
        let driver = Driver::new(game, weights.evaluator(), weights.wdl_model(), options)?;
        Ok(Backend::Variant(Box::new(driver)))
    }

    /// Becomes a search for `variant`, unless it is one.
    pub fn turn_to(&mut self, variant: &Variant, options: &EngineOptions) -> Result<(), Error> {
        let is_ready = match self {
            Backend::Usual(_) => variant.has_usual_rules(),
            Backend::Variant(driver) => driver.searcher.game().rules() == variant.rules(),
        };
        if is_ready {
            return Ok(());
        }

        *self = match weights_for(variant, &options.evaluation)? {
            Some(weights) => Backend::with_weights(&weights, options)?,
            None => Backend::new(options)?,
        };
        Ok(())
    }

    pub fn clear(&mut self) {
        on_driver!(self, |driver| driver.clear());
    }

    pub fn evaluate(&mut self, position: &Position) -> i32 {
        on_driver!(self, |driver| driver.evaluate(position))
    }

    pub fn think(
        &mut self,
        question: &Question,
        limits: &Limits,
        multipv: usize,
        progress: &mut dyn FnMut(&[Line<Move>]),
    ) -> Result<Vec<Line<Move>>, Error> {
        on_driver!(self, |driver| driver
            .think(question, limits, multipv, progress))
    }
}

/// The weights that stand in for `evaluation` in `variant`; none if it serves as it is. What a
/// user chose is never replaced in silence.
fn weights_for(
    variant: &Variant,
    evaluation: &Evaluation,
) -> Result<Option<crate::variant::Weights>, Error> {
    let made_for = match evaluation {
        Evaluation::Variant(weights) => weights.variant(),
        _ => Variant::usual(),
    };
    if made_for.rules() == variant.rules() {
        return Ok(None);
    }

    match evaluation {
        Evaluation::HandMade => Ok(Some(crate::variant::Weights::untrained(variant))),
        Evaluation::Network(weights) if weights.checksum() == Weights::default().checksum() => {
            Ok(Some(crate::variant::Weights::built_in(variant)))
        }
        _ => Err(Error::InvalidOption(format!(
            "the evaluation was made for {}, and cannot judge {}",
            described(made_for),
            described(variant)
        ))),
    }
}

fn described(variant: &Variant) -> String {
    if variant == Variant::usual() {
        "the usual game".into()
    } else {
        format!("the variant {variant}")
    }
}

pub struct Driver<G: Game, E> {
    searcher: Searcher<G, E>,
    /// For evaluations outside a search.
    evaluator: E,
    wdl: WdlModel,
    has_searched: bool,
}

impl<G: Searchable, E: Evaluator<G>> Driver<G, E> {
    fn new(game: G, evaluator: E, wdl: WdlModel, options: &EngineOptions) -> Result<Self, Error> {
        let options = Options::default()
            .threads(options.threads)
            .table_mb(options.table_mb)
            .pruning(pruning());

        Ok(Driver {
            searcher: Searcher::new(game, evaluator.clone(), options)?,
            evaluator,
            wdl,
            has_searched: false,
        })
    }

    fn clear(&mut self) {
        // Emptying a large table takes a while, and a new one is empty already.
        if self.has_searched {
            self.searcher.clear();
            self.has_searched = false;
        }
    }

    fn evaluate(&mut self, position: &Position) -> i32 {
        let root = self.searcher.game().root(position);
        self.evaluator.reset(&root);
        self.evaluator.evaluate(&root)
    }

    fn think(
        &mut self,
        question: &Question,
        limits: &Limits,
        multipv: usize,
        progress: &mut dyn FnMut(&[Line<Move>]),
    ) -> Result<Vec<Line<Move>>, Error> {
        self.prepare(question, multipv)?;
        self.has_searched = true;

        let game = self.searcher.game().clone();
        let root = game.root(&question.position);
        let wdl = self.wdl;
        let lines_of = |report: &Report<G::Move>| {
            let lines = report.lines.iter().map(|line| Line {
                pv: game.line(&root, &line.pv),
                score: line.score,
                wdl: wdl.wdl(line.score),
                depth: line.depth,
                nodes: report.nodes,
                elapsed: report.elapsed,
            });
            Vec::from_iter(lines)
        };

        let on_depth = |report: &Report<G::Move>| progress(&lines_of(report));
        let earlier = &question.earlier_keys;
        let report = self.searcher.search(&root, earlier, limits, on_depth)?;
        Ok(lines_of(&report))
    }

    /// Changes only what differs, because a change may make the searcher forget what it has learnt.
    fn prepare(&mut self, question: &Question, multipv: usize) -> Result<(), Error> {
        if let Some(game) = self.searcher.game().adapted(question) {
            self.searcher.set_game(game);
        }
        if self.searcher.options().multipv != multipv {
            let options = self.searcher.options().clone().multipv(multipv);
            self.searcher.set_options(options)?;
        }
        Ok(())
    }
}
