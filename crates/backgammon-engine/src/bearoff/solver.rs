//! The cube in a small bear-off at any score, by working back from the end of the game.
//!
//! No database could hold every score and match equity table, so each question has its own.

use std::hint::black_box;
use std::sync::OnceLock;

use oihan_backgammon::{Board, CHECKERS, Player, Position, Win};
use oihan_nn::{Level, dispatch};

use super::graph::{FINISH, Graph};
use super::home::Home;
use super::two_sided;
use crate::MAX_PLIES;
use crate::cube::context::{CubeContext, Equities, STATES, flipped};

/// For each depth of search, the most pairs of homes that may follow a bear-off with more than six
/// checkers on a side. Solving them takes a few times as long as an ordinary search of that depth.
const MAX_PAIRS: [usize; MAX_PLIES as usize + 1] = [1_000, 5_000, 50_000, 250_000, 1_000_000];

/// [`Equities`], padded to fill a SIMD register.
type Lanes = [f32; STATES.next_power_of_two()];

/// Solves one bear-off, when it is first asked about, and with it all that can follow.
pub struct Solver {
    start: Position,
    /// For the player on roll at the start, and for the opponent.
    racers: OnceLock<[Racer; 2]>,
}

impl Solver {
    /// The solver of a bear-off, if it is small enough for a search of this many `plies`.
    pub fn new(bearoff: &Position, plies: u32) -> Option<Solver> {
        let board = bearoff.board();
        let homes = |side| Home::of(side).descendant_count();
        let pairs = homes(board.mover()) * homes(board.opponent());

        let most_pairs = MAX_PAIRS[plies.min(MAX_PLIES) as usize];
        let is_small = two_sided::covers(board) || pairs <= most_pairs;
        is_small.then(|| Solver {
            start: *bearoff,
            racers: OnceLock::new(),
        })
    }

    /// Each state's equity if `player`, who is on roll on `board`, does not double now. `context` is
    /// that player's.
    pub fn equities(&self, player: Player, context: &CubeContext, board: &Board) -> Equities {
        let rolled_first = player == self.start.turn();
        let [first, second] = self.racers.get_or_init(|| {
            let other = context.other_side();
            let contexts = if rolled_first {
                [context, &other]
            } else {
                [&other, context]
            };
            dispatch!(Level::best(), |_| solve(self.start.board(), contexts))
        });

        let [mover, opponent] = if rolled_first {
            [first, second]
        } else {
            [second, first]
        };
        let own_place = mover.graph.place(Home::of(board.mover()));
        let others_place = opponent.graph.place(Home::of(board.opponent()));
        mover.rolling(own_place, opponent, others_place)
    }
}

/// One player's half of a solution.
struct Racer {
    graph: Graph,
    /// How far apart this player's successive places lie in either player's `equities`.
    stride: usize,
    /// For each pair of places, this player's equities when on roll, after the cube decision.
    equities: Vec<Lanes>,
}

impl Racer {
    #[inline(always)]
    fn index(&self, place: usize, opponent: &Racer, others_place: usize) -> usize {
        place * self.stride + others_place * opponent.stride
    }

    /// The equities of rolling without a double. The best play may differ between states of the
    /// cube.
    #[inline(always)]
    fn rolling(&self, place: usize, opponent: &Racer, others_place: usize) -> Equities {
        let reply = |end| opponent.equities[self.index(end, opponent, others_place)];

        // A compiler that sees the padding go unused splits the register, which is slower.
        let [replies @ .., _] = black_box(self.graph.mean_of_least(place, reply));
        flipped(&replies)
    }

    /// Fills in one pair of places. All those with fewer pips on this side must be known.
    #[inline(always)]
    fn settle(
        &mut self,
        context: &CubeContext,
        place: usize,
        opponent: &Racer,
        others_place: usize,
    ) {
        let equities = match (place, others_place) {
            // A player who has finished is never on roll.
            (FINISH, _) => return,
            (_, FINISH) if self.graph.homes()[place].checkers() == CHECKERS => {
                context.lost(Win::Gammon)
            }
            (_, FINISH) => context.lost(Win::Single),
            _ => context.decide(&self.rolling(place, opponent, others_place)),
        };

        let index = self.index(place, opponent, others_place);
        self.equities[index][..STATES].copy_from_slice(&equities);
    }
}

/// `contexts` are those of the player on roll and of the opponent.
#[inline(always)]
fn solve(board: &Board, contexts: [&CubeContext; 2]) -> [Racer; 2] {
    let own_graph = Graph::from(Home::of(board.mover()));
    let others_graph = Graph::from(Home::of(board.opponent()));
    let rows = own_graph.homes().len();
    let columns = others_graph.homes().len();

    let racer = |graph, stride| Racer {
        graph,
        stride,
        equities: vec![Lanes::default(); rows * columns],
    };
    let mut mover = racer(own_graph, columns);
    let mut opponent = racer(others_graph, 1);

    for row in 0..rows {
        for column in 0..columns {
            mover.settle(contexts[0], row, &opponent, column);
            opponent.settle(contexts[1], column, &mover, row);
        }
    }
    [mover, opponent]
}
