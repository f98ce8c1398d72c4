//! One game of a rollout.

use oihan_backgammon::{Board, Dice, Position};

use super::memo::Question;
use super::plan::Plan;
use crate::cube::context::{CubeContext, ROOT, TAKEN};
use crate::model::Value;
use crate::searcher::{Lookahead, Searcher, taken};
use crate::{Error, Settings};

/// Two closed boards can block each other for ever.
const MAX_TURNS: u32 = 2000;

/// How a trial came out, for the player on roll at the root.
#[derive(Clone, Copy, Default)]
pub struct Outcome {
    pub chances: [f64; 5],
    /// Normalised by the root's cube.
    pub equity: f64,
}

impl Outcome {
    fn combined(self, other: Outcome, operation: impl Fn(f64, f64) -> f64) -> Outcome {
        Outcome {
            chances: std::array::from_fn(|part| operation(self.chances[part], other.chances[part])),
            equity: operation(self.equity, other.equity),
        }
    }

    fn plus(self, other: Outcome) -> Outcome {
        self.combined(other, |own, others| own + others)
    }

    fn minus(self, other: Outcome) -> Outcome {
        self.combined(other, |own, others| own - others)
    }
}

/// A position, with both players' views of its stakes.
#[derive(Clone)]
pub struct Table {
    position: Position,
    mover: CubeContext,
    opponent: CubeContext,
}

impl Table {
    pub fn new(position: Position, mover: CubeContext) -> Table {
        Table {
            position,
            opponent: mover.other_side(),
            mover,
        }
    }

    fn board(&self) -> &Board {
        self.position.board()
    }

    fn contexts(&self) -> [&CubeContext; 2] {
        [&self.mover, &self.opponent]
    }

    /// Gives the roll to the opponent, who sees the board as `result`.
    pub fn advance(&mut self, result: Board) {
        let position = &self.position;
        self.position = Position::new(result, position.turn().other(), *position.stakes());
        std::mem::swap(&mut self.mover, &mut self.opponent);
    }
}

pub struct Trial<'a> {
    searcher: &'a mut Searcher,
    plan: &'a Plan,
    table: Table,
    turn: u32,
    /// The sum of how much better each roll was than the average.
    luck: Outcome,
}

