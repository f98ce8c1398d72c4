//! A Python game as the search's two traits.

use std::ops::RangeInclusive;
use std::sync::Arc;

use oihan::search::{DiceGame, Error, Exact, Game, List, Outcome};
use pyo3::prelude::*;

use super::escape::Escape;
use super::estimate;
use super::methods::brief;
use super::node::{Move, Node, Position};
use super::rules::Rules;
use super::scale::{Ceiling, Scale};
use crate::errors::{InvalidGameError, Raise, invalid_dice};

/// Clones share their memory of the game's answers.
#[derive(Clone)]
pub struct PythonGame {
    pub rules: Arc<Rules>,
    pub scale: Arc<Scale>,
}

impl PythonGame {
    pub fn new(rules: Rules) -> PythonGame {
        let max_score = rules.methods.max_score;
        let ceiling = max_score.map_or(Ceiling::Unknown, Ceiling::Declared);

        PythonGame {
            rules: Arc::new(rules),
            scale: Arc::new(Scale::new(ceiling)),
        }
    }

    pub fn on_scale(&self, scale: Scale) -> PythonGame {
        PythonGame {
            rules: Arc::clone(&self.rules),
            scale: Arc::new(scale),
        }
    }

    /// The game's evaluation, for alpha-beta.
    pub fn evaluator(&self) -> impl Fn(&Position) -> i32 + Clone + Send + Sync + use<> {
        let rules = Arc::clone(&self.rules);
        move |position| estimate::encode(rules.estimate(position))
    }

    /// The game's evaluation, for expectiminimax.
    pub fn expectation(&self) -> impl Fn(&Position) -> f64 + Send + Sync + use<> {
        let game = self.clone();
        move |position| {
            let estimate = game.rules.estimate(position);
            if estimate.is_infinite() && game.scale.ceiling == Ceiling::Unknown {
                Escape::from(cannot_average(position, estimate)).leave();
            }
            game.scale.expected_score(estimate)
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

        let rolls = self.rules.rolls(position);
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

    fn list_moves(&self, position: &Node, roll: u32, moves: &mut impl Extend<Move>) {
        let list = self.rules.move_list(position, roll);

        // Only positions that alpha-beta or the solver may order are worth the hashing.
        let is_ordered = position.identity.get().is_some() && !self.rules.has_dice();
        let ids = is_ordered.then(|| self.rules.move_ids(position, list));

        moves.extend((0..list.edges.len()).map(|index| Move {
            roll,
            index: index as u32,
            id: ids.map_or(index as u16, |ids| ids[index]),
        }));
    }

    /// The final score of a position, for the searches that average. It need not be whole.
    pub fn expected_ending(&self, position: &Node) -> Option<f64> {
        let is_stuck = || !self.rules.has_dice() && self.rules.is_stuck(position);
        let outcome = self.rules.outcome(position);
        let outcome = outcome.or_else(|| is_stuck().then_some(0.0))?;
        Some(self.scale.ending(outcome))
    }
}

impl Game for PythonGame {
    type Position = Position;
    type Move = Move;

    fn moves(&self, position: &Position, moves: &mut Vec<Move>) {
        self.list_moves(position, 0, moves);
    }

    fn play(&self, position: &Position, mv: Move) -> Position {
        self.rules.play(position, mv)
    }

    fn outcome(&self, position: &Position) -> Option<Outcome> {
        Game::final_score(self, position).map(Outcome::from_score)
    }

    fn key(&self, position: &Position) -> u64 {
        self.rules.key(position)
    }

    fn player(&self, position: &Position) -> Option<usize> {
        self.rules.player(position)
    }

    fn final_score(&self, position: &Position) -> Option<i32> {
        Some(self.scale.score(self.rules.outcome(position)?))
    }

    fn max_score(&self) -> i32 {
        self.scale.max_score()
    }

    fn repetitions_to_draw(&self) -> Option<u32> {
        self.rules.methods.repetitions_to_draw
    }

    fn plies_to_limit(&self, position: &Position) -> Option<u32> {
        self.rules.plies_to_limit(position)
    }

    fn reversible_plies(&self, position: &Position) -> usize {
        let plies = self.rules.reversible_plies(position);
        plies.map_or(usize::MAX, |plies| plies as usize)
    }

    fn bounds(&self, position: &Position) -> Option<RangeInclusive<i32>> {
        let bounds = self.rules.knowledge(position).bounds?;
        Some(self.scale.bound(bounds.least)..=self.scale.bound(bounds.most))
    }

    fn exact(&self, position: &Position) -> Option<Exact> {
        let known = self.rules.knowledge(position).exact?;
        let mut exact = Exact::new(self.scale.score(known.value));
        exact.plies = known.plies;
        Some(exact)
    }

    fn may_be_stuck(&self, position: &Position) -> bool {
        self.rules.is_stuck(position)
    }

    fn promise(&self, position: &Position, mv: Move) -> i32 {
        self.rules.promise(position, mv)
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
        let weights = self.rules.rolls(position).iter().map(|roll| roll.weight);
        rolls.extend((0..).zip(weights));
    }

    fn moves(&self, position: &Position, roll: u32, moves: &mut List<Move>) {
        self.list_moves(position, roll, moves);
        if moves.is_empty() {
            Escape::from(blocked(&self.rules, position, roll)).leave();
        }
    }

    fn play(&self, position: &Position, mv: Move) -> Position {
        self.rules.play(position, mv)
    }

    fn outcome(&self, position: &Position) -> Option<Outcome> {
        DiceGame::final_score(self, position).map(Outcome::from_score)
    }

    fn key(&self, position: &Position) -> u64 {
        self.rules.key(position)
    }

    fn player(&self, position: &Position) -> Option<usize> {
        self.rules.player(position)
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

    fn exact(&self, position: &Position) -> Option<f64> {
        self.expected_ending(position).or_else(|| {
            let known = self.rules.knowledge(position).exact?;
            Some(self.scale.expected_score(known.value))
        })
    }
}

#[cold]
fn blocked(rules: &Rules, position: &Node, roll: u32) -> PyErr {
    let roll = rules.roll(position, roll);

    Python::attach(|py| {
        let state = brief(position.state.bind(py));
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
    let state = Python::attach(|py| brief(position.state.bind(py)));
    InvalidGameError::new_err(format!(
        "the game's evaluate gave {estimate} for the state {state}, which cannot be averaged \
         with outcomes; give a finite number, or a max_score for it to stand for"
    ))
}
