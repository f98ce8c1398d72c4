//! The thread that owns the engine, and does what it is asked in order.

use std::fmt::Display;
use std::io::Write;
use std::sync::mpsc::Receiver;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use oihan_search::{Limits, Stop};

use super::engine::{Engine, Info};
use super::options::SetOption;
use crate::Fault;

/// What is said for a best move when there is none, as in a finished game.
const NO_MOVE: &str = "0000";

/// How often an infinite search that has run out of things to do looks for `stop`.
const IDLE_INTERVAL: Duration = Duration::from_millis(1);

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The way to the client, which both threads use.
pub struct Output<W>(Mutex<W>);

impl<W: Write> Output<W> {
    pub fn new(writer: W) -> Self {
        Output(Mutex::new(writer))
    }

    pub fn say(&self, line: &str) {
        let mut writer = lock(&self.0);
        // Once the other side has gone, the input ends too.
        let _ = writer.write_all(format!("{line}\n").as_bytes());
        let _ = writer.flush();
    }

    pub fn complain(&self, why: impl Display) {
        self.say(&format!("info string error: {why}"));
    }
}

pub struct Search<T> {
    pub turn: T,
    pub limits: Limits,
    pub is_infinite: bool,
    pub stop: Stop,
}

pub enum Job<T> {
    SetOption(SetOption),
    NewGame,
    Search(Box<Search<T>>),
}

#[derive(Default)]
struct Activity {
    unfinished_jobs: usize,
    /// The stop handle of the search that is running, if one is.
    search: Option<Stop>,
    has_ended: bool,
}

impl Activity {
    fn is_ready(&self) -> bool {
        let is_thinking = self.search.as_ref().is_some_and(|stop| !stop.is_stopped());
        self.unfinished_jobs == 0 || is_thinking || self.has_ended
    }
}

/// Lets the reader see what the worker is doing, so that it can answer `isready` truthfully.
#[derive(Default)]
pub struct Status {
    activity: Mutex<Activity>,
    changed: Condvar,
}

impl Status {
    fn change(&self, change: impl FnOnce(&mut Activity)) {
        change(&mut lock(&self.activity));
        self.changed.notify_all();
    }

    pub fn add_job(&self) {
        self.change(|activity| activity.unfinished_jobs += 1);
    }

    fn finish_job(&self) {
        self.change(|activity| activity.unfinished_jobs -= 1);
    }

    /// Waits until all set-up is done. It does not wait for a search that is meant to go on, since
    /// the client may be about to stop it.
    pub fn wait_until_ready(&self) {
        let is_busy = |activity: &mut Activity| !activity.is_ready();
        drop(self.changed.wait_while(lock(&self.activity), is_busy));
    }
}

pub struct Worker<'a, W> {
    pub output: &'a Output<W>,
    pub status: &'a Status,
}

/// Even if the engine panics, the reader must not be left waiting.
impl<W> Drop for Worker<'_, W> {
    fn drop(&mut self) {
        self.status.change(|activity| activity.has_ended = true);
    }
}

impl<W: Write + Send> Worker<'_, W> {
    pub fn run<E: Engine>(self, start_engine: impl FnOnce() -> E, jobs: Receiver<Job<E::Turn>>) {
        let mut engine = start_engine();
        self.status.finish_job();

        for job in jobs {
            let outcome = match job {
                Job::SetOption(option) => engine.set_option(option),
                Job::NewGame => engine.new_game(),
                Job::Search(search) => {
                    self.answer(&mut engine, &search);
                    Ok(())
                }
            };

            if let Err(why) = outcome {
                self.output.complain(why);
            }
            self.status.finish_job();
        }
    }

    fn answer<E: Engine>(&self, engine: &mut E, search: &Search<E::Turn>) {
        let stop = &search.stop;
        self.status
            .change(|activity| activity.search = Some(stop.clone()));

        let best_move = self.search(engine, search).unwrap_or_else(|why| {
            self.output.complain(&why);
            NO_MOVE.to_owned()
        });
        while search.is_infinite && !stop.is_stopped() {
            thread::sleep(IDLE_INTERVAL);
        }

        // The client may send more set-up and `isready` as soon as it has read the move.
        self.status.change(|activity| activity.search = None);
        self.output.say(&format!("bestmove {best_move}"));
    }

    fn search<E: Engine>(&self, engine: &mut E, search: &Search<E::Turn>) -> Result<String, Fault> {
        let mut shown: Vec<Info> = Vec::new();
        let mut report = |lines: Vec<Info>| {
            let is_old_news = lines.len() == shown.len()
                && lines.iter().zip(&shown).all(|(new, old)| new.repeats(old));
            if is_old_news {
                return;
            }

            for (info, rank) in lines.iter().zip(1..) {
                self.output.say(&info.line(rank));
            }
            shown = lines;
        };

        let limits = search.limits.clone().stop(&search.stop);
        engine.search(&search.turn, &limits, &mut report)
    }
}
