//! Exact winning chances and money cube equities when each side has at most six checkers left.

use std::ops::Range;
use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};
use oihan_backgammon::{Board, CHECKERS};
use oihan_nn::{Level, dispatch};

use super::graph::Graph;
use super::home::{Home, POINTS};

const MAX_CHECKERS: u8 = 6;
const MAX_PIPS: usize = POINTS * MAX_CHECKERS as usize;

/// Opponents that are worked out together. Their equities fill the widest SIMD register.
const BATCH: usize = 4;
const LANES: usize = BATCH * size_of::<Equities>() / size_of::<f32>();

static TABLE: LazyLock<Table> = LazyLock::new(|| dispatch!(Level::best(), |_| Table::compute()));

/// The equities of the player on roll, for each unit on the cube.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Equities {
    pub cubeless: f32,
    pub centred: f32,
    pub owned: f32,
    /// The opponent owns the cube.
    pub unavailable: f32,
}

impl Equities {
    const LOST: Equities = Equities {
        cubeless: -1.0,
        centred: -1.0,
        owned: -1.0,
        unavailable: -1.0,
    };

    /// The same equities for the other player.
    #[inline(always)]
    fn flipped(self) -> Equities {
        Equities {
            cubeless: -self.cubeless,
            centred: -self.centred,
            owned: -self.unavailable,
            unavailable: -self.owned,
        }
    }

    /// The equities once the best cube decision has been made.
    #[inline(always)]
    fn decided(self) -> Equities {
        let doubled = (2.0 * self.unavailable).min(1.0);
        Equities {
            centred: self.centred.max(doubled),
            owned: self.owned.max(doubled),
            ..self
        }
    }
}

struct Table {
    /// Both sides' homes.
    graph: Graph,
    /// By [`Table::index`], after the cube decision.
    equities: Vec<Equities>,
}

impl Table {
    #[inline(always)]
    fn compute() -> Table {
        let graph = Graph::from(Home::farthest(MAX_CHECKERS));
        let pips: Vec<usize> = graph.homes().iter().map(|home| home.pips()).collect();
        let first_with = |count| pips.partition_point(|&fewer| fewer < count);
        let places_by_pips: Vec<Range<usize>> = (0..=MAX_PIPS)
            .map(|count| first_with(count)..first_with(count + 1))
            .collect();

        // Where the opponent has no pips left, the game stays lost.
        let equities = vec![Equities::LOST; pips.len().pow(2)];
        let mut table = Table { graph, equities };

        // A pair of homes depends only on pairs with fewer pips in all.
        for total_pips in 2..=2 * MAX_PIPS {
            for (mover, &own_pips) in pips.iter().enumerate().skip(1) {
                if let Some(rest @ 1..=MAX_PIPS) = total_pips.checked_sub(own_pips) {
                    table.fill(mover, places_by_pips[rest].clone());
                }
            }
        }
        table
    }

    #[inline(always)]
    fn homes(&self) -> usize {
        self.graph.homes().len()
    }

    #[inline(always)]
    fn index(&self, mover: usize, opponent: usize) -> usize {
        opponent * self.homes() + mover
    }

    #[inline(always)]
    fn fill(&mut self, mover: usize, opponents: Range<usize>) {
        for first in opponents.clone().step_by(BATCH) {
            // A batch that would run past the last home starts earlier instead.
            let start = first.min(self.homes() - BATCH);
            let replies: [Equities; BATCH] = bytemuck::cast(self.replies::<LANES>(mover, start));

            for opponent in first..opponents.end.min(first + BATCH) {
                let index = self.index(mover, opponent);
                self.equities[index] = replies[opponent - start].flipped().decided();
            }
        }
    }

    /// The mean equities that the mover's best plays leave. It gives `N` numbers: those of
    /// `opponent`, and of the opponents that follow it in the table.
    #[inline(always)]
    fn replies<const N: usize>(&self, mover: usize, opponent: usize) -> [f32; N] {
        self.graph.mean_of_least(mover, |end| {
            let row: &[f32] = bytemuck::cast_slice(&self.equities[self.index(opponent, end)..]);
            *row.first_chunk().expect("a batch stays within its row")
        })
    }
}

/// Whether the table has this bear-off.
pub fn covers(bearoff: &Board) -> bool {
    bearoff.mover().off().min(bearoff.opponent().off()) >= CHECKERS - MAX_CHECKERS
}

/// The winning chance of the player on roll, if the table has this bear-off.
pub fn win(bearoff: &Board) -> Option<f32> {
    covers(bearoff).then(|| {
        let mover = TABLE.graph.place(Home::of(bearoff.mover()));
        let opponent = TABLE.graph.place(Home::of(bearoff.opponent()));
        0.5 + 0.5 * TABLE.equities[TABLE.index(mover, opponent)].cubeless
    })
}

/// The equities of a bear-off that the table [`covers`], if the player on roll does not double now.
pub fn without_doubling(bearoff: &Board) -> Equities {
    let mover = TABLE.graph.place(Home::of(bearoff.mover()));
    let opponent = TABLE.graph.place(Home::of(bearoff.opponent()));
    let replies = TABLE.replies::<{ LANES / BATCH }>(mover, opponent);
    Equities::flipped(bytemuck::cast(replies))
}
