//! The two players of a game, as its referee meets them.

use std::time::{Duration, Instant};

use oihan_search::{Error, Stop};

use crate::player::caught;
use crate::{Fault, Game, Player, Verdict};

/// One player at the table, with what it has used so far.
pub(crate) struct Seat<G: Game> {
    /// A player that could not get ready forfeits when it is first asked.
    pub player: Result<Box<dyn Player<G>>, Fault>,
    pub decisions: u64,
    pub time: Duration,
}

impl<G: Game> Seat<G> {
    pub fn new(player: Result<Box<dyn Player<G>>, Fault>) -> Self {
        Seat {
            player,
            decisions: 0,
            time: Duration::ZERO,
        }
    }

    /// Puts a question to the player, and counts it and its time.
    pub fn ask<T>(
        &mut self,
        question: impl FnOnce(&mut dyn Player<G>) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let player = self.player.as_mut().map_err(|fault| fault.clone())?;

        let started = Instant::now();
        let answer = caught(|| question(player.as_mut()))?;

        self.decisions += 1;
        self.time += started.elapsed();
        Ok(answer)
    }
}

/// The two players of a game, in seats 0 and 1. It times them and turns their panics into faults.
pub struct Seats<'a, G: Game> {
    pub(crate) seats: [Seat<G>; 2],
    pub(crate) stop: &'a Stop,
    pub(crate) failure: Option<Error>,
}

impl<G: Game> Seats<'_, G> {
    /// Asks the player in `seat` to act, and says how long it took.
    pub fn ask(&mut self, seat: usize, view: &G::View) -> Result<(G::Action, Duration), Fault> {
        if self.stop.is_stopped() {
            return Err(Fault::stopped());
        }

        let seat = &mut self.seats[seat];
        let time_before = seat.time;
        let action = seat.ask(|player| player.act(view, self.stop))?;
        Ok((action, seat.time - time_before))
    }

    /// Ends the whole run with an error of the game's own code. The verdict is not recorded.
    pub fn abandon(&mut self, error: Error) -> Verdict {
        Verdict::finished(None, self.failure.insert(error))
    }

    /// The [`Player::last_score`] of the player in `seat`.
    pub fn last_score(&self, seat: usize) -> Option<i32> {
        self.seats[seat].player.as_ref().ok()?.last_score()
    }
}
