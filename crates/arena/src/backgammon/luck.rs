//! Measuring the luck of a roll.

use oihan_backgammon::{Dice, Position};
use oihan_backgammon_engine::Engine;

/// How much better than the average `dice` are for the player on roll: in points for money, and in
/// chances of winning the match otherwise. However poor the judge, it averages zero over the rolls.
pub fn of_roll(judge: &mut Engine, position: &Position, dice: Dice) -> Option<f64> {
    let index = Dice::ALL.binary_search(&dice).ok()?;
    let equity = judge.luck(position, true).ok()?[index];
    Some(equity * worth_of_equity(judge, position))
}

/// An equity of 1 is half the difference between winning and losing the cube's value.
fn worth_of_equity(judge: &Engine, position: &Position) -> f64 {
    let table = &judge.options().match_equity_table;
    let worth = |points: i64| {
        let chance = table.chance_after(position.stakes(), position.turn(), points);
        chance.unwrap_or(points as f64)
    };

    let cube = i64::from(position.stakes().cube().value());
    (worth(cube) - worth(-cube)) / 2.0
}
