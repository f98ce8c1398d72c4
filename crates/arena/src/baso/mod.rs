//! Baso Xake in the arena: the referee, its players, and the Universal Game Interface.

mod openings;
mod options;
mod players;
mod ugi_client;
mod ugi_server;

use oihan_baso::{Board, Move};
use oihan_search::{Clock, Limits};

pub use openings::Openings;
pub use options::{MatchOptions, Starts};
pub use players::entrant;
pub use ugi_server::serve_ugi;

pub use crate::TimeControl;
use crate::{Entrant, Error, Fault, Game, Roster, Seats, Verdict};

/// The referee. White has seat 0, and each opening is played once with each player as White.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BasoXake {
    /// How long players may think; 50 ms a move by default.
    pub time_control: TimeControl,
    /// Where games start.
    pub openings: Openings,
}

impl Default for BasoXake {
    fn default() -> BasoXake {
        BasoXake::new(TimeControl::default())
    }
}

impl BasoXake {
    /// Games at this time control from random openings.
    pub fn new(time_control: TimeControl) -> BasoXake {
        BasoXake {
            time_control,
            openings: Openings::default(),
        }
    }
}

/// What a player sees on its turn.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Turn {
    /// The game so far.
    pub board: Board,
    /// The time control, as limits for this move.
    pub limits: Limits,
    /// White's and Black's clocks, if the game has them.
    pub clocks: Option<[Clock; 2]>,
}

fn play_out(turn: &mut Turn, seats: &mut Seats<BasoXake>) -> Verdict {
    loop {
        if let Some(outcome) = turn.board.outcome() {
            return Verdict::finished(outcome.winner.map(|winner| winner as usize), outcome.reason);
        }
        let seat = turn.board.position().turn() as usize;
        turn.limits.clock = turn.clocks.map(|clocks| clocks[seat]);
        let played = seats.ask(seat, turn).and_then(|(mv, elapsed)| {
            if let Some(clock) = turn.clocks.as_mut().map(|clocks| &mut clocks[seat]) {
                let left = clock
                    .remaining
                    .checked_sub(elapsed)
                    .ok_or_else(|| Fault::new("lost on time"))?;
                clock.remaining = left.saturating_add(clock.increment);
            }
            turn.board.push(mv).map_err(Fault::new)
        });
        if let Err(fault) = played {
            return Verdict::forfeited(seat, &fault);
        }
    }
}

impl Game for BasoXake {
    type View = Turn;
    type Action = Move;
    type Scratch = ();

    fn description(&self) -> String {
        let control = match self.time_control {
            TimeControl::PerMove(time) => format!("{} s a move", time.as_secs_f64()),
            TimeControl::Nodes(nodes) => format!("{nodes} nodes a move"),
            TimeControl::Depth(depth) => format!("depth {depth}"),
            TimeControl::Clock(clock) => {
                format!(
                    "{}+{} s",
                    clock.remaining.as_secs_f64(),
                    clock.increment.as_secs_f64()
                )
            }
        };
        format!("Baso Xake, {control}, {}", self.openings)
    }

    fn play(&self, (): &mut (), seed: u64, pair: u64, seats: &mut Seats<Self>) -> Verdict {
        let mut turn = Turn {
            board: self.openings.get(seed, pair),
            limits: Limits::new(),
            clocks: None,
        };
        match self.time_control {
            TimeControl::PerMove(time) => turn.limits.time = Some(time),
            TimeControl::Nodes(nodes) => turn.limits.nodes = Some(nodes),
            TimeControl::Depth(depth) => turn.limits.depth = Some(depth),
            TimeControl::Clock(clock) => turn.clocks = Some([clock; 2]),
        }
        let verdict = play_out(&mut turn, seats);
        Verdict {
            transcript: Some(openings::write_game(&turn.board)),
            ..verdict
        }
    }
}

impl Roster for BasoXake {
    fn entrant(&self, description: &str) -> Result<Entrant<Self>, Error> {
        entrant(description)
    }
}
