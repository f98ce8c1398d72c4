//! A position with where its pieces can go. Nearly every node is evaluated, so the flood fills are
//! done once, when it is reached, and shared by the evaluation, the move generator and the move
//! ordering.

use std::fmt;

use oihan_baso::backend::Bitboard;
use oihan_baso::{Colour, Piece, Position, usual};
use oihan_nn::{Level, Simd, dispatch};

/// A player, as the side to move sees the two.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    Own,
    Enemy,
}

impl Side {
    #[inline(always)]
    pub fn other(self) -> Side {
        match self {
            Side::Own => Side::Enemy,
            Side::Enemy => Side::Own,
        }
    }

    /// Its colour, when it is `turn`'s move.
    #[inline(always)]
    pub fn colour(self, turn: Colour) -> Colour {
        match self {
            Side::Own => turn,
            Side::Enemy => turn.other(),
        }
    }

    /// The first of its two [`Lanes`].
    #[inline(always)]
    fn lane(self) -> usize {
        2 * self as usize
    }
}

/// One set for each animal of a kind: the two of the side to move, then the other side's. It fits a
/// vector register.
type Lanes = [u64; 4];

/// A position of [`BasoXake`](crate::BasoXake): a [`Position`] with where its pieces can go.
///
/// ```
/// use oihan_baso::Position;
/// use oihan_baso_engine::Survey;
///
/// let survey = Survey::of(Position::default());
/// assert_eq!(survey.position().legal_moves().len(), 8);
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(C, align(32))]
pub struct Survey {
    /// By kind of animal, from the squirrel: the squares, occupied or not, on which each one's
    /// walks can end.
    walks: [Lanes; 4],
    /// By kind of piece: the squares on which each side could capture one, in both of its lanes.
    hunted: [Lanes; 5],
    /// The pieces that each side can capture, in both of its lanes.
    victims: Lanes,
    state: usual::Position,
}

/// The start of a game.
impl Default for Survey {
    fn default() -> Survey {
        Survey::of(Position::default())
    }
}

impl fmt::Debug for Survey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Survey({})", self.position().fen())
    }
}

impl Survey {
    /// Surveys a position that is known to have the usual rules.
    ///
    /// # Panics
    ///
    /// If it has others. [`Survey::try_of`] gives an error instead.
    #[track_caller]
    pub fn of(position: Position) -> Survey {
        match Survey::try_of(position) {
            Ok(survey) => survey,
            Err(error) => panic!("{error}"),
        }
    }

    /// Surveys a position, or refuses one under other rules than the usual ones.
    /// [`any::game`](crate::any::game) takes those.
    pub fn try_of(position: Position) -> Result<Survey, oihan_baso::Error> {
        position.variant().require_usual_rules()?;
        let state = position.usual().expect("the rules are the usual ones");
        Ok(Survey::of_usual(state))
    }

    pub(crate) fn of_usual(position: usual::Position) -> Survey {
        dispatch!(Level::best(), |simd| Survey::on(simd, position))
    }

    #[inline(always)]
    pub(crate) fn on<S: Simd>(simd: S, position: usual::Position) -> Survey {
        let own = position.side(position.turn());
        let enemy = position.side(position.turn().other());
        let friends = simd.sets([own, own, enemy, enemy]);
        let foes = simd.sets([enemy, enemy, own, own]);
        let empty = simd.sets([position.empty(); 4]);

        let mut walks = [[0; 4]; 4];
        let mut hunted = [[0; 4]; 5];
        let mut reached = simd.sets([0; 4]);
        let mut victims = simd.sets([0; 4]);

        // From the greatest down, since each captures all that follow.
        for index in (0..Piece::ALL.len()).rev() {
            let piece = Piece::ALL[index];
            let of_kind = simd.sets([position.kind(piece); 4]);
            let origins = simd.and(of_kind, friends);

            if piece == Piece::Pawn {
                reached = simd.or(reached, neighbours(simd, origins));
            } else {
                let walk = reach(simd, simd.split_pairs(origins), empty, piece.steps());
                walks[index - 1] = simd.lanes(walk);
                reached = simd.or(reached, simd.join_pairs(walk));
            }

            hunted[index] = simd.lanes(reached);
            victims = simd.or(victims, simd.and(reached, of_kind));
        }

        Survey {
            walks,
            hunted,
            victims: simd.lanes(simd.and(victims, foes)),
            state: position,
        }
    }

    /// The position itself.
    pub fn position(&self) -> Position {
        self.state.into()
    }

    #[inline(always)]
    pub(crate) fn state(&self) -> &usual::Position {
        &self.state
    }

    #[inline(always)]
    pub(crate) fn colour(&self, side: Side) -> Colour {
        side.colour(self.state.turn())
    }

    /// The squares of one side's pieces.
    #[inline(always)]
    pub(crate) fn side(&self, side: Side) -> u64 {
        self.state.side(self.colour(side))
    }

    /// The squares of one side's pieces of a kind.
    #[inline(always)]
    pub(crate) fn pieces(&self, side: Side, piece: Piece) -> u64 {
        self.side(side) & self.state.kind(piece)
    }

    /// The pieces that `side` can capture.
    #[inline(always)]
    pub(crate) fn victims(&self, side: Side) -> u64 {
        self.victims[side.lane()]
    }

    /// The squares that each of one side's animals of a kind reaches, the one on the lower square
    /// first. A missing animal reaches none.
    #[inline(always)]
    pub(crate) fn walks(&self, side: Side, animal: Piece) -> [u64; 2] {
        let lanes = &self.walks[animal as usize - 1];
        [lanes[side.lane()], lanes[side.lane() + 1]]
    }

    /// The squares that either of them reaches.
    #[inline(always)]
    pub(crate) fn reach(&self, side: Side, animal: Piece) -> u64 {
        let [first, second] = self.walks(side, animal);
        first | second
    }

    /// The squares on which `side` could capture such a piece. For a pawn, that is every square
    /// that it reaches.
    #[inline(always)]
    pub(crate) fn hunted(&self, side: Side, prey: Piece) -> u64 {
        self.hunted[prey as usize][side.lane()]
    }
}

/// [`Bitboard::reach`] on four sets at once.
#[inline(always)]
fn reach<S: Simd>(simd: S, origins: S::Sets, empty: S::Sets, steps: u8) -> S::Sets {
    let mut reached = neighbours(simd, origins);
    for _ in 1..steps {
        reached = simd.or(reached, neighbours(simd, simd.and(reached, empty)));
    }
    reached
}

/// [`Bitboard::neighbours`] on four sets at once.
#[inline(always)]
fn neighbours<S: Simd>(simd: S, sets: S::Sets) -> S::Sets {
    let up = simd.shift(sets, 8);
    let down = simd.shift(sets, -8);

    // Masking after one shift and before the other lets both use one register.
    let off_file_a = simd.sets([!u64::FILE_A; 4]);
    let right = simd.and(simd.shift(sets, 1), off_file_a);
    let left = simd.shift(simd.and(sets, off_file_a), -1);

    simd.or(simd.or(up, down), simd.or(right, left))
}
