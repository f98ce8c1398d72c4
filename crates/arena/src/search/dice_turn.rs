//! A game with dice, in progress.

use std::sync::Arc;

use oihan_search::{Clock, Limits, List};
use rand::distr::Distribution;
use rand::distr::weighted::WeightedIndex;
use rand_xoshiro::SplitMix64;

use super::DiceRules;
use super::conditions::verdict_of;
use crate::turns::InProgress;
use crate::{Fault, Verdict};

/// Writes a roll and the move that was made with it.
pub type WriteTurn<P, R, M> = Arc<dyn Fn(&P, R, M) -> String + Send + Sync>;

/// The part of a game that its players may not see or change.
#[derive(Clone)]
pub struct Table<G: DiceRules> {
    pub game: Arc<G>,
    pub write_turn: Option<WriteTurn<G::Position, G::Roll, G::Move>>,
    /// Each seat has its own dice, so that its rolls stay the same in the pair's other game even
    /// if the other seat has more turns there.
    pub dice: [SplitMix64; 2],
    pub seat: usize,
}

/// A roll that has been made.
struct Thrown<G: DiceRules> {
    roll: G::Roll,
    /// Its place among the possible rolls.
    index: usize,
    moves: Vec<G::Move>,
}

impl<G: DiceRules> Table<G> {
    /// Rolls for the side to move, or says why the game cannot go on.
    fn throw(&mut self, position: &G::Position) -> Result<Thrown<G>, Verdict> {
        let game = &self.game;
        if let Some(outcome) = game.outcome(position) {
            let score = game.final_score(position).unwrap_or(outcome.score());
            return Err(verdict_of(self.seat, score));
        }

        // A forfeit is what shows in every report.
        let broken = |why: &str| {
            let fault = Fault::new(format!("the game is broken: {why}"));
            Verdict::forfeited(self.seat, &fault)
        };

        let mut rolls = List::new();
        game.rolls(position, &mut rolls);
        let Ok(weights) = WeightedIndex::new(rolls.iter().map(|&(_, weight)| weight)) else {
            return Err(broken(
                "rolls gave no roll, or a weight that is not positive",
            ));
        };
        let index = weights.sample(&mut self.dice[self.seat]);
        let (roll, _) = rolls[index];

        let mut moves = List::new();
        game.moves(position, roll, &mut moves);
        if moves.is_empty() {
            return Err(broken("a roll has no move"));
        }

        Ok(Thrown {
            roll,
            index,
            moves: moves.into_vec(),
        })
    }
}

/// What a player of a [`DiceReferee`](super::DiceReferee)'s game sees on its turn.
#[derive(Clone)]
#[non_exhaustive]
pub struct DiceTurn<G: DiceRules> {
    /// The position before the roll.
    pub position: G::Position,
    /// The roll.
    pub roll: G::Roll,
    /// Its legal moves, of which there is at least one.
    pub moves: Vec<G::Move>,
    /// The time control, as limits for this move.
    pub limits: Limits,
    /// Each seat's clock, if the game has them.
    pub clocks: Option<[Clock; 2]>,
    roll_index: usize,
    turns: Vec<String>,
    verdict: Option<Verdict>,
    table: Table<G>,
}

impl<G: DiceRules> DiceTurn<G> {
    /// The first turn, or the verdict if there can be none.
    pub(super) fn first(mut table: Table<G>, position: G::Position) -> Result<Self, Verdict> {
        let thrown = table.throw(&position)?;

        Ok(DiceTurn {
            position,
            roll: thrown.roll,
            moves: thrown.moves,
            limits: Limits::new(),
            clocks: None,
            roll_index: thrown.index,
            turns: Vec::new(),
            verdict: None,
            table,
        })
    }

    pub(super) fn transcript(&self) -> String {
        self.turns.join(", ")
    }

    fn words_for(&self, index: usize) -> String {
        match &self.table.write_turn {
            Some(write) => write(&self.position, self.roll, self.moves[index]),
            None => format!("#{} #{index}", self.roll_index),
        }
    }
}

impl<G: DiceRules> InProgress for DiceTurn<G> {
    type Move = G::Move;

    fn verdict(&self) -> Option<Verdict> {
        self.verdict.clone()
    }

    fn seat_to_move(&self) -> usize {
        self.table.seat
    }

    fn legal_moves(&self) -> Vec<G::Move> {
        self.moves.clone()
    }

    fn limits(&self) -> &Limits {
        &self.limits
    }

    fn allow(&mut self, limits: Limits, clocks: Option<[Clock; 2]>) {
        self.limits = limits;
        self.clocks = clocks;
    }

    fn play(&mut self, mv: G::Move) -> Result<(), Fault> {
        let Some(index) = self.moves.iter().position(|&legal| legal == mv) else {
            return Err(Fault::new("illegal move"));
        };
        self.turns.push(self.words_for(index));

        let game = &self.table.game;
        let mover = game.player(&self.position);
        self.position = game.play(&self.position, mv);

        let is_extra_turn = mover.is_some() && mover == game.player(&self.position);
        if !is_extra_turn {
            self.table.seat = 1 - self.table.seat;
        }

        match self.table.throw(&self.position) {
            Ok(thrown) => {
                self.roll = thrown.roll;
                self.roll_index = thrown.index;
                self.moves = thrown.moves;
            }
            Err(verdict) => self.verdict = Some(verdict),
        }
        Ok(())
    }
}
