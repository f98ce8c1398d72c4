//! One game of a rollout.

use oihan_backgammon::{Board, Dice, Player, Position};
use oihan_search::Stop;
use oihan_search::expectiminimax::Model;

use super::RolloutSettings;
use super::dice::TrialDice;
use crate::cube::ladder::{Ladder, TAKEN};
use crate::model::Value;
use crate::thinker::Thinker;
use crate::{Error, Settings};

/// Two closed boards can block each other for ever.
const MAX_TURNS: u32 = 2000;

/// Where one of the alternatives starts.
pub struct Arm {
    pub start: Position,
    /// Whether the player on roll there may double before the first roll.
    pub may_double: bool,
}

/// The five probabilities and the normalised equity, for the player on roll at the root.
pub type Outcome = [f64; 6];

pub struct Trial<'a> {
    pub thinker: &'a mut Thinker,
    pub settings: &'a RolloutSettings,
    pub root: &'a Ladder,
    pub player: Player,
    pub number: u64,
}

/// The position of a trial, with the ladders of the player on roll and the opponent.
struct Table {
    position: Position,
    ladders: [Ladder; 2],
}

/// The best 0-ply play of each roll, with its value and weight.
struct Lookahead {
    boards: [Board; 21],
    values: [(Value, f64); 21],
}

impl Trial<'_> {
    fn table(&self, position: Position) -> Result<Table, Error> {
        let ladder = self.thinker.ladder(
            &Position::new(Board::START, position.turn(), *position.stakes()),
            self.settings.cubeful,
        )?;
        Ok(Table {
            position,
            ladders: [ladder.clone(), ladder.other_side()],
        })
    }

    fn look_ahead(&mut self, table: &Table) -> Lookahead {
        let (mut ahead, mut roll) = (
            Lookahead {
                boards: [Board::START; 21],
                values: [(Value::default(), 0.0); 21],
            },
            0,
        );
        self.thinker.searcher.best_choices(
            table.ladders.each_ref(),
            table.position.board(),
            |dice, board, value| {
                (ahead.boards[roll], ahead.values[roll]) = (*board, (value, dice.ways().into()));
                roll += 1;
            },
        );
        ahead
    }

    /// A value of the player on roll at `table`, in the root's terms.
    fn outcome(&self, table: &Table, value: &Value) -> Outcome {
        let (chances, absolute) = match f64::from(value.equities[0]) {
            equity if table.position.turn() == self.player => {
                (value.probabilities, table.ladders[0].absolute(equity))
            }
            equity => (
                value.probabilities.flipped(),
                table.ladders[1].absolute(-equity),
            ),
        };
        let [a, b, c, d, e] = chances.to_array().map(f64::from);
        [a, b, c, d, e, self.root.normalised(absolute)]
    }

    fn search_settings(&self) -> Settings {
        Settings {
            stop: self.settings.stop.clone(),
            ..Settings::plies(self.settings.plies)
        }
    }

    fn is_stopped(&self) -> bool {
        self.settings.stop.as_ref().is_some_and(Stop::is_stopped)
    }

    /// The board after the roll, played as the settings ask.
    fn play_roll(
        &mut self,
        table: &Table,
        dice: Dice,
        known: Option<Board>,
    ) -> Result<Board, Error> {
        let (board, settings) = (table.position.board(), self.search_settings());
        match known {
            _ if settings.plies > 0 => Ok(self
                .thinker
                .choose(&table.ladders[0], board, dice, &settings)?
                .1),
            Some(best) => Ok(best),
            None => Ok(self.thinker.searcher.best_choice(
                table.ladders.each_ref(),
                board,
                &dice,
                |best, _| *best,
            )),
        }
    }

    /// Plays the trial from one start, or returns `None` if the rollout was stopped.
    pub fn play(&mut self, arm: &Arm) -> Result<Option<Outcome>, Error> {
        let (mut table, mut dice) = (
            self.table(arm.start)?,
            TrialDice::new(self.settings.seed, self.number),
        );
        let (mut luck, mut turn) = ([0.0; 6], 0);
        let end = loop {
            if self.is_stopped() {
                return Ok(None);
            }
            let (ladder, board) = (&table.ladders[0], *table.position.board());
            let may_double = ladder.can_double() && (turn > 0 || arm.may_double);
            let known = self.settings.stop_at_database
                && self.thinker.searcher.model().is_exact(ladder, &board);
            if board.is_over()
                || known
                || turn >= self.settings.truncate.unwrap_or(MAX_TURNS).min(MAX_TURNS)
            {
                let (value, _) = self.thinker.value(ladder, &board, &Settings::plies(0))?;
                break if may_double {
                    Value {
                        equities: ladder.decide(&value.equities),
                        ..value
                    }
                } else {
                    value
                };
            }

            let mut ahead =
                (may_double || self.settings.variance_reduction).then(|| self.look_ahead(&table));
            if let Some(shallow) = ahead.as_ref().filter(|_| may_double) {
                let mut value = Value::mean(&shallow.values);
                if self.settings.plies > 1 {
                    value = self
                        .thinker
                        .value(ladder, &board, &self.search_settings())?
                        .0;
                }
                let (no_double, taken) = (value.equities[0], value.equities[TAKEN]);
                if ladder.doubled(taken, 1.0) > no_double {
                    if taken >= 1.0 {
                        value.equities[0] = 1.0;
                        break value;
                    }
                    let (stakes, taker) = (table.position.stakes(), table.position.turn().other());
                    let stakes = if ladder.beavers && taken < 0.0 {
                        stakes.doubled(taker)
                    } else {
                        *stakes
                    }
                    .doubled(taker);
                    table = self.table(table.position.with_stakes(stakes))?;
                    ahead = Some(self.look_ahead(&table));
                }
            }

            let roll = dice.roll();
            let index = Dice::ALL.partition_point(|&earlier| earlier < roll);
            if let Some(ahead) = ahead.as_ref().filter(|_| self.settings.variance_reduction) {
                // Whatever the evaluation's errors, this has a mean of zero over the rolls, and so adds no bias.
                let (got, expected) = (
                    self.outcome(&table, &ahead.values[index].0),
                    self.outcome(&table, &Value::mean(&ahead.values)),
                );
                luck = std::array::from_fn(|part| luck[part] + (got[part] - expected[part]));
            }
            let next = self.play_roll(&table, roll, ahead.map(|ahead| ahead.boards[index]))?;
            table.position = Position::new(
                next,
                table.position.turn().other(),
                *table.position.stakes(),
            );
            table.ladders.reverse();
            turn += 1;
        };
        let outcome = self.outcome(&table, &end);
        Ok((!self.is_stopped()).then(|| std::array::from_fn(|part| outcome[part] - luck[part])))
    }
}
