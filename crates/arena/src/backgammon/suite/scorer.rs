//! Putting a suite's questions to one player, and pricing its answers.

use oihan_backgammon::{Game, Position};
use oihan_search::Stop;

use super::rows::{Answer, CubeEquities, ListedPlay, Row};
use crate::Fault;
use crate::backgammon::{Action, Backgammon};
use crate::seats::Seat;

pub struct Scorer<'a> {
    pub seat: Seat<Backgammon>,
    pub stop: &'a Stop,
    /// The answers so far that were legal plays, but not among those listed.
    pub unlisted: usize,
}

/// The position after `action`, which must be legal.
fn after(position: &Position, action: &Action) -> Result<Position, Fault> {
    let mut game = Game::from(*position);
    game.act(action).map_err(Fault::new)?;
    Ok(*game.position())
}

impl Scorer<'_> {
    /// The equity that the player gives up, or is wrong by, in this row.
    pub fn cost(&mut self, row: &Row) -> Result<f64, Fault> {
        let position = &row.position;
        match &row.answer {
            Answer::Plays {
                listed,
                is_complete,
            } => self.cost_of_play(position, listed, *is_complete),
            Answer::Cube(equities) => self.cost_of_cube(position, equities),
            Answer::Equity(truth) => {
                let estimate = self.seat.ask(|player| player.equity(position, self.stop))?;
                Ok((estimate - truth).abs())
            }
        }
    }

    fn cost_of_play(
        &mut self,
        position: &Position,
        listed: &[ListedPlay],
        is_complete: bool,
    ) -> Result<f64, Fault> {
        // With every play on offer, the player decides as it would in a game, shortcuts and all.
        let action = if is_complete {
            self.seat.ask(|player| player.act(position, self.stop))?
        } else {
            let actions = listed.iter().map(|own| Action::Play(own.play)).collect();
            self.seat
                .ask(|player| player.act_among(position, actions, self.stop))?
        };

        let result = *after(position, &action)?.board();
        if let Some(chosen) = listed.iter().find(|play| play.result == result) {
            return Ok(chosen.loss);
        }

        self.unlisted += 1;
        Ok(listed.iter().map(|play| play.loss).fold(0.0, f64::max))
    }

    /// The doubler's error plus the taker's.
    fn cost_of_cube(&mut self, position: &Position, equities: &CubeEquities) -> Result<f64, Fault> {
        let doubled = equities.double_take.min(equities.double_pass);
        let best = equities.no_double.max(doubled);

        let chosen = match self.legal_action(position)? {
            Action::Double => doubled,
            _ => equities.no_double,
        };
        let conceded = match self.legal_action(&after(position, &Action::Double)?)? {
            Action::Pass => equities.double_pass,
            _ => equities.double_take,
        };
        Ok((best - chosen) + (conceded - doubled))
    }

    fn legal_action(&mut self, position: &Position) -> Result<Action, Fault> {
        let action = self.seat.ask(|player| player.act(position, self.stop))?;
        after(position, &action).map(|_| action)
    }
}
