//! A Python game as the search's two traits.

use std::ops::RangeInclusive;
use std::sync::Arc;

use oihan::learn::Model;
use oihan::search::any::State;
use oihan::search::{
    DiceGame, Error, Exact, FeatureSet, Game, List, MAX_SCORE, NoDice, Numbering, Outcome, WithDice,
};
use pyo3::prelude::*;

use super::estimate::Units;
use super::failure::Failure;
use super::methods::brief;
use super::node::{Move, NOISY, Node, Position, Roll};
use super::rules::{Rules, Storing};
use super::scale::{Ceiling, Scale};
use crate::errors::{InvalidGameError, OrRaise, Raise, invalid_dice};

const DRAW: f64 = 0.0;

/// What the most promising move of a state adds to alpha-beta's statistics.
const GREATEST_PROMISE: f32 = 20_000.0;

/// Clones share their memory of the game's answers, and their failure.
#[derive(Clone)]
pub struct PythonGame {
    pub rules: Arc<Rules>,
    pub scale: Arc<Scale>,
    pub failure: Failure,
    /// It takes the place of the game's `evaluate`.
    pub model: Option<Model>,
    /// The solver has only the game's word for the order of moves. Alpha-beta has its statistics.
    pub is_for_solver: bool,
}

impl PythonGame {
    pub fn new(rules: Rules) -> PythonGame {
        let max_score = rules.methods.max_score;
        let ceiling = max_score.map_or(Ceiling::Unknown, Ceiling::Declared);

        PythonGame::on_scale(Arc::new(rules), Arc::new(Scale::new(ceiling)))
    }

    /// A game that has not failed.
    pub fn on_scale(rules: Arc<Rules>, scale: Arc<Scale>) -> PythonGame {
        PythonGame {
            model: rules.methods.model.clone().map(|model| model.0),
            rules,
            scale,
            failure: Failure::default(),
            is_for_solver: false,
        }
    }

    /// Whether it has raised an exception, or outgrown its scale.
    #[inline]
    pub fn has_failed(&self) -> bool {
        self.failure.is_set() || self.scale.successor().is_some()
    }

    /// The answer to `question`, unless the game fails or has failed. Nothing is asked of it then.
    #[inline]
    pub fn ask<T>(&self, question: impl FnOnce(&Rules) -> PyResult<T>) -> Option<T> {
        if self.has_failed() {
            return None;
        }
        let answer = question(&self.rules);
        answer.map_err(|error| self.failure.record(error)).ok()
    }

    pub fn state(&self, position: Position) -> State {
        match self.rules.has_dice() {
            true => State::new::<_, WithDice>(self.clone(), position),
            false => State::new::<_, NoDice>(self.clone(), position),
        }
    }

    /// Refuses to go on if scores are kept or sent, and would mean something else there.
    pub fn check_scores_last(&self) -> PyResult<()> {
        let methods = &self.rules.methods;
        if (methods.digest.is_some() || methods.numbering.is_some()) && self.scale.is_rounding() {
            return Err(InvalidGameError::new_err(format!(
                "a file, an executor or a numbering needs outcomes that are whole numbers up to {MAX_SCORE}"
            )));
        }
        Ok(())
    }

    pub fn has_evaluation(&self) -> bool {
        self.model.is_some() || self.rules.methods.evaluate.is_some()
    }

    /// What the model or else the game's `evaluate` says.
    pub fn estimate(&self, position: &Node) -> PyResult<f64> {
        let Some(model) = &self.model else {
            return self.rules.estimate(position);
        };
        let mut described = Ok(());
        let value = model.value_of(|features| described = self.rules.features(position, features));
        described.map(|()| value)
    }

    /// Refuses a model that was learnt for another game, as far as one position can tell.
    pub fn check_model(&self, position: &Node) -> PyResult<()> {
        let Some(model) = &self.model else {
            return Ok(());
        };
        model
            .check_game(&self.rules.methods.model_name)
            .or_raise()?;

        let mut features = FeatureSet::default();
        if self.rules.outcome(position)?.is_none() {
            self.rules.features(position, &mut features)?;
        }
        model.check_features(&features).or_raise()
    }

