//! Cubeful equities. A value carries one equity for each state that the cube can reach in the next few doubles, so one
//! pass through the tree serves them all.
//!
//! Equities are normalised: winning a single game at the root's cube value is 1 and losing one is -1. At the leaves they
//! come from Rick Janowski's model, a blend of a dead cube and a perfectly efficient one.

use std::hash::{DefaultHasher, Hash, Hasher};

use oihan_backgammon::{Board, Format, Player, Stakes, Win};

use crate::bearoff::two_sided;
use crate::evaluator::Phase;
use crate::{Error, MatchEquityTable, Probabilities};

/// The root's cube, then for each of three doublings the cube owned by the player on roll and by the opponent.
pub const STATES: usize = 7;
/// The state after the player on roll doubles from the root's cube and the opponent takes.
pub const TAKEN: usize = 2;
/// Cube values whose take points are worked out. A cube doubled six times is dead in any match that a table covers.
const RUNGS: usize = 7;

pub type Equities = [f32; STATES];

/// What the player on roll gets for a single game, a gammon and a backgammon.
#[derive(Clone, Copy, Default)]
struct Payoffs {
    win: [f32; 3],
    lose: [f32; 3],
}

/// One cube value.
#[derive(Clone, Copy, Default)]
struct Rung {
    payoffs: Payoffs,
    /// Whether the player on roll, and the opponent, could usefully double from here if they had the cube.
    live: [bool; 2],
}

#[derive(Clone, Copy, Default)]
struct State {
    rung: usize,
    /// Whether the player on roll, and the opponent, can double.
    access: [bool; 2],
    /// The state that a double by the player on roll leads to, and what to multiply its equity by.
    taken: Option<(usize, f32)>,
    /// The state that follows if the opponent has nothing to lose by doubling, and so will.
    doubled_anyway: Option<usize>,
}

/// The cube and score as the player on roll sees them.
#[derive(Clone)]
pub struct Ladder {
    origin: Origin,
    rungs: [Rung; RUNGS],
    states: [State; STATES],
    rungs_used: usize,
    states_used: usize,
    money: bool,
    /// Gammons do not count in the root's state.
    jacoby: bool,
    pub beavers: bool,
    /// Money play with no cube limit in sight, which is what the two-sided table holds.
    table_applies: bool,
    /// An equity `e` is worth `middle + e * unit` points, or that much of the match.
    middle: f64,
    unit: f64,
    pub key: u64,
}

/// What a ladder is built from.
#[derive(Clone)]
struct Origin {
    stakes: Stakes,
    player: Player,
    cubeful: bool,
    table: MatchEquityTable,
}

impl Origin {
    fn ladder_for(&self, player: Player) -> Ladder {
        let Origin {
            stakes,
            cubeful,
            table,
            ..
        } = self;
        let (cube, money, cubeful) = (
            i64::from(stakes.cube().value()),
            stakes.match_length() == 0,
            *cubeful,
        );
        // `Ladder::new` has checked that the table covers the score, so only money play has no chance.
        let worth = |points: i64| {
            if money {
                points as f64
            } else {
                table.chance_after(stakes, player, points).unwrap_or(0.5)
            }
        };
        let (won, lost) = (worth(cube), worth(-cube));
        let (middle, unit) = ((won + lost) / 2.0, ((won - lost) / 2.0).max(1e-9));
        let access = [player, player.other()].map(|side| cubeful && stakes.has_live_cube(side));

        let mut rungs = [Rung::default(); RUNGS];
        let mut rungs_used = 0;
        while rungs_used == 0
            || (access != [false; 2]
                && rungs_used < RUNGS
                && rungs[rungs_used - 1].live != [false; 2])
        {
            let (rung, value) = (&mut rungs[rungs_used], cube << rungs_used);
            for size in 0..3 {
                rung.payoffs.win[size] =
                    ((worth(value * (size as i64 + 1)) - middle) / unit) as f32;
                rung.payoffs.lose[size] =
                    ((worth(-value * (size as i64 + 1)) - middle) / unit) as f32;
            }
            let live = |side| {
                value < stakes.cube_limit().into()
                    && stakes.away(side).is_none_or(|away| i64::from(away) > value)
            };
            rung.live = [player, player.other()].map(live);
            rungs_used += 1;
        }

        // For money, every later double only repeats the states after the first at twice the stake.
        let table_applies = money && rungs_used == RUNGS;
        let states_used = if table_applies {
            3
        } else {
            (2 * rungs_used - 1).min(STATES)
        };
        let states = std::array::from_fn(|index| {
            let rung = index.div_ceil(2);
            let access = if index == 0 {
                access
            } else {
                [
                    index % 2 == 1 && rungs[rung].live[0],
                    index % 2 == 0 && rungs[rung].live[1],
                ]
            };
            let has_next = 2 * rung + 2 < states_used;
            let taken = if has_next {
                Some((2 * rung + 2, 1.0))
            } else {
                table_applies.then_some((TAKEN, 2.0))
            };
            let wins_match = stakes
                .away(player)
                .is_some_and(|away| i64::from(away) <= cube << rung);
            let doubled_anyway = (access[1] && has_next && wins_match).then_some(2 * rung + 1);
            State {
                rung,
                access,
                taken: taken.filter(|_| access[0]),
                doubled_anyway,
            }
        });
        let (jacoby, beavers) = match stakes.format() {
            Format::Money { jacoby, beavers } => (jacoby && access[0] && access[1], beavers),
            Format::Match { .. } => (false, false),
        };
        let mut hasher = DefaultHasher::new();
        (stakes, player, cubeful, table.checksum()).hash(&mut hasher);
        let (origin, key) = (
            Origin {
                player,
                ..self.clone()
            },
            hasher.finish(),
        );
        Ladder {
            origin,
            rungs,
            states,
            rungs_used,
            states_used,
            money,
            jacoby,
            beavers,
            table_applies,
            middle,
            unit,
            key,
        }
    }
}

