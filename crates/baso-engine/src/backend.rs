//! The engine's two searches, one for the usual rules and one for any, behind one type.

use oihan_baso::variant::Variant;
use oihan_baso::{Board, DrawRules, Move, Position};
use oihan_search::alphabeta::{Options, Report, Searcher};
use oihan_search::{Error as SearchError, Evaluator, Game, Limits};

use crate::endings::Probe;
use crate::evaluation::UsualEvaluator;
use crate::variant::{VariantEvaluator, VariantGame};
use crate::{BasoXake, EngineOptions, Error, Evaluation, Line, WdlModel, Weights, pruning};

/// Is told the lines after each depth, and may end the search with an error.
pub type Progress<'a> = &'a mut dyn FnMut(&[Line]) -> Result<(), SearchError>;

/// What the searches need to know of a game in progress.
pub struct Root {
    pub position: Position,
    pub draw_rules: DrawRules,
    /// The key of each position before this one, oldest first.
    pub earlier_keys: Vec<u64>,
    /// How far the game's history lets the table of endings be trusted.
    pub endings: Probe,
}

impl Root {
    pub fn of(board: &Board) -> Result<Root, Error> {
        if board.outcome().is_some() {
            return Err(oihan_baso::Error::GameOver.into());
        }

        let earlier = &board.positions()[..board.moves().len()];
        Ok(Root {
            position: board.position().clone(),
            draw_rules: board.rules(),
            earlier_keys: earlier.iter().map(|old| old.key()).collect(),
            endings: Probe::after(board.positions().iter(), board.rules()),
        })
    }
}

/// A game of the search crate that stands for Baso Xake.
pub trait Searchable: Game<Position: Copy> + Clone {
    /// The game under the root's draw rules, if it is not so already.
    fn adapted(&self, root: &Root) -> Option<Self>;

    /// A position, which must be under this game's rules.
    fn survey_of(&self, position: &Position) -> Self::Position;

    fn is_capture(&self, position: &Self::Position, mv: Self::Move) -> bool;

    /// A search's line from `root`, with whatever is known to follow it.
    fn line(&self, root: &Self::Position, pv: &[Self::Move]) -> Vec<Move>;
}

pub enum Backend {
    Usual(Box<Search<BasoXake, UsualEvaluator>>),
    Variant(Box<Search<VariantGame, VariantEvaluator>>),
}

/// Runs the same code on either search.
macro_rules! on_search {
    ($backend:expr, |$search:ident| $body:expr) => {
        match $backend {
            Backend::Usual($search) => $body,
            Backend::Variant($search) => $body,
        }
    };
}

impl Backend {
    /// A search for the game that the evaluation was made for.
    pub fn new(options: &EngineOptions) -> Result<Backend, Error> {
        let (evaluator, wdl) = match &options.evaluation {
            Evaluation::Variant(weights) => return Backend::with_weights(weights, options),
            Evaluation::Network(weights) => UsualEvaluator::network(weights),
            Evaluation::HandMade => UsualEvaluator::hand_made(),
            Evaluation::Custom(custom) => UsualEvaluator::custom(custom),
        };
        let search = Search::new(BasoXake::default(), evaluator, wdl, options)?;
        Ok(Backend::Usual(Box::new(search)))
    }

    fn with_weights(
        weights: &crate::variant::Weights,
        options: &EngineOptions,
    ) -> Result<Backend, Error> {
        let game = weights.game();
        let search = Search::new(game, weights.evaluator(), weights.wdl_model(), options)?;
        Ok(Backend::Variant(Box::new(search)))
    }

    /// Becomes a search for `variant`, unless it is one.
    pub fn turn_to(&mut self, variant: &Variant, options: &EngineOptions) -> Result<(), Error> {
        let is_ready = match self {
            Backend::Usual(_) => variant.has_usual_rules(),
            Backend::Variant(search) => search.searcher.game().rules() == variant.rules(),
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
        on_search!(self, |search| search.clear());
    }

    pub fn wdl_model(&self) -> WdlModel {
        on_search!(self, |search| search.wdl)
    }

    pub fn evaluate(&mut self, position: &Position) -> Result<i32, SearchError> {
        on_search!(self, |search| search.evaluate(position))
    }

    pub fn think(
        &mut self,
        root: &Root,
        limits: &Limits,
        multipv: usize,
        progress: Progress,
    ) -> Result<Vec<Line>, SearchError> {
        on_search!(self, |search| search.think(root, limits, multipv, progress))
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

pub struct Search<G: Game, E> {
    searcher: Searcher<G, E>,
    /// For evaluations outside a search.
    evaluator: E,
    wdl: WdlModel,
    has_searched: bool,
}

impl<G: Searchable, E: Evaluator<G>> Search<G, E> {
    fn new(game: G, evaluator: E, wdl: WdlModel, options: &EngineOptions) -> Result<Self, Error> {
        let options = Options::default()
            .threads(options.threads)
            .table_mb(options.table_mb)
            .pruning(pruning());

        Ok(Search {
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

    fn evaluate(&mut self, position: &Position) -> Result<i32, SearchError> {
        let root = self.searcher.game().survey_of(position);
        self.evaluator.reset(&root);
        self.evaluator.try_evaluate(&root)
    }

    fn think(
        &mut self,
        root: &Root,
        limits: &Limits,
        multipv: usize,
        progress: Progress,
    ) -> Result<Vec<Line>, SearchError> {
        self.prepare(root, multipv)?;
        self.has_searched = true;

        let game = self.searcher.game().clone();
        let survey = game.survey_of(&root.position);
        let wdl = self.wdl;
        let lines_of = |report: &Report<G::Move>| {
            let lines = report.lines.iter().map(|line| Line {
                pv: game.line(&survey, &line.pv),
                score: line.score,
                wdl: wdl.wdl(line.score),
                depth: line.depth,
                nodes: report.nodes,
                elapsed: report.elapsed,
            });
            Vec::from_iter(lines)
        };

        let on_depth = |report: &Report<G::Move>| progress(&lines_of(report));
        let earlier = &root.earlier_keys;
        let report = self.searcher.search(&survey, earlier, limits, on_depth)?;
        Ok(lines_of(&report))
    }

    /// Changes only what differs, because a change may make the searcher forget what it has learnt.
    fn prepare(&mut self, root: &Root, multipv: usize) -> Result<(), SearchError> {
        if let Some(game) = self.searcher.game().adapted(root) {
            self.searcher.set_game(game);
        }
        if self.searcher.options().multipv != multipv {
            let options = self.searcher.options().clone().multipv(multipv);
            self.searcher.set_options(options)?;
        }
        Ok(())
    }
}
