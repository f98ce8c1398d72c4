//! What all the trials of one rollout share, and playing a batch of them on the engine's threads.

use std::ops::Range;
use std::time::Instant;

use oihan_backgammon::{Board, Player, Position};
use oihan_search::Stop;

use super::dice::RolloutDice;
use super::memo::Memo;
use super::trial::{Outcome, Table, Trial};
use super::{Rollout, RolloutSettings, Subject};
use crate::cube::context::CubeContext;
use crate::model::Value;
use crate::searcher::{Lookahead, taken};
use crate::{Engine, Error, MatchEquityTable};

/// A bear-off is solved in the place of being rolled out if a search of this depth would solve it.
const SOLVING_PLIES: u32 = 3;

pub struct Plan {
    pub(super) settings: RolloutSettings,
    deadline: Option<Instant>,
    pub(super) match_equity_table: MatchEquityTable,
    /// The player on roll at the root, in whose terms the results are.
    pub(super) player: Player,
    pub(super) root: CubeContext,
    /// Where each alternative starts.
    starts: Vec<Table>,
    /// Whether the player on roll there may double before the first roll.
    pub(super) may_double_at_once: bool,
    pub(super) dice: RolloutDice,
    pub(super) lookaheads: Memo<Lookahead>,
    pub(super) searched_values: Memo<Value>,
    pub(super) searched_plays: Memo<Board>,
}

/// Trials that have been played but not yet added to their rollout.
pub struct Batch {
    first_trial: u64,
    trials: Vec<Vec<Option<Outcome>>>,
    /// No trial was interrupted.
    pub is_whole: bool,
}

impl Batch {
    pub fn add_to(&self, rollout: &mut Rollout) {
        rollout.add(self.first_trial, &self.trials);
    }
}

impl Plan {
    /// The plan for more trials of `rollout`. They are interrupted by `stop`, or at the `deadline`.
    pub fn new(
        rollout: &Rollout,
        stop: Option<Stop>,
        deadline: Option<Instant>,
    ) -> Result<Plan, Error> {
        let settings = RolloutSettings {
            stop,
            ..rollout.settings()
        };
        Ok(Plan {
            deadline,
            match_equity_table: rollout.table.clone(),
            player: rollout.position.turn(),
            root: rollout.context(),
            starts: starts(rollout, settings.cubeful)?,
            may_double_at_once: rollout.subject != Subject::Cube,
            dice: RolloutDice::new(settings.seed),
            lookaheads: Memo::default(),
            searched_values: Memo::default(),
            searched_plays: Memo::default(),
            settings,
        })
    }

    pub fn is_interrupted(&self) -> bool {
        let is_stopped = self.settings.stop.as_ref().is_some_and(Stop::is_stopped);
        is_stopped || self.deadline.is_some_and(|end| Instant::now() >= end)
    }

    /// Plays the trials with these numbers, for the alternatives that are `playing`.
    pub fn play(
        &self,
        engine: &mut Engine,
        trials: Range<u64>,
        playing: &[bool],
    ) -> Result<Batch, Error> {
        let numbers: Vec<u64> = trials.clone().collect();
        let played = engine.share_out(&numbers, |engine, &number| {
            self.play_one(engine, number, playing)
        })?;

        // Only an unbroken run is kept, since the trials that finish first are the short games.
        let finished: Vec<_> = played.into_iter().map_while(|trial| trial).collect();
        Ok(Batch {
            first_trial: trials.start,
            is_whole: finished.len() == numbers.len(),
            trials: finished,
        })
    }

    /// The outcome of each alternative that is `playing`, or `None` if interrupted.
    fn play_one(
        &self,
        engine: &mut Engine,
        number: u64,
        playing: &[bool],
    ) -> Result<Option<Vec<Option<Outcome>>>, Error> {
        let mut outcomes = vec![None; self.starts.len()];
        for (index, start) in self.starts.iter().enumerate() {
            if playing[index] {
                outcomes[index] = Trial::new(&mut engine.searcher, self, start).play(number)?;
            }
        }

        // A stop may have cut a search short, and so changed a play.
        Ok((!self.is_interrupted()).then_some(outcomes))
    }
}

/// Where each of the rollout's alternatives starts.
fn starts(rollout: &Rollout, cubeful: bool) -> Result<Vec<Table>, Error> {
    let table_at = |position: Position| -> Result<Table, Error> {
        let context = CubeContext::new(&position, cubeful, &rollout.table)?;
        Ok(Table::new(
            position,
            context.solving(&position, SOLVING_PLIES),
        ))
    };
    let before_roll = rollout.position.with_dice(None);
    let root = table_at(before_roll)?;

    match &rollout.subject {
        Subject::Position => Ok(vec![root]),
        Subject::Plays(plays) => {
            let mut starts = vec![root; plays.len()];
            for (start, play) in starts.iter_mut().zip(plays) {
                start.advance(*rollout.position.after(play)?.board());
            }
            Ok(starts)
        }
        Subject::Cube => {
            // This refuses a double that the rules forbid.
            before_roll.with_double_offered()?;
            Ok(vec![root, table_at(taken(&before_roll))?])
        }
    }
}