impl Ladder {
    pub fn new(
        stakes: &Stakes,
        player: Player,
        cubeful: bool,
        table: &MatchEquityTable,
    ) -> Result<Ladder, Error> {
        if stakes.match_length() > 0 {
            table.chance_after(stakes, player, 0)?;
        }
        Ok(Origin {
            stakes: *stakes,
            player,
            cubeful,
            table: table.clone(),
        }
        .ladder_for(player))
    }

    /// The same cube and score as the opponent sees them.
    pub fn other_side(&self) -> Ladder {
        self.origin.ladder_for(self.origin.player.other())
    }

    /// Whether anyone can still double.
    #[inline]
    pub fn is_cubeful(&self) -> bool {
        self.states_used > 1
    }

    /// Whether the player on roll can usefully double.
    pub fn can_double(&self) -> bool {
        self.states[0].taken.is_some()
    }

    /// Whether any loss at the present cube already loses the match, so that doubling risks nothing.
    pub fn doubles_for_free(&self) -> bool {
        let Origin { stakes, player, .. } = &self.origin;
        stakes
            .away(player.other())
            .is_some_and(|away| u32::from(away) <= stakes.cube().value())
    }

    /// An equity in points for money, or as the chance of winning the match.
    pub fn absolute(&self, equity: f64) -> f64 {
        self.middle + equity * self.unit
    }

    /// The inverse of [`Ladder::absolute`].
    pub fn normalised(&self, absolute: f64) -> f64 {
        (absolute - self.middle) / self.unit
    }

    /// The equity of ending the game with this many points won, or lost if negative.
    pub fn equity_of_points(&self, points: i64) -> f64 {
        let Origin {
            stakes,
            player,
            table,
            ..
        } = &self.origin;
        let chance = table.chance_after(stakes, *player, points);
        self.normalised(chance.unwrap_or(points as f64))
    }

    pub fn match_winning_chance(&self, equity: f64) -> Option<f64> {
        (!self.money).then(|| self.absolute(equity).clamp(0.0, 1.0))
    }

    /// The equity of these chances if nobody doubles again and gammons count.
    #[inline]
    pub fn cubeless(&self, chances: &Probabilities) -> f32 {
        let (wins, losses) = self.rungs[0].payoffs.totals(&chances.outcomes());
        wins + losses
    }

    /// Whether [`Ladder::equities`] is exact for a bear-off.
    #[inline]
    pub fn is_exact(&self, board: &Board) -> bool {
        !self.is_cubeful() || (self.table_applies && two_sided::covers(board))
    }

    /// Each state's equity if the player on roll does not double now.
    #[inline]
    pub fn equities(&self, board: &Board, phase: Phase, chances: &Probabilities) -> Equities {
        let mut equities = [0.0; STATES];
        if !self.is_cubeful() {
            equities[0] = self.cubeless(chances);
        } else if let Some(size) = board.opponent_win() {
            for (index, state) in self.states[..self.states_used].iter().enumerate() {
                let size = if index == 0 && self.jacoby {
                    Win::Single
                } else {
                    size
                };
                equities[index] = self.rungs[state.rung].payoffs.lose[size as usize - 1];
            }
        } else if let Some(exact) = (phase == Phase::Bearoff && self.table_applies)
            .then(|| two_sided::without_doubling(board))
            .flatten()
        {
            let root = match self.states[0].access {
                [true, true] => exact[1],
                [true, false] => exact[2],
                _ => exact[3],
            };
            equities[..3].copy_from_slice(&[root, 2.0 * exact[2], 2.0 * exact[3]]);
        } else {
            self.estimate(chances, efficiency(board, phase), &mut equities);
        }
        equities
    }

