//! Any search game with a notation over the protocol.

use std::io::{BufRead, Write};
use std::sync::mpsc::{Receiver, channel};
use std::thread;

use oihan_search::{Limits, Stop};

use super::engine::{Engine, Info, Report};
use super::server;
use crate::search::{Notation, Referee, Rules, Thought, Turn};
use crate::seats::Seat;
use crate::turns::InProgress;
use crate::{Entrant, Error, Fault};

/// The protocol has no seed for a searcher's lots.
const SEED: u64 = 0;

/// Serves a game of your own until `quit` or the end of `input`.
///
/// The entrant may be any player of the game. It searches under the limits of each `go`, unless it
/// has its own, and a [`Thinker`](crate::search::Thinker) sends `info` lines as it goes. A line
/// that is wrong gets `info string error: …` and changes nothing. Lines may be up to 1 MB long.
///
/// ```
#[doc = include_str!("../../search/stones.md")]
/// use oihan_arena::Roster;
/// use oihan_arena::protocols::ugi;
/// use oihan_arena::search::{Notation, Referee};
///
/// impl Notation for Stones {
///     fn write_move(&self, _: &u8, taken: u8) -> String {
///         taken.to_string()
///     }
///
///     fn write_position(&self, left: &u8) -> String {
///         left.to_string()
///     }
///
///     fn parse_position(&self, text: &str) -> Result<u8, String> {
///         text.parse().map_err(|_| "expected a number of stones".into())
///     }
/// }
///
/// let referee = Referee::new(Stones, 21);
/// let engine = referee.entrant("alphabeta:hash=1")?;
///
/// // A real engine passes `stdin().lock()` and `stdout()`.
/// let commands = "position fen 11 moves 1\ngo depth 9\n";
/// let mut replies = Vec::new();
/// ugi::serve(referee, &engine, commands.as_bytes(), &mut replies)?;
///
/// assert!(replies.ends_with(b"bestmove 2\n"));
/// # Ok::<(), oihan_arena::Error>(())
/// ```
pub fn serve<G: Rules + Notation>(
    referee: Referee<G>,
    entrant: &Entrant<Referee<G>>,
    input: impl BufRead,
    output: impl Write + Send,
) -> Result<(), Error> {
    entrant.start().map_err(|fault| entrant.failed(&fault))?;

    let start_engine = || {
        let mut engine = Served(Seat::new(entrant.start()));
        // A client need not announce its first game. A fault here will show again in the search.
        let _ = engine.new_game();
        engine
    };
    let start = referee.with_notation().start();
    Ok(server::serve(
        start_engine,
        Vec::new(),
        start,
        input,
        output,
    )?)
}

struct Served<G: Rules>(Seat<Referee<G>>);

/// Passes on a searcher's thoughts until there are no more, and returns the last one's move.
fn relay<G: Rules>(
    turn: &Turn<G>,
    thoughts: Receiver<Option<Thought<G::Move>>>,
    report: Report,
) -> Option<G::Move> {
    let mut best_move = None;
    while let Ok(Some(thought)) = thoughts.recv() {
        best_move = thought.pv.first().copied();
        report(vec![Info {
            depth: thought.depth,
            score: thought.score,
            nodes: thought.nodes,
            elapsed: thought.elapsed,
            pv: turn.words_for(&thought.pv),
        }]);
    }
    best_move
}

impl<G: Rules> Engine for Served<G> {
    type Turn = Turn<G>;

    fn new_game(&mut self) -> Result<(), Fault> {
        self.0.ask(|player| player.new_game(SEED, &Stop::new()))
    }

    fn search(&mut self, turn: &Turn<G>, limits: &Limits, report: Report) -> Result<String, Fault> {
        let Some(&first_legal) = turn.moves.first() else {
            return Err(Fault::new("the game is over"));
        };
        let stop = limits.stop.clone().unwrap_or_default();
        let (listener, thoughts) = channel();

        let mut watched = turn.clone();
        watched.allow(limits.clone(), None);
        watched.listener = Some(listener.clone());

        let chosen = thread::scope(|scope| {
            let relaying = scope.spawn(|| relay(turn, thoughts, report));
            let answer = self.0.ask(|player| player.act(&watched, &stop));

            let _ = listener.send(None);
            let best_so_far = relaying.join().ok().flatten();
            match answer {
                // A player may drop its search when it is stopped, but the client needs a move.
                Err(_) if stop.is_stopped() => Ok(best_so_far.unwrap_or(first_legal)),
                answer => answer,
            }
        })?;

        let word = turn.words_for(&[chosen]).pop();
        word.ok_or_else(|| Fault::new("the player chose an illegal move"))
    }
}
