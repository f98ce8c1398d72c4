//! Cubeful equities. A value carries one equity for each state that the cube can reach in the next
//! few doubles, so one pass through the tree serves them all.

use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::quality::FixedState;
use oihan_backgammon::{Board, Format, Position, Win};
use smallvec::SmallVec;

use super::janowski::{self, Efficiency};
use super::levels::{self, Access, CubeLevel, CubeLevels, MAX_LEVELS};
use super::terms::Terms;
use crate::bearoff::solver::Solver;
use crate::bearoff::two_sided;
use crate::evaluator::Phase;
use crate::{Error, MatchEquityTable, Probabilities};

/// The cube as it stands at the root, and then for each of three doublings the cube owned by the
/// player on roll and by the opponent.
pub const STATES: usize = 7;
/// The state of the cube at the root.
pub const ROOT: usize = 0;
/// The state after the opponent doubles from the root's cube and the player on roll takes.
const OWNED: usize = owned_by_mover(1);
/// The state after the player on roll doubles from the root's cube and the opponent takes.
pub const TAKEN: usize = owned_by_opponent(1);

/// The equity of the player on roll in each state, normalised by the root's cube.
pub type Equities = [f32; STATES];

const fn owned_by_mover(level: usize) -> usize {
    2 * level - 1
}

const fn owned_by_opponent(level: usize) -> usize {
    2 * level
}

/// The same equities for the other player, who owns the cubes that this player does not.
#[inline]
pub fn flipped(equities: &Equities) -> Equities {
    // Subtracting from zero cannot give a negative zero, which would rank below a positive one.
    [0, 2, 1, 4, 3, 6, 5].map(|state| 0.0 - equities[state])
}

/// A value of the cube, and who has it.
#[derive(Clone, Copy)]
struct State {
    level: usize,
    access: Access,
    /// Where a double by the player on roll leads, if it can gain anything.
    taken: Option<Taken>,
    /// The state that follows if the opponent has nothing to lose by doubling, and so will.
    doubled_anyway: Option<usize>,
}

/// The equity after a double and a take: that of `state`, times `scale`, plus `offset`.
#[derive(Clone, Copy)]
struct Taken {
    state: usize,
    scale: f32,
    offset: f32,
}

impl Taken {
    fn exactly(state: usize) -> Taken {
        Taken {
            state,
            scale: 1.0,
            offset: 0.0,
        }
    }

    /// For a double past the last state: `state` of the level `from`, stretched to the payoffs of
    /// the level `to`. For money that is exact.
    fn stretched(state: usize, from: &CubeLevel, to: &CubeLevel) -> Taken {
        let scale = (to.cash() - to.pass()) / (from.cash() - from.pass()).max(f32::EPSILON);
        Taken {
            state,
            scale,
            offset: to.cash() - scale * from.cash(),
        }
    }

    #[inline]
    fn equity(&self, equities: &Equities) -> f32 {
        self.scale * equities[self.state] + self.offset
    }
}

/// The cube and the score as the player on roll sees them.
#[derive(Clone)]
pub struct CubeContext {
    terms: Terms,
    levels: CubeLevels,
    states: SmallVec<[State; STATES]>,
    /// Money play with no limit on the cube in sight. Every later double then only repeats the
    /// states after the first, at twice the stake.
    is_unlimited: bool,
    /// Gammons do not count in the root's state.
    jacoby: bool,
    beavers: bool,
    /// Knows every position that can follow the root, if that is a small bear-off.
    solver: Option<Arc<Solver>>,
    key: u64,
}

impl CubeContext {
    /// The context of the player on roll in `position`. It fails if the table does not reach the score.
    pub fn new(
        position: &Position,
        cubeful: bool,
        table: &MatchEquityTable,
    ) -> Result<CubeContext, Error> {
        let terms = Terms::new(position.stakes(), position.turn(), table)?;
        let can_double = |player| cubeful && position.stakes().has_live_cube(player);
        let access = Access {
            mover: can_double(position.turn()),
            opponent: can_double(position.turn().other()),
        };
        Ok(CubeContext::build(terms, access))
    }

