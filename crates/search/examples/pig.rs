//! When to hold in Pig: `cargo run --release -p oihan-search --example pig`.
//!
//! Roll a die as often as you dare, adding it to the turn's total. A 1 loses that total, and holding banks it. The first
//! to 60 wins.

use oihan_search::expectiminimax::{Game, Options, Scalar, Searcher};
use oihan_search::{Error, Limits};

const GOAL: u8 = 60;

/// A player about to roll.
#[derive(Clone, Copy, Default)]
struct State {
    banked: u8,
    opponent: u8,
    turn_total: u8,
}

impl State {
    /// The other player's turn, once this one has banked `points`.
    fn handed_over(&self, points: u8) -> State {
        State {
            banked: self.opponent,
            opponent: self.banked + points,
            turn_total: 0,
        }
    }

    /// Holding, and then rolling again, with this total.
    fn choices_with(&self, total: u8) -> [State; 2] {
        [
            self.handed_over(total),
            State {
                turn_total: total,
                ..*self
            },
        ]
    }
}

struct Pig;

impl Game for Pig {
    type State = State;
    type Roll = u8;

    fn rolls(&self, _: &State) -> &[(u8, f64)] {
        &[(1, 1.0), (2, 1.0), (3, 1.0), (4, 1.0), (5, 1.0), (6, 1.0)]
    }

    fn choices(&self, state: &State, &die: &u8, choices: &mut Vec<State>) {
        match state.turn_total + die {
            _ if die == 1 => choices.push(state.handed_over(0)),
            total if state.banked + total >= GOAL => choices.push(state.handed_over(total)),
            total => choices.extend(state.choices_with(total)),
        }
    }

    fn is_over(&self, state: &State) -> bool {
        state.opponent >= GOAL
    }

    fn key(&self, state: &State) -> u64 {
        u32::from_le_bytes([state.banked, state.opponent, state.turn_total, 0]).into()
    }

    fn keeps_turn(&self, _: &State, after: &State) -> bool {
        after.turn_total > 0
    }
}

/// From -1 for a loss to 1 for a win: a rough guess from the lead.
fn evaluate(state: &State) -> f64 {
    let lead = f64::from(state.banked + state.turn_total) - f64::from(state.opponent) + 4.0;
    if Pig.is_over(state) {
        -1.0
    } else {
        (lead / f64::from(GOAL)).tanh()
    }
}

fn main() -> Result<(), Error> {
    // At full width the cache makes a deep search cheap, because Pig has few states.
    let mut searcher = Searcher::new(Pig, Scalar::new(1.0, evaluate), Options::default())?;
    for opponent in [0, 20, 40] {
        let state = State {
            opponent,
            ..State::default()
        };
        let mut holds = |total: &u8| {
            let ranking = searcher.rank(
                &(),
                &state,
                &state.choices_with(*total),
                &Limits::new().depth(14),
                |_| {},
            );
            ranking.is_ok_and(|ranking| ranking.result[0].index == 0)
        };
        println!(
            "at 0 against {opponent}, hold at {}",
            (2..GOAL).find(&mut holds).unwrap_or(GOAL)
        );
    }
    Ok(())
}
