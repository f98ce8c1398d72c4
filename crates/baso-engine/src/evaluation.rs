//! The choice of evaluation.

use std::convert::Infallible;
use std::fmt;
use std::panic::AssertUnwindSafe;
use std::path::Path;
use std::sync::Arc;

use oihan_baso::{Position, usual};
use oihan_files::FileError;
use oihan_search::Error as SearchError;
use oihan_search::alphabeta::Evaluator;

use crate::network::NetworkEvaluator;
use crate::network::weights::MAX_BYTES;
use crate::{BasoXake, Error, HandMade, PackedMove, Survey, WdlModel, Weights, variant};

/// A score is the log-odds of the expected result times this.
pub const UNITS_PER_LOGIT: i32 = 200;

/// Fitted by the trainer to the hand-made evaluation's self-play.
pub(crate) const HANDMADE_WDL: WdlModel = WdlModel {
    threshold: 50.0,
    scale: 210.0,
};

/// Nothing is known of how often a user's evaluation draws, so its scores are taken at their word.
const CUSTOM_WDL: WdlModel = WdlModel {
    threshold: 0.0,
    scale: UNITS_PER_LOGIT as f32,
};

/// How positions are judged.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Evaluation {
    /// A network trained by self-play.
    Network(Weights),
    /// Material, mobility and threats with guessed weights: much weaker, and kept as a baseline.
    HandMade,
    /// A function of your own; see [`Evaluation::custom`].
    Custom(CustomEvaluation),
    /// A network for one variant's rules, which may be the usual ones.
    Variant(variant::Weights),
}

/// The built-in network.
impl Default for Evaluation {
    fn default() -> Evaluation {
        Evaluation::Network(Weights::default())
    }
}

impl Evaluation {
    /// Judges positions by `evaluate`, which gives the score of the side to move. Every thread of
    /// the search calls it, and never on a finished game. It serves the usual rules only.
    ///
    /// The search's pruning and the chances in a [`Line`](crate::Line) expect the engine's units:
    /// [`UNITS_PER_LOGIT`] times the log-odds of the expected result. When the search guesses
    /// what a capture wins, it counts a pawn as 100.
    ///
    /// ```
    /// use oihan_baso::{Board, Position};
    /// use oihan_baso_engine::{Engine, EngineOptions, Evaluation};
    ///
    /// fn material(position: &Position) -> i32 {
    ///     let count = |colour| position.side(colour).count_ones() as i32;
    ///     100 * (count(position.turn()) - count(position.turn().other()))
    /// }
    ///
    /// let mut engine = Engine::new(EngineOptions::new(Evaluation::custom(material)))?;
    /// let board: Board = "7p/8/8/8/8/8/8/PWW5 b".parse()?;
    /// assert_eq!(engine.evaluate(&board)?, -200);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn custom(evaluate: impl Fn(&Position) -> i32 + Send + Sync + 'static) -> Evaluation {
        Evaluation::fallible(move |position| Ok::<_, Infallible>(evaluate(position)))
    }

    /// [`Evaluation::custom`] for a function that can fail. Its error ends the search, and comes
    /// out of it as [`Error::Callback`].
    pub fn fallible<E: Into<Box<dyn std::error::Error + Send + Sync>>>(
        evaluate: impl Fn(&Position) -> Result<i32, E> + Send + Sync + 'static,
    ) -> Evaluation {
        let function: Function =
            Box::new(move |position| evaluate(position).map_err(SearchError::callback));
        Evaluation::Custom(CustomEvaluation(Arc::new(AssertUnwindSafe(function))))
    }

    /// The network in a file of either kind: the usual game's [`Weights`], or a
    /// [variant's](variant::Weights).
    pub fn load(path: impl AsRef<Path>) -> Result<Evaluation, Error> {
        Ok(oihan_files::load(
            path.as_ref(),
            MAX_BYTES,
            Evaluation::parse,
        )?)
    }

    /// The network in the contents of such a file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Evaluation, Error> {
        Ok(Evaluation::parse(bytes)?)
    }

    fn parse(bytes: &[u8]) -> Result<Evaluation, FileError> {
        if variant::Weights::are_meant_by(bytes) {
            variant::Weights::parse(bytes).map(Evaluation::Variant)
        } else {
            Weights::parse(bytes).map(Evaluation::Network)
        }
    }
}