impl<'a> Trial<'a> {
    pub fn new(searcher: &'a mut Searcher, plan: &'a Plan, start: &Table) -> Trial<'a> {
        Trial {
            searcher,
            plan,
            table: start.clone(),
            turn: 0,
            luck: Outcome::default(),
        }
    }

    /// Plays with the dice of the trial with this number. It gives `None` if interrupted.
    pub fn play(mut self, number: u64) -> Result<Option<Outcome>, Error> {
        let mut roll = self.plan.dice.of_trial(number);
        while !self.plan.is_interrupted() {
            if let Some(end) = self.take_turn(roll())? {
                return Ok(Some(self.outcome(&end).minus(self.luck)));
            }
        }
        Ok(None)
    }

    /// Doubles if that is right, and plays `dice`. If the trial ends instead, it gives the value to
    /// the player on roll.
    fn take_turn(&mut self, dice: Dice) -> Result<Option<Value>, Error> {
        if self.is_at_end() {
            return self.static_value().map(Some);
        }
        if !self.may_double() && !self.plan.settings.variance_reduction {
            return self.move_checkers(dice, None).map(|()| None);
        }

        let mut ahead = self.look_ahead()?;
        if self.may_double() {
            let mut value = self.value_for_cube(&ahead)?;
            let double_take = value.equities[TAKEN];

            if self.table.mover.doubled(double_take, 1.0) > value.equities[ROOT] {
                if double_take >= 1.0 {
                    value.equities[ROOT] = 1.0;
                    return Ok(Some(value));
                }
                self.accept_double(double_take)?;
                ahead = self.look_ahead()?;
            }
        }

        self.move_checkers(dice, Some(&ahead))?;
        Ok(None)
    }

    fn is_at_end(&self) -> bool {
        let settings = &self.plan.settings;
        let board = self.table.board();

        let is_known = settings.stop_at_database && self.table.mover.is_exact(board);
        let last_turn = settings.truncate.unwrap_or(MAX_TURNS).min(MAX_TURNS);
        board.is_over() || is_known || self.turn >= last_turn
    }

    fn may_double(&self) -> bool {
        self.table.mover.can_double() && (self.turn > 0 || self.plan.may_double_at_once)
    }

    fn static_value(&mut self) -> Result<Value, Error> {
        let context = &self.table.mover;
        let settings = Settings::plies(0);
        let mut value = self
            .searcher
            .value(context, self.table.board(), &settings)?
            .value;

        if self.may_double() {
            value.equities = context.decide(&value.equities);
        }
        Ok(value)
    }

    fn look_ahead(&mut self) -> Result<Lookahead, Error> {
        let table = &self.table;
        self.plan.lookaheads.answer(self.question(None), || {
            self.searcher.look_ahead(table.contexts(), table.board())
        })
    }

    /// The value to decide the cube by: at least that of 1-ply, which `ahead` already has.
    fn value_for_cube(&mut self, ahead: &Lookahead) -> Result<Value, Error> {
        if self.plies() <= 1 {
            return Ok(ahead.mean());
        }

        let table = &self.table;
        let settings = self.search_settings();
        self.plan.searched_values.answer(self.question(None), || {
            let searched = self
                .searcher
                .value(&table.mover, table.board(), &settings)?;
            Ok(searched.value)
        })
    }

    /// Turns the cube for a take, or twice if the doubler is so far behind as to be beavered.
    fn accept_double(&mut self, double_take: f32) -> Result<(), Error> {
        let mut position = taken(&self.table.position);
        if self.table.mover.has_beavers() && double_take < 0.0 {
            position = taken(&position);
        }

        let context = CubeContext::new(&position, true, &self.plan.match_equity_table)?;
        self.table = Table::new(position, context);
        Ok(())
    }

    fn move_checkers(&mut self, dice: Dice, ahead: Option<&Lookahead>) -> Result<(), Error> {
        let roll = Dice::ALL.partition_point(|&earlier| earlier < dice);

        // Whatever the evaluation's errors, luck has a mean of zero over the rolls, and so taking
        // it away adds no bias.
        if let Some(ahead) = ahead.filter(|_| self.plan.settings.variance_reduction) {
            let (rolled, _) = &ahead.values[roll];
            let luck = self.outcome(rolled).minus(self.outcome(&ahead.mean()));
            self.luck = self.luck.plus(luck);
        }

        let result = match ahead {
            Some(ahead) if self.plies() == 0 => ahead.results[roll],
            _ => self.search_play(dice)?,
        };
        self.table.advance(result);
        self.turn += 1;
        Ok(())
    }

    fn search_play(&mut self, dice: Dice) -> Result<Board, Error> {
        let table = &self.table;
        let settings = self.search_settings();
        self.plan
            .searched_plays
            .answer(self.question(Some(dice)), || {
                self.searcher
                    .choose(table.contexts(), table.board(), dice, &settings)
            })
    }

    /// The depth at which this turn is played.
    fn plies(&self) -> u32 {
        let settings = &self.plan.settings;
        if self.turn < settings.first_turns {
            settings.first_plies
        } else {
            settings.plies
        }
    }

    fn search_settings(&self) -> Settings {
        Settings {
            stop: self.plan.settings.stop.clone(),
            ..Settings::plies(self.plies())
        }
    }

    fn question(&self, dice: Option<Dice>) -> Question {
        Question {
            board: *self.table.board(),
            context: self.table.mover.key(),
            turn: self.turn,
            dice,
        }
    }

    /// A value of the player on roll, in the root's terms.
    fn outcome(&self, value: &Value) -> Outcome {
        let mut chances = value.probabilities;
        let equity = f64::from(value.equities[ROOT]);

        let absolute = if self.table.position.turn() == self.plan.player {
            self.table.mover.absolute(equity)
        } else {
            chances = chances.flipped();
            self.table.opponent.absolute(-equity)
        };
        Outcome {
            chances: chances.to_array().map(f64::from),
            equity: self.plan.root.normalised(absolute),
        }
    }
}
