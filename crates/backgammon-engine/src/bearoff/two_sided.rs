//! Exact winning chances and money cube equities when each side has at most six checkers left, all home.

use std::sync::LazyLock;

use oihan_backgammon::{Board, CHECKERS, Dice};
use oihan_nn::{Level, dispatch};

use super::{Home, after_die, all_homes, home_of, homes_up_to, rank};

const MAX_CHECKERS: u8 = 6;
const HOMES: usize = homes_up_to(MAX_CHECKERS as usize);

/// Equities of the player on roll: without a cube, then with the cube in the centre, owned, and the opponent's.
pub type Equities = [f32; 4];

struct Table {
    /// Where each rank stands once the homes are sorted by pips.
    places: Vec<usize>,
    /// Indexed by `HOMES * opponent + mover`.
    equities: Vec<Equities>,
    successors: Vec<[Vec<usize>; 21]>,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| dispatch!(Level::best(), |_| Table::compute()));

fn pips(home: &Home) -> usize {
    home.iter()
        .zip(1..)
        .map(|(&count, point)| usize::from(count) * point)
        .sum()
}

/// For each home, the places of the homes that each roll can lead to.
fn successors(homes: &[Home], places: &[usize]) -> Vec<[Vec<usize>; 21]> {
    let one_die = |&home: &Home| {
        std::array::from_fn(|die| {
            after_die(home, die + 1)
                .map(|end| places[rank(&end)])
                .collect()
        })
    };
    let by_die: Vec<[Vec<usize>; 6]> = homes.iter().map(one_die).collect();
    let distinct = |mut ends: Vec<usize>| {
        ends.sort_unstable();
        ends.dedup();
        ends
    };
    let then = |starts: &[usize], die: u8| {
        starts
            .iter()
            .flat_map(|&at| &by_die[at][usize::from(die) - 1])
            .copied()
            .collect()
    };
    let roll = |place: usize, high: u8, low: u8| -> Vec<usize> {
        if high == low {
            (0..4).fold(vec![place], |starts, _| distinct(then(&starts, high)))
        } else {
            let first = |die: u8| &by_die[place][usize::from(die) - 1];
            distinct([then(first(high), low), then(first(low), high)].concat())
        }
    };
    (0..homes.len())
        .map(|place| Dice::ALL.map(|dice| roll(place, dice.high(), dice.low())))
        .collect()
}

/// From the sum of the opponent's equities after the best plays, to the mover's before the cube decision.
#[inline(always)]
fn before_decision(total: Equities) -> Equities {
    let [cubeless, centred, unavailable, owned] = total.map(|sum| -sum / 36.0);
    [cubeless, centred, owned, unavailable]
}

#[inline(always)]
fn decide([cubeless, centred, owned, unavailable]: Equities) -> Equities {
    let doubled = (2.0 * unavailable).min(1.0);
    [
        cubeless,
        centred.max(doubled),
        owned.max(doubled),
        unavailable,
    ]
}

impl Table {
    #[inline(always)]
    fn compute() -> Table {
        let mut homes = all_homes(MAX_CHECKERS);
        homes.sort_by_key(pips);
        let mut places = vec![0; HOMES];
        for (place, home) in homes.iter().enumerate() {
            places[rank(home)] = place;
        }
        let successors = successors(&homes, &places);
        let most_pips = 6 * usize::from(MAX_CHECKERS);
        let starts: Vec<usize> = (0..=most_pips + 1)
            .map(|n| homes.partition_point(|home| pips(home) < n))
            .collect();

        // The first row, where the opponent has finished, stays lost.
        let mut equities = vec![[-1.0; 4]; HOMES * HOMES];
        // A pair of homes depends only on pairs with fewer pips in all. Opponents with equal pips are done as a block,
        // whose values after any one play lie side by side.
        for total_pips in 2..=2 * most_pips {
            for (mover, home) in homes.iter().enumerate().skip(1) {
                let Some(rest @ 1..=36) = total_pips.checked_sub(pips(home)) else {
                    continue;
                };
                for first in (starts[rest]..starts[rest + 1]).step_by(4) {
                    let start = first.min(HOMES - 4);
                    let mut totals = [0.0f32; 16];
                    for (dice, ends) in Dice::ALL.iter().zip(&successors[mover]) {
                        let mut least = [1.0f32; 16];
                        for end in ends {
                            let replies: [f32; 16] = bytemuck::pod_read_unaligned(
                                bytemuck::cast_slice(&equities[end * HOMES + start..][..4]),
                            );
                            for (least, reply) in least.iter_mut().zip(replies) {
                                *least = if reply < *least { reply } else { *least };
                            }
                        }
                        for (total, least) in totals.iter_mut().zip(least) {
                            *total += f32::from(dice.ways()) * least;
                        }
                    }
                    for opponent in first..starts[rest + 1].min(first + 4) {
                        equities[opponent * HOMES + mover] =
                            decide(before_decision(totals.as_chunks().0[opponent - start]));
                    }
                }
            }
        }
        Table {
            places,
            equities,
            successors,
        }
    }
}

/// The places of the mover's and the opponent's homes, if the table has them. Both sides must be home.
fn places(board: &Board) -> Option<[usize; 2]> {
    let sides = [board.mover(), board.opponent()];
    covers(board).then(|| sides.map(|side| TABLE.places[rank(&home_of(side))]))
}

/// Whether the table has this board, on which both sides are home.
pub fn covers(board: &Board) -> bool {
    board.mover().off().min(board.opponent().off()) >= CHECKERS - MAX_CHECKERS
}

/// The winning chance of the player on roll.
pub fn win(board: &Board) -> Option<f32> {
    places(board).map(|[mover, opponent]| 0.5 + 0.5 * TABLE.equities[opponent * HOMES + mover][0])
}

/// The equities if the player on roll does not double now.
pub fn without_doubling(board: &Board) -> Option<Equities> {
    let [mover, opponent] = places(board)?;
    let mut total = [0.0; 4];
    for (dice, ends) in Dice::ALL.iter().zip(&TABLE.successors[mover]) {
        let replies = ends
            .iter()
            .map(|end| TABLE.equities[end * HOMES + opponent]);
        let least = replies.fold([1.0f32; 4], |least, reply| {
            std::array::from_fn(|state| least[state].min(reply[state]))
        });
        total = std::array::from_fn(|state| total[state] + f32::from(dice.ways()) * least[state]);
    }
    Some(before_decision(total))
}
