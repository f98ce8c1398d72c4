//! The thread that owns the player and does what it is asked in order, and the one that writes.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::mpsc::{Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use oihan_search::any::{Analysis, Board, Line, State};
use oihan_search::{Limits, Stop};

use crate::entrant::Factory;
use crate::player::caught;
use crate::search::Turn;
use crate::search::players::as_number;
use crate::search::turn::Listener;
use crate::seats::Seat;
use crate::{Fault, Game};

/// What is said for a best move when there is none, as in a finished game.
const NO_MOVE: &str = "0000";

/// The protocol has no seed for a player's random choices.
const SEED: u64 = 0;

/// How often an infinite search that has run out of things to do looks for `stop`.
const IDLE_INTERVAL: Duration = Duration::from_millis(1);

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The way to the client, from any thread. `None` follows the last line, since a player that has
/// hung may never let go of its copy.
#[derive(Clone)]
pub struct Output(pub Sender<Option<String>>);

impl Output {
    pub fn say(&self, line: impl Into<String>) {
        // Once the other side has gone, the input ends too.
        let _ = self.0.send(Some(line.into()));
    }

    pub fn complain(&self, why: impl Display) {
        self.say(format!("info string error: {why}"));
    }
}

pub fn write_lines(lines: Receiver<Option<String>>, mut writer: impl Write) -> io::Result<()> {
    while let Ok(Some(line)) = lines.recv() {
        writer.write_all((line + "\n").as_bytes())?;
        writer.flush()?;
    }
    Ok(())
}

pub struct Search {
    pub board: Board,
    pub limits: Limits,
    pub lines: usize,
    pub is_infinite: bool,
    pub stop: Stop,
    /// The reader counts these to see whether a search is unanswered.
    pub pending: Arc<()>,
}

pub enum Job<G: Game> {
    /// Replaces the player.
    Start(Arc<Factory<G>>),
    NewGame,
    Search(Box<Search>),
    /// Is dropped once the jobs before it are done.
    Ready(Sender<()>),
}

pub struct Worker {
    pub output: Output,
}

/// Even after a panic, the writer must not be left waiting.
impl Drop for Worker {
    fn drop(&mut self) {
        let _ = self.output.0.send(None);
    }
}

impl Worker {
    pub fn run<G: Game<View = Turn, Action = usize>>(self, jobs: Receiver<Job<G>>) {
        let new_game = |seat: &mut Seat<G>| seat.ask(|player| player.new_game(SEED, &Stop::new()));
        let mut seat = Seat::new(Err(Fault::new("there is no player")));

        for job in jobs {
            match job {
                Job::Start(factory) => {
                    // The old player's memory is freed first.
                    drop(seat);
                    seat = Seat::new(caught(&*factory));
                    // Options that must agree are set one by one, so only a search minds a fault.
                    let _ = new_game(&mut seat);
                }
                Job::NewGame => new_game(&mut seat).unwrap_or_else(|why| self.output.complain(why)),
                Job::Search(search) => self.answer(&mut seat, *search),
                Job::Ready(signal) => drop(signal),
            }
        }
    }

    fn answer<G: Game<View = Turn, Action = usize>>(&self, seat: &mut Seat<G>, search: Search) {
        let best_move = self.search(seat, &search).unwrap_or_else(|why| {
            self.output.complain(&why);
            NO_MOVE.to_owned()
        });
        while search.is_infinite && !search.stop.is_stopped() {
            thread::sleep(IDLE_INTERVAL);
        }

        // The client may send more set-up and `isready` as soon as it has read the move.
        drop(search.pending);
        self.output.say(format!("bestmove {best_move}"));
    }

    fn search<G: Game<View = Turn, Action = usize>>(
        &self,
        seat: &mut Seat<G>,
        search: &Search,
    ) -> Result<String, Fault> {
        let state = search.board.state();
        if state.actions() == 0 {
            return Err(Fault::new("the game is over"));
        }
        if state.is_before_roll() {
            return Err(Fault::new("the position's moves must end with the roll"));
        }

        let reporter = Arc::new(Reporter {
            state: state.clone(),
            output: self.output.clone(),
            shown: Mutex::default(),
        });
        let listening = Arc::clone(&reporter);

        let mut turn = Turn::new(search.board.clone(), search.limits.clone());
        turn.listener = Some(Listener {
            lines: search.lines,
            report: Arc::new(move |so_far| listening.report(so_far)),
        });

        let action = match seat.ask(|player| player.act(&turn, &search.stop)) {
            // A player may drop its search when it is stopped, but the client needs a move.
            Err(fault) if fault == Fault::stopped() => reporter.best_action(),
            answer => answer?,
        };
        if action >= state.actions() {
            return Err(Fault::new("the player chose an illegal move"));
        }
        Ok(state.write(action))
    }
}

/// Sends the `info` lines of one search.
struct Reporter {
    state: State,
    output: Output,
    shown: Mutex<Vec<Line>>,
}

impl Reporter {
    fn best_action(&self) -> usize {
        lock(&self.shown).first().map_or(0, |line| line.pv[0])
    }

    fn report(&self, analysis: &Analysis) {
        let shown = std::mem::replace(&mut *lock(&self.shown), analysis.lines.clone());
        if shown == analysis.lines {
            return;
        }

        let nodes = analysis.nodes;
        let time = analysis.elapsed.as_millis();
        let seconds = analysis.elapsed.max(Duration::from_micros(1)).as_secs_f64();
        let speed = (nodes as f64 / seconds) as u64;

        for (line, rank) in analysis.lines.iter().zip(1..) {
            let depth = line.depth;
            let pv = self.state.write_line(&line.pv).join(" ");

            // A mate is counted in moves, each of which is two plies.
            let score = match (line.score.plies_to_win(), line.score.plies_to_loss()) {
                (Some(plies), _) => format!("mate {}", plies.div_ceil(2)),
                (_, Some(plies)) => format!("mate -{}", plies.div_ceil(2)),
                _ => format!("cp {}", as_number(line.score)),
            };
            self.output.say(format!(
                "info depth {depth} multipv {rank} score {score} time {time} nodes {nodes} \
                 nps {speed} pv {pv}"
            ));
        }
    }
}