    /// The same context, exact from `root` on if that is a small enough bear-off for a search of this
    /// many `plies`. Solving takes milliseconds, which is too long to do at every leaf.
    pub fn solving(mut self, root: &Position, plies: u32) -> CubeContext {
        if Phase::of(root.board()) == Phase::Bearoff && !self.is_exact(root.board()) {
            self.solver = Solver::new(root, plies).map(Arc::new);
        }
        self
    }

    fn build(terms: Terms, access: Access) -> CubeContext {
        let stakes = terms.stakes;
        let mut levels = levels::reachable(&terms, access);

        let is_unlimited = terms.is_money() && levels.len() == MAX_LEVELS;
        let states = if is_unlimited {
            let states = states(&terms, &levels, access, TAKEN + 1);
            levels.truncate(2);
            states
        } else {
            states(&terms, &levels, access, STATES)
        };

        let has_jacoby_rule = matches!(stakes.format(), Format::Money { jacoby: true, .. });
        let identity = (stakes, terms.player, levels.len(), terms.table.checksum());
        CubeContext {
            states,
            is_unlimited,
            jacoby: has_jacoby_rule && access.mover && access.opponent,
            beavers: stakes.may_beaver(terms.player.other()),
            solver: None,
            key: FixedState::default().hash_one(identity),
            terms,
            levels,
        }
    }

    /// The same cube and score as the opponent sees them.
    pub fn other_side(&self) -> CubeContext {
        let Access { mover, opponent } = self.states[ROOT].access;
        let access = Access {
            mover: opponent,
            opponent: mover,
        };
        CubeContext {
            solver: self.solver.clone(),
            ..CubeContext::build(self.terms.other_side(), access)
        }
    }

    /// A number that differs between contexts that value a board differently.
    #[inline]
    pub fn key(&self) -> u64 {
        self.key ^ u64::from(self.solver.is_some())
    }

    /// Whether anyone can still double.
    #[inline]
    pub fn is_cubeful(&self) -> bool {
        self.states.len() > 1
    }

    /// Whether the player on roll can gain anything by doubling.
    pub fn can_double(&self) -> bool {
        self.states[ROOT].taken.is_some()
    }

    /// Whether the player on roll owns the cube.
    pub fn is_redouble(&self) -> bool {
        self.terms.stakes.cube().owner() == Some(self.terms.player)
    }

    /// The most that playing on without a double can be worth: a pass, unless a gammon may come.
    pub fn most_without_doubling(&self, chances: &Probabilities) -> f64 {
        if self.jacoby || chances.win_gammon == 0.0 {
            1.0
        } else {
            f64::INFINITY
        }
    }

    /// Whether a double can be answered with a beaver.
    pub fn has_beavers(&self) -> bool {
        self.beavers
    }

    /// Whether any loss already loses the match, so that doubling risks nothing.
    pub fn doubles_for_free(&self) -> bool {
        let terms = &self.terms;
        terms.wins_match(terms.player.other(), terms.cube())
    }

    /// An equity in points for money, or as the chance of winning the match.
    pub fn absolute(&self, equity: f64) -> f64 {
        self.terms.absolute(equity)
    }

    /// The inverse of [`CubeContext::absolute`].
    pub fn normalised(&self, absolute: f64) -> f64 {
        self.terms.normalised(absolute)
    }

    /// The equity of ending the game with this many points won, or lost if negative.
    pub fn equity_of_points(&self, points: i64) -> f64 {
        self.terms.equity_of_points(points)
    }

    pub fn match_winning_chance(&self, equity: f64) -> Option<f64> {
        (!self.terms.is_money()).then(|| self.absolute(equity).clamp(0.0, 1.0))
    }

    /// Whether the board is a bear-off whose static value no search could improve.
    #[inline]
    pub fn is_exact(&self, board: &Board) -> bool {
        Phase::of(board) == Phase::Bearoff
            && (!self.is_cubeful() || self.solver.is_some() || self.is_in_money_table(board))
    }

    #[inline]
    fn is_in_money_table(&self, bearoff: &Board) -> bool {
        self.is_unlimited && two_sided::covers(bearoff)
    }

    /// Each state's equity if the player on roll does not double now.
    #[inline]
    pub fn equities(&self, board: &Board, phase: Phase, chances: &Probabilities) -> Equities {
        if !self.is_cubeful() {
            return self.cubeless(chances);
        }
        if let Some(size) = board.opponent_win() {
            return self.lost(size);
        }
        if let Some(solver) = &self.solver {
            return solver.equities(self.terms.player, self, board);
        }
        if phase == Phase::Bearoff && self.is_in_money_table(board) {
            return self.looked_up(board);
        }
        self.estimated(chances, Efficiency::of(board, phase))
    }