    fn estimate(&self, chances: &Probabilities, efficiency: f32, equities: &mut Equities) {
        let (win, outcomes) = (chances.win, chances.outcomes());
        let (per_win, per_loss) = (1.0 / win.max(1e-9), 1.0 / (1.0 - win).max(1e-9));
        let mut lines = [Line::default(); RUNGS];
        let rungs_used = if self.table_applies {
            2
        } else {
            self.rungs_used
        };
        for index in (0..rungs_used).rev() {
            let Rung { payoffs, .. } = self.rungs[index];
            let (wins, losses) = payoffs.totals(&outcomes);
            let (top, bottom) = (
                (wins * per_win).max(payoffs.win[0]),
                (losses * per_loss).min(payoffs.lose[0]),
            );
            let (cash, pass) = if self.table_applies {
                let (average_win, average_loss) = (top / payoffs.win[0], bottom / payoffs.lose[0]);
                let scale = 1.0 / (average_win + average_loss + 0.5);
                ((average_loss + 1.0) * scale, (average_loss - 0.5) * scale)
            } else if index + 1 < rungs_used {
                let (next, live) = (&lines[index + 1], self.rungs[index + 1].live);
                let (low, high) = (
                    if live[1] { next.pass } else { next.bottom },
                    if live[0] { next.cash } else { next.top },
                );
                (
                    crossing(low, next.top, payoffs.win[0]),
                    crossing(next.bottom, high, payoffs.lose[0]),
                )
            } else {
                (1.0, 0.0)
            };
            let (pass, cash) = ((pass, payoffs.lose[0]), (cash, payoffs.win[0]));
            lines[index] = Line {
                bottom: (0.0, bottom),
                pass,
                cash,
                top: (1.0, top),
                dead: wins + losses,
            };
        }
        for (index, state) in self.states[..self.states_used].iter().enumerate().rev() {
            let mut line = lines[state.rung];
            if index == 0 && self.jacoby {
                (line.bottom.1, line.top.1, line.dead) = (-1.0, 1.0, 2.0 * win - 1.0);
            }
            let equity = line.dead + efficiency * (line.live(win, state.access) - line.dead);
            equities[index] = state.doubled_anyway.map_or(equity, |doubled| {
                equity.min(equities[doubled].max(line.pass.1))
            });
        }
    }

    /// What doubling from the root's state is worth when the opponent answers well.
    #[inline]
    pub fn doubled(&self, taken: f32, cash: f32) -> f32 {
        if self.beavers {
            taken.min(2.0 * taken)
        } else {
            taken
        }
        .min(cash)
    }

    /// The equities once the player on roll has made the best cube decision in each state.
    #[inline]
    pub fn decide(&self, equities: &Equities) -> Equities {
        let mut decided = *equities;
        for (equity, state) in decided.iter_mut().zip(&self.states[..self.states_used]) {
            if let Some((taken, scale)) = state.taken {
                *equity = equity.max(self.doubled(
                    scale * equities[taken],
                    self.rungs[state.rung].payoffs.win[0],
                ));
            }
        }
        decided
    }
}

/// The same equities for the other player, whose own cubes are this player's opponent's.
#[inline]
pub fn flipped(equities: &Equities) -> Equities {
    [0, 2, 1, 4, 3, 6, 5].map(|state| 0.0 - equities[state])
}

impl Payoffs {
    /// What the wins and the losses contribute to the equity.
    #[inline]
    fn totals(&self, outcomes: &[f32; 6]) -> (f32, f32) {
        let total = |payoffs: &[f32; 3], chances: &[f32]| {
            payoffs[0] * chances[0] + payoffs[1] * chances[1] + payoffs[2] * chances[2]
        };
        (
            total(&self.win, &outcomes[..3]),
            total(&self.lose, &outcomes[3..]),
        )
    }
}

/// A winning chance and an equity.
type Point = (f32, f32);

/// Equity against winning chance when every double comes exactly at the take point.
#[derive(Clone, Copy, Default)]
struct Line {
    bottom: Point,
    pass: Point,
    cash: Point,
    top: Point,
    dead: f32,
}

impl Line {
    #[inline]
    fn live(&self, win: f32, access: [bool; 2]) -> f32 {
        let (low, high) = (
            if access[1] { self.pass } else { self.bottom },
            if access[0] { self.cash } else { self.top },
        );
        let (from, to) = if win < low.0 {
            (self.bottom, low)
        } else if win > high.0 {
            (high, self.top)
        } else {
            (low, high)
        };
        from.1 + (to.1 - from.1) * (win - from.0) / (to.0 - from.0).max(1e-6)
    }
}

/// The winning chance at which the line between two points reaches `equity`.
#[inline]
fn crossing(from: Point, to: Point, equity: f32) -> f32 {
    (from.0 + (to.0 - from.0) * (equity - from.1) / (to.1 - from.1).max(1e-6)).clamp(0.0, 1.0)
}

/// How close doubles come to the take point, with the figures that GNU Backgammon uses.
#[inline]
fn efficiency(board: &Board, phase: Phase) -> f32 {
    match phase {
        Phase::Contact => 0.68,
        Phase::Race => (0.55 + 0.00125 * f32::from(board.mover().pips())).clamp(0.6, 0.7),
        Phase::Bearoff | Phase::Over => 0.6,
    }
}