    /// How its evaluations, and what is added to them, become integers.
    pub fn units(&self) -> Units {
        let methods = &self.rules.methods;
        let margin = match self.is_for_solver {
            true => methods.hints.difficulty.as_ref().map(|_| 1.0),
            false => methods.pruning.and_then(|pruning| pruning.futility),
        };
        margin.map_or(Units::LeadingBits, Units::Linear)
    }

    /// The game's evaluation, for the solver.
    pub fn ordering(&self) -> impl Fn(&Position) -> i32 + Clone + Send + Sync + use<> {
        // The solver adds it to a promise, which leading bits do not allow.
        let has_promise = self.rules.methods.hints.promise.is_some();
        let is_used = !has_promise || matches!(self.units(), Units::Linear(_));
        let evaluate = self.evaluator();
        move |position| if is_used { evaluate(position) } else { 0 }
    }

    /// The game's evaluation, for alpha-beta.
    pub fn evaluator(&self) -> impl Fn(&Position) -> i32 + Clone + Send + Sync + use<> {
        let game = self.clone();
        move |position| {
            let estimate = game.ask(|_| game.estimate(position));
            estimate.map_or(0, |estimate| game.units().encode(estimate))
        }
    }

    /// The game's evaluation, for expectiminimax.
    pub fn expectation(&self) -> impl Fn(&Position) -> f64 + Send + Sync + use<> {
        let game = self.clone();
        move |position| {
            let expected = game.ask(|_| {
                let estimate = game.estimate(position)?;
                if estimate.is_infinite() && game.scale.ceiling == Ceiling::Unknown {
                    return Err(cannot_average(position, estimate));
                }
                Ok(game.scale.expected_score(estimate))
            });
            expected.unwrap_or(0.0)
        }
    }

    /// The index of the roll that the caller named, or else of the only one there is.
    pub fn find_roll(
        &self,
        position: &Node,
        roll: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Option<u32>> {
        if self.expected_ending(position).is_some() {
            return Err(Error::GameOver.raise());
        }

        let rolls = self.rules.rolls(position)?;
        let Some(roll) = roll else {
            return Ok((rolls.len() <= 1).then_some(0));
        };

        for (index, possible) in (0..).zip(rolls) {
            if roll.eq(&possible.object)? {
                return Ok(Some(index));
            }
        }
        let why = format!("{} is not among the game's rolls", brief(roll));
        Err(invalid_dice(why))
    }

    fn list_moves(
        &self,
        position: &Node,
        roll: u32,
        moves: &mut impl Extend<Move>,
    ) -> PyResult<()> {
        let list = self.rules.move_list(position, roll)?;

        // Only positions that alpha-beta or the solver may order are worth the hashing.
        let is_ordered = position.identity.get().is_some() && !self.rules.has_dice();
        let ids = is_ordered.then(|| self.rules.move_ids(list)).transpose()?;

        moves.extend((0..list.edges.len()).map(|index| Move {
            roll,
            index: index as u32,
            id: ids.map_or(index as u16, |ids| ids[index]),
        }));
        Ok(())
    }

    /// Appends the moves at these `places` among all.
    fn list_some(&self, position: &Node, places: &[u32], moves: &mut Vec<Move>) -> PyResult<()> {
        let ids = self.rules.move_ids(self.rules.move_list(position, 0)?)?;
        moves.extend(places.iter().map(|&index| Move {
            roll: 0,
            index,
            id: ids[index as usize],
        }));
        Ok(())
    }

    /// The final score of a position, for the searches that average. It need not be whole.
    pub fn expected_ending(&self, position: &Node) -> Option<f64> {
        let is_stuck =
            || !self.rules.has_dice() && self.ask(|rules| rules.is_stuck(position)).unwrap_or(true);
        let outcome = self.raw_outcome(position);
        let outcome = outcome.or_else(|| is_stuck().then_some(DRAW))?;
        Some(self.scale.ending(outcome))
    }

    /// The outcome in the game's own units.
    #[inline]
    pub fn raw_outcome(&self, position: &Node) -> Option<f64> {
        let outcome = self.ask(|rules| rules.outcome(position));
        outcome.unwrap_or(Some(DRAW))
    }
}

/// Once it has failed, every position is a draw with no move.
impl Game for PythonGame {
    type Position = Position;
    type Move = Move;