type Function = Box<dyn Fn(&Position) -> Result<i32, SearchError> + Send + Sync>;

/// The function given to [`Evaluation::custom`]. Clones share it.
// The assertion keeps an engine usable across `catch_unwind` whichever evaluation it has.
#[derive(Clone)]
pub struct CustomEvaluation(Arc<AssertUnwindSafe<Function>>);

impl fmt::Debug for CustomEvaluation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CustomEvaluation").finish_non_exhaustive()
    }
}

/// One thread's use of a [`CustomEvaluation`].
#[derive(Clone)]
pub(crate) struct CustomEvaluator {
    evaluation: CustomEvaluation,
    shown: Position,
    /// It spares the function more calls while the search is ending.
    failure: Option<SearchError>,
}

impl CustomEvaluator {
    /// Kept out of line, so that the search's hot code does not grow for it.
    #[inline(never)]
    fn evaluate(&mut self, position: &usual::Position) -> Result<i32, SearchError> {
        if let Some(error) = &self.failure {
            return Err(error.clone());
        }

        let AssertUnwindSafe(function) = &*self.evaluation.0;
        self.shown.set_state(position.widened());
        function(&self.shown).inspect_err(|error| self.failure = Some(error.clone()))
    }
}

/// Every evaluation of the usual game behind one type, so that the search is compiled once.
#[derive(Clone)]
pub(crate) enum UsualEvaluator {
    Network(NetworkEvaluator),
    HandMade,
    Custom(Box<CustomEvaluator>),
}

/// Each comes with the chances that its scores stand for.
impl UsualEvaluator {
    pub fn network(weights: &Weights) -> (UsualEvaluator, WdlModel) {
        (UsualEvaluator::Network(weights.evaluator()), weights.wdl)
    }

    pub fn hand_made() -> (UsualEvaluator, WdlModel) {
        (UsualEvaluator::HandMade, HANDMADE_WDL)
    }

    pub fn custom(custom: &CustomEvaluation) -> (UsualEvaluator, WdlModel) {
        let evaluator = CustomEvaluator {
            evaluation: custom.clone(),
            shown: Position::default(),
            failure: None,
        };
        (UsualEvaluator::Custom(Box::new(evaluator)), CUSTOM_WDL)
    }
}

impl Evaluator<BasoXake> for UsualEvaluator {
    #[inline(always)]
    fn evaluate(&mut self, survey: &Survey) -> i32 {
        self.try_evaluate(survey).unwrap_or(0)
    }

    #[inline(always)]
    fn try_evaluate(&mut self, survey: &Survey) -> Result<i32, SearchError> {
        match self {
            UsualEvaluator::Network(network) => Ok(network.evaluate(survey)),
            UsualEvaluator::HandMade => Ok(HandMade.evaluate(survey)),
            UsualEvaluator::Custom(custom) => custom.evaluate(survey.state()),
        }
    }

    fn reset(&mut self, root: &Survey) {
        match self {
            UsualEvaluator::Network(network) => network.reset(root),
            UsualEvaluator::HandMade => {}
            UsualEvaluator::Custom(custom) => custom.failure = None,
        }
    }

    #[inline]
    fn push(&mut self, before: &Survey, packed: Option<PackedMove>, after: &Survey) {
        if let UsualEvaluator::Network(network) = self {
            network.push(before, packed, after);
        }
    }

    #[inline]
    fn pop(&mut self) {
        if let UsualEvaluator::Network(network) = self {
            network.pop();
        }
    }
}
