//! Turns questions about a position into searches, and their values into answers.

use oihan_backgammon::{Board, Dice, Position};
use oihan_search::expectiminimax::{self, Candidate, Filter, Options, Selection};

use crate::cube::context::{CubeContext, ROOT, TAKEN};
use crate::evaluator::results;
use crate::model::{Backgammon, CubefulEvaluator, Value};
use crate::plays::Choices;
use crate::{
    CubeDecision, EngineOptions, Error, Evaluation, MAX_PLIES, MatchEquityTable, RankedPlay,
    Settings,
};

type Filters = [Filter; MAX_PLIES as usize];

/// The most plays that go on from each depth to the next, and how far behind the best they may be.
/// The margins narrow as the errors of each depth do, so that the best play is seldom lost.
const FILTERS: Filters = [
    Filter::new(1, 8, 0.11),
    Filter::new(1, 4, 0.02),
    Filter::new(1, 3, 0.02),
    Filter::new(1, 2, 0.015),
];

/// For a user's evaluator, whose errors are unknown.
const WIDE_FILTERS: Filters = [
    Filter::new(1, 12, 0.16),
    Filter::new(1, 5, 0.05),
    Filter::new(1, 3, 0.025),
    Filter::new(1, 2, 0.015),
];

/// Told of the ranking whenever it has been improved.
pub type Progress<'a> = Option<&'a mut dyn FnMut(&[RankedPlay])>;

/// A value, and the depth that it was searched to.
#[derive(Clone, Copy)]
pub struct Searched {
    pub value: Value,
    pub plies: u32,
}

impl Searched {
    fn evaluation(&self, context: &CubeContext, equity: f64) -> Evaluation {
        Evaluation {
            probabilities: self.value.probabilities.tidied(),
            equity,
            match_winning_chance: context.match_winning_chance(equity),
            plies: self.plies,
            std_error: None,
            trials: 0,
        }
    }
}

/// The best 0-ply play of each of [`Dice::ALL`], for the player who makes it.
#[derive(Clone)]
pub struct Lookahead {
    pub results: [Board; 21],
    /// Each with the number of throws that give its roll.
    pub values: [(Value, f64); 21],
}

impl Lookahead {
    /// The 1-ply value.
    pub fn mean(&self) -> Value {
        Value::mean(&self.values)
    }
}

pub struct Searcher {
    tree: expectiminimax::Searcher<Backgammon, CubefulEvaluator>,
    filters: Filters,
    table: MatchEquityTable,
    /// The results of the roll being chosen for, kept to save allocating.
    results: Vec<Board>,
}

impl Searcher {
    pub fn new(options: &EngineOptions, cache_entries: usize) -> Result<Searcher, Error> {
        // A user's evaluator may learn between questions, so nothing that it says is kept.
        let (cache_entries, filters) = match options.evaluator {
            Some(_) => (0, WIDE_FILTERS),
            None => (cache_entries, FILTERS),
        };
        let search = Options::default()
            .threads(options.threads)
            .cache_entries(cache_entries)
            .selection(Selection::Greedy);

        Ok(Searcher {
            tree: expectiminimax::Searcher::new(
                Backgammon,
                CubefulEvaluator::new(options),
                search,
            )?,
            filters,
            table: options.match_equity_table.clone(),
            results: Vec::new(),
        })
    }

    pub fn nodes(&self) -> u64 {
        self.tree.nodes()
    }

    /// The context for a question about `position`, whose game must still be on.
    pub fn context(&self, position: &Position, cubeful: bool) -> Result<CubeContext, Error> {
        if position.board().is_over() {
            return Err(oihan_backgammon::Error::GameOver.into());
        }
        CubeContext::new(position, cubeful, &self.table)
    }

    fn context_to_search(
        &self,
        position: &Position,
        settings: &Settings,
    ) -> Result<CubeContext, Error> {
        let context = self.context(position, settings.cubeful)?;
        Ok(context.solving(position, settings.plies))
    }

    /// The value before the roll. An exact one counts as being as deep as was asked.
    pub fn value(
        &mut self,
        context: &CubeContext,
        board: &Board,
        settings: &Settings,
    ) -> Result<Searched, Error> {
        let limits = settings.limits()?;
        self.tree.model().begin_search();
        let report = self.tree.value(context, board, &limits, |_| {})?;

        let plies = if context.is_exact(board) {
            settings.plies
        } else {
            report.depth
        };
        Ok(Searched {
            value: report.result,
            plies,
        })
    }

    pub fn evaluate(
        &mut self,
        position: &Position,
        settings: &Settings,
    ) -> Result<Evaluation, Error> {
        let context = self.context_to_search(position, settings)?;
        let searched = self.value(&context, position.board(), settings)?;

        let equity = context.decide(&searched.value.equities)[ROOT];
        Ok(searched.evaluation(&context, equity.into()))
    }