    fn moves(&self, position: &Position, moves: &mut Vec<Move>) {
        self.ask(|_| self.list_moves(position, 0, moves));
    }

    fn play(&self, position: &Position, mv: Move) -> Position {
        let child = self.ask(|rules| rules.play(position, mv));
        child.unwrap_or_else(|| Arc::clone(position))
    }

    fn outcome(&self, position: &Position) -> Option<Outcome> {
        Game::final_score(self, position).map(Outcome::from_score)
    }

    fn key(&self, position: &Position) -> u64 {
        self.ask(|rules| rules.key(position)).unwrap_or(0)
    }

    fn player(&self, position: &Position) -> Option<usize> {
        self.ask(|rules| rules.player(position))?
    }

    fn final_score(&self, position: &Position) -> Option<i32> {
        Some(self.scale.score(self.raw_outcome(position)?))
    }

    fn max_score(&self) -> i32 {
        self.scale.max_score()
    }

    fn repetitions_to_draw(&self) -> Option<u32> {
        self.rules.methods.repetitions_to_draw
    }

    fn plies_to_limit(&self, position: &Position) -> Option<u32> {
        self.ask(|rules| rules.plies_to_limit(position))?
    }

    fn failure(&self) -> Option<Error> {
        let is_outgrown = self.scale.successor().is_some();
        self.failure
            .get()
            .or(is_outgrown.then_some(Error::Interrupted))
    }

    fn reversible_plies(&self, position: &Position) -> usize {
        let plies = self.ask(|rules| rules.reversible_plies(position)).flatten();
        plies.map_or(usize::MAX, |plies| plies as usize)
    }

    fn bounds(&self, position: &Position) -> Option<RangeInclusive<i32>> {
        let bounds = self.ask(|rules| rules.knowledge(position))?.bounds?;
        Some(self.scale.bound(bounds.least)..=self.scale.bound(bounds.most))
    }

    fn exact(&self, position: &Position) -> Option<Exact> {
        let known = self.ask(|rules| rules.knowledge(position))?.exact?;
        let mut exact = Exact::new(self.scale.score(known.value));
        exact.plies = known.plies;
        Some(exact)
    }

    fn may_be_stuck(&self, position: &Position) -> bool {
        self.ask(|rules| rules.is_stuck(position)).unwrap_or(true)
    }

    fn has_costly_rules(&self) -> bool {
        true
    }

    fn promise(&self, position: &Position, mv: Move) -> i32 {
        match self.ask(|rules| rules.promise(position, mv)).flatten() {
            Some(promise) if self.is_for_solver => self.units().encode(promise.value),
            Some(promise) => (GREATEST_PROMISE * promise.standing) as i32,
            None => 0,
        }
    }

    fn noisy_moves(&self, position: &Position, moves: &mut Vec<Move>) {
        if self.rules.methods.hints.noisy_moves.is_none() {
            return;
        }
        // Moves of the whole list can be compared with any others, as lines and checks need.
        let is_listed = position.moves.get().is_some() || self.rules.storing == Storing::Nothing;
        self.ask(|rules| match is_listed {
            true => self.list_some(position, rules.noisy_places(position)?, moves),
            false => self.list_moves(position, NOISY, moves),
        });
    }

    fn quiet_moves(&self, position: &Position, noisy: &[Move], moves: &mut Vec<Move>) {
        Game::moves(self, position, moves);
        if !noisy.is_empty() {
            let places = self
                .ask(|rules| rules.noisy_places(position))
                .unwrap_or_default();
            moves.retain(|mv| !places.contains(&mv.index));
        }
    }

    fn gain(&self, position: &Position, mv: Move) -> i32 {
        let gain = self.ask(|rules| rules.gain(position, mv));
        gain.map_or(0, |gain| self.units().encode(gain))
    }

    fn is_threatened(&self, position: &Position) -> bool {
        self.ask(|rules| rules.is_threatened(position))
            .unwrap_or(false)
    }

    fn pass(&self, position: &Position) -> Option<Position> {
        self.ask(|rules| rules.pass(position))?
    }

    fn move_class(&self, position: &Position, mv: Move) -> usize {
        let class = self.ask(|rules| rules.move_class(position, mv)).flatten();
        class.unwrap_or(mv.id.into())
    }

