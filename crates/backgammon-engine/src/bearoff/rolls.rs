//! The rolls that one side needs to bear off, wherever its checkers stand.

use oihan_backgammon::{BAR, Board, Side};

use super::home::{Home, POINTS};
use super::one_sided;
use crate::rollout::RolloutDice;

/// Every pair of first and second throws. It leaves an error of about a fiftieth of a roll.
const TRIALS: u64 = 1296;

const HOME_POINTS: u8 = POINTS as u8;

/// The rolls that a side needs on average to bear off, if nothing is in its way.
///
/// It is exact once all the checkers are home. Until then, they are brought home in 1,296 seeded
/// trials, wasting as few pips as each roll allows.
///
/// ```
/// use oihan_backgammon::Side;
/// use oihan_backgammon_engine::mean_rolls;
///
/// // Four checkers on the ace point need two rolls, or one double.
/// let stack = Side::from_points([(1, 4)])?;
/// assert!((mean_rolls(&stack) - 11.0 / 6.0).abs() < 1e-6);
/// # Ok::<(), oihan_backgammon::Error>(())
/// ```
pub fn mean_rolls(side: &Side) -> f64 {
    if side.rearmost() <= HOME_POINTS {
        return one_sided::mean_rolls(Home::of(side)).into();
    }

    // A checker on the bar keeps the game going without blocking anything.
    let bystander = Side::from_points([(BAR, 1)]).expect("one checker is a side");
    let start = Board::new(*side, bystander).expect("the bar is not shared");

    let dice = RolloutDice::new(0);
    let mut results = Vec::new();
    let mut total = 0.0;
    for number in 0..TRIALS {
        let mut roll = dice.of_trial(number);
        let mut board = start;
        while board.mover().rearmost() > HOME_POINTS {
            board.results_into(roll(), &mut results);
            let best = results
                .iter()
                .min_by_key(|result| work_left(result.opponent()));
            board = best.expect("nothing blocks a play").flipped();
            total += 1.0;
        }
        total += mean_rolls(board.mover());
    }
    total / TRIALS as f64
}

/// Sorts plays, the best first: by the pips needed to reach home, then by the quadrants to cross,
/// and then by the rolls needed once there.
fn work_left(side: &Side) -> [u32; 3] {
    let outside = |measure: fn(u8) -> u8| -> u32 {
        let of_point = |point| u32::from(side.on(point)) * u32::from(measure(point - HOME_POINTS));
        (HOME_POINTS + 1..=BAR).map(of_point).sum()
    };

    // The bits of positive floats sort as the floats do.
    let rolls_at_home = one_sided::mean_rolls(Home::of(side)).to_bits();
    [
        outside(|pips| pips),
        outside(|pips| pips.div_ceil(HOME_POINTS)),
        rolls_at_home,
    ]
}