    pub fn cube(
        &mut self,
        position: &Position,
        settings: &Settings,
    ) -> Result<CubeDecision, Error> {
        let settings = &settings.clone().cubeful(true);
        let context = self.context_to_search(position, settings)?;
        let Searched { value, plies } = self.value(&context, position.board(), settings)?;

        let no_double = f64::from(value.equities[ROOT]);
        let double_take = if context.can_double() {
            f64::from(value.equities[TAKEN])
        } else if position.stakes().may_double(position.turn()) {
            // Pointless at this score, but legal, and so it may have to be answered.
            context.normalised(self.worth_once_taken(position, settings)?)
        } else {
            no_double
        };

        let chances = value.probabilities.tidied();
        Ok(CubeDecision::new(
            &context,
            no_double,
            double_take,
            chances,
            plies,
        ))
    }

    /// The [absolute](CubeContext::absolute) worth of the position after a double and a take.
    fn worth_once_taken(&mut self, position: &Position, settings: &Settings) -> Result<f64, Error> {
        let context = self.context_to_search(&taken(position), settings)?;
        let searched = self.value(&context, position.board(), settings)?;
        Ok(context.absolute(searched.value.equities[ROOT].into()))
    }

    /// Ranks `choices`: those searched deepest first, and the best first among them.
    pub fn rank(
        &mut self,
        position: &Position,
        choices: &Choices,
        settings: &Settings,
        progress: &mut Progress,
    ) -> Result<Vec<RankedPlay>, Error> {
        let context = self.context_to_search(position, settings)?;
        let limits = settings.limits()?;
        if choices.plays.is_empty() {
            return Ok(Vec::new());
        }

        let board = position.board();
        let ranking = |candidates: &[Candidate<Value>]| {
            let mut ranking: Vec<RankedPlay> = candidates
                .iter()
                .map(|candidate| ranked_play(&context, choices, candidate))
                .collect();
            choices.prefer_progress(board, &mut ranking);
            ranking
        };

        self.keep_at_least(settings.candidates);
        self.tree.model().begin_search();
        let report = self
            .tree
            .rank(&context, board, &choices.results, &limits, |so_far| {
                if let Some(progress) = progress {
                    progress(&ranking(&so_far.result));
                }
            })?;
        Ok(ranking(&report.result))
    }

    /// The board after the best play of `dice`, for rollouts: it searches no further than it must.
    /// `contexts` are those of the player on roll and of the opponent.
    pub fn choose(
        &mut self,
        contexts: [&CubeContext; 2],
        board: &Board,
        dice: Dice,
        settings: &Settings,
    ) -> Result<Board, Error> {
        self.tree.model().begin_search();
        if settings.plies == 0 {
            return Ok(self
                .tree
                .best_choice(contexts, board, &dice, |best, _| *best)?);
        }

        self.keep_at_least(1);
        results(board, dice, &mut self.results);
        let limits = settings.limits()?;
        let best = self
            .tree
            .choose(contexts[0], board, &self.results, &limits)?;
        Ok(self.results[best.index])
    }

    /// `contexts` are those of the player on roll and of the opponent.
    pub fn look_ahead(
        &mut self,
        contexts: [&CubeContext; 2],
        board: &Board,
    ) -> Result<Lookahead, Error> {
        let mut ahead = Lookahead {
            results: [Board::START; 21],
            values: [(Value::default(), 0.0); 21],
        };

        let mut roll = 0;
        self.tree.model().begin_search();
        self.tree
            .best_choices(contexts, board, |dice, result, value| {
                ahead.results[roll] = *result;
                ahead.values[roll] = (value, dice.ways().into());
                roll += 1;
            })?;

        Ok(ahead)
    }

    pub fn luck(&mut self, position: &Position, cubeful: bool) -> Result<[f64; 21], Error> {
        let context = self.context_to_search(position, &Settings::plies(0).cubeful(cubeful))?;
        let ahead = self.look_ahead([&context, &context.other_side()], position.board())?;

        let equity = |value: &Value| f64::from(value.equities[ROOT]);
        let total: f64 = ahead
            .values
            .iter()
            .map(|(value, ways)| ways * equity(value))
            .sum();
        Ok(ahead.values.map(|(value, _)| equity(&value) - total / 36.0))
    }

    fn keep_at_least(&mut self, plays: usize) {
        let keeping = |filter: Filter| Filter::new(plays, filter.most, filter.margin);
        self.tree.set_filters(&self.filters.map(keeping));
    }
}

/// The position once the player on roll has doubled and the opponent has taken.
pub fn taken(position: &Position) -> Position {
    position.with_stakes(position.stakes().doubled(position.turn().other()))
}

fn ranked_play(
    context: &CubeContext,
    choices: &Choices,
    candidate: &Candidate<Value>,
) -> RankedPlay {
    let searched = Searched {
        value: candidate.value,
        plies: candidate.depth,
    };
    RankedPlay {
        play: choices.plays[candidate.index],
        evaluation: searched.evaluation(context, candidate.value.equity()),
        gap_std_error: None,
    }
}