    fn sensible_moves(&self, position: &Position, moves: &mut Vec<Move>) {
        let Some(method) = &self.rules.methods.hints.sensible_moves else {
            return Game::moves(self, position, moves);
        };
        self.ask(|rules| self.list_some(position, rules.sensible_places(position, method)?, moves));
    }

    /// A rounded score is no target that the game could answer.
    fn cutoff(&self, position: &Position, target: i32) -> Option<i32> {
        if self.scale.is_rounding() {
            return None;
        }
        let bound = self.ask(|rules| rules.cutoff(position, target))??;
        Some(self.scale.score(bound))
    }

    fn plies_left(&self, position: &Position) -> Option<u32> {
        self.ask(|rules| rules.plies_left(position))?
    }

    fn difficulty(&self, position: &Position) -> i32 {
        let difficulty = self.ask(|rules| rules.difficulty(position));
        difficulty.map_or(0, |difficulty| self.units().encode(difficulty))
    }

    fn numbering(&self) -> Option<&dyn Numbering<Position>> {
        self.rules.methods.numbering.as_ref().map(|_| self as _)
    }

    fn move_id(&self, mv: Move) -> u16 {
        mv.id
    }
}

/// A roll is an index into the position's rolls. A game without dice has one roll everywhere.
impl DiceGame for PythonGame {
    type Position = Position;
    type Roll = u32;
    type Move = Move;

    fn rolls(&self, position: &Position, rolls: &mut List<(u32, f64)>) {
        if self.expected_ending(position).is_some() {
            return;
        }
        if !self.rules.has_dice() {
            return rolls.push((0, 1.0));
        }
        let listed = self.ask(|rules| rules.rolls(position)).unwrap_or_default();
        let weights = listed.iter().map(|roll| roll.weight);
        rolls.extend((0..).zip(weights));
    }

    fn moves(&self, position: &Position, roll: u32, moves: &mut List<Move>) {
        self.ask(|rules| {
            self.list_moves(position, roll, moves)?;
            if moves.is_empty() {
                return Err(blocked(position, rules.roll(position, roll)?));
            }
            Ok(())
        });
    }

    fn play(&self, position: &Position, mv: Move) -> Position {
        Game::play(self, position, mv)
    }

    fn outcome(&self, position: &Position) -> Option<Outcome> {
        DiceGame::final_score(self, position).map(Outcome::from_score)
    }

    fn key(&self, position: &Position) -> u64 {
        Game::key(self, position)
    }

    fn player(&self, position: &Position) -> Option<usize> {
        Game::player(self, position)
    }

    /// An ending that is not a whole score is left to [`DiceGame::exact`], which needs no rounding.
    /// It has no rolls.
    fn final_score(&self, position: &Position) -> Option<i32> {
        let score = self.expected_ending(position)?;
        (score.fract() == 0.0).then_some(score as i32)
    }

    fn max_score(&self) -> i32 {
        self.scale.max_score()
    }

    fn numbering(&self) -> Option<&dyn Numbering<Position>> {
        Game::numbering(self)
    }

    fn failure(&self) -> Option<Error> {
        Game::failure(self)
    }

    fn exact(&self, position: &Position) -> Option<f64> {
        self.expected_ending(position).or_else(|| {
            let known = self.ask(|rules| rules.knowledge(position))?.exact?;
            Some(self.scale.expected_score(known.value))
        })
    }
}

#[cold]
fn blocked(position: &Node, roll: Option<&Roll>) -> PyErr {
    let state = position.state.brief();
    Python::attach(|py| {
        let after = roll.map(|roll| format!(" and the roll {}", brief(roll.object.bind(py))));
        InvalidGameError::new_err(format!(
            "the game's moves gave nothing for the state {state}{}; \
             a blocked player needs a move that passes, such as None",
            after.unwrap_or_default()
        ))
    })
}

#[cold]
fn cannot_average(position: &Node, estimate: f64) -> PyErr {
    let state = position.state.brief();
    InvalidGameError::new_err(format!(
        "the game's evaluate gave {estimate} for the state {state}, which cannot be averaged \
         with outcomes; give a finite number, or a max_score for it to stand for"
    ))
}
