//! Random play to the end of the game.

use super::descent::Spot;
use super::worker::Worker;
use crate::Error;
use crate::dice::draw_roll;
use crate::rules::{Known, Rules};

/// Plies between looks at the clock and the stop handle, for games that are slow or long.
const CHECK_EVERY: usize = 32;

impl<R: Rules, E> Worker<'_, R, E> {
    /// The final score that random play gives the side to move at `spot`, where the game is not
    /// over.
    #[inline(always)]
    pub fn playout(&mut self, mut spot: Spot<R>) -> Result<f64, Error> {
        const DRAW: f64 = 0.0;
        let rules = self.shared.rules;
        let rng = &mut self.memory.rng;
        spot.is_roots_turn = true;

        for ply in 1..=self.shared.options.playout_plies {
            if spot.awaits_roll() {
                rules.rolls(&spot.position, &mut self.rolls)?;
                spot.roll = Some(draw_roll(&self.rolls, rng));
            }

            let moves = rules.sensible_moves(&spot.position, spot.roll, &mut self.buffer);
            if moves.is_empty() {
                return Ok(spot.for_root(rules.stuck(&spot.position)?.into()));
            }
            spot.play(rules, moves[rng.u32(..moves.len() as u32) as usize]);

            if let Some(score) = rules.ending(&spot.position) {
                return Ok(spot.for_root(score.into()));
            }
            match rules.known(&spot.position) {
                Known::Exact(exact) => return Ok(spot.for_root(exact.value.into())),
                Known::Expected(value) => return Ok(spot.for_root(value)),
                Known::Within(_) => {}
            }

            if ply % CHECK_EVERY == 0 && self.shared.budget.is_interrupted() {
                break;
            }
        }
        Ok(DRAW)
    }
}