    #[inline]
    fn cubeless(&self, chances: &Probabilities) -> Equities {
        let outcomes = chances.outcomes();
        let level = &self.levels[0];

        let mut equities = [0.0; STATES];
        equities[ROOT] = level.share_of_wins(&outcomes) + level.share_of_losses(&outcomes);
        equities
    }

    /// The equities of having lost a game of this size.
    pub fn lost(&self, size: Win) -> Equities {
        let mut equities = [0.0; STATES];
        for (equity, state) in equities.iter_mut().zip(&self.states) {
            *equity = self.levels[state.level].losses[size as usize - 1];
        }

        if self.jacoby {
            equities[ROOT] = self.levels[0].pass();
        }
        equities
    }

    fn looked_up(&self, board: &Board) -> Equities {
        let exact = two_sided::without_doubling(board);
        let access = self.states[ROOT].access;

        let mut equities = [0.0; STATES];
        equities[ROOT] = match (access.mover, access.opponent) {
            (true, true) => exact.centred,
            (true, false) => exact.owned,
            (false, _) => exact.unavailable,
        };
        equities[OWNED] = 2.0 * exact.owned;
        equities[TAKEN] = 2.0 * exact.unavailable;
        equities
    }

    fn estimated(&self, chances: &Probabilities, efficiency: Efficiency) -> Equities {
        let lines = janowski::lines(&self.levels, chances, self.is_unlimited);

        // A state can depend on the one that a double leads to, so the highest comes first.
        let mut equities = [0.0; STATES];
        for (index, state) in self.states.iter().enumerate().rev() {
            let mut line = lines[state.level];
            if index == ROOT && self.jacoby {
                line = line.without_gammons(chances.win);
            }
            equities[index] = line.equity(chances.win, state.access, efficiency);

            if let Some(doubled) = state.doubled_anyway {
                let answered = equities[doubled].max(self.levels[state.level].pass());
                equities[index] = equities[index].min(answered);
            }
        }
        equities
    }

    /// What a double is worth when the opponent answers well, from what a take and a pass are
    /// worth.
    #[inline]
    pub fn doubled(&self, taken: f32, passed: f32) -> f32 {
        let beavered = if self.beavers { 2.0 * taken } else { taken };
        taken.min(beavered).min(passed)
    }

    /// The equities once the player on roll has made the best cube decision in each state.
    #[inline]
    pub fn decide(&self, equities: &Equities) -> Equities {
        let mut decided = *equities;
        for (equity, state) in decided.iter_mut().zip(&self.states) {
            if let Some(taken) = state.taken {
                let passed = self.levels[state.level].cash();
                *equity = equity.max(self.doubled(taken.equity(equities), passed));
            }
        }
        decided
    }
}

/// The first `most` states that the cube can reach, when `at_root` says who can double now.
fn states(
    terms: &Terms,
    levels: &CubeLevels,
    at_root: Access,
    most: usize,
) -> SmallVec<[State; STATES]> {
    let count = (2 * levels.len() - 1).min(most);

    let state = |index: usize| {
        let level = index.div_ceil(2);
        let access = match index {
            ROOT => at_root,
            _ => Access {
                mover: index == owned_by_mover(level) && levels[level].live.mover,
                opponent: index == owned_by_opponent(level) && levels[level].live.opponent,
            },
        };

        let has_next = owned_by_opponent(level + 1) < count;
        let taken = if has_next {
            Some(Taken::exactly(owned_by_opponent(level + 1)))
        } else {
            let stretch = |next| Taken::stretched(owned_by_opponent(level), &levels[level], next);
            levels.get(level + 1).map(stretch)
        };

        let opponent_risks_nothing = terms.wins_match(terms.player, terms.cube() << level);
        let will_double = access.opponent && has_next && opponent_risks_nothing;
        State {
            level,
            access,
            taken: taken.filter(|_| access.mover),
            doubled_anyway: will_double.then_some(owned_by_mover(level + 1)),
        }
    };
    (0..count).map(state).collect()
}
