//! The engine's side of the protocol. This thread reads and a [`Worker`] searches, so that
//! `isready`, `query` and `stop` are answered during a search.

use std::io::{self, BufRead, Write};
use std::panic::resume_unwind;
use std::sync::mpsc::{Sender, channel};
use std::{mem, thread};

use oihan_files::quoted;
use oihan_search::Stop;

use super::Spoken;
use super::engine::Engine;
use super::go::Go;
use super::options::{EngineOption, SetOption};
use super::worker::{Job, Output, Search, Status, Worker};
use crate::Fault;
use crate::protocols::lines::{Line, read_line};

const MAX_LINE_MB: usize = 1;

/// Serves an engine with these options until `quit` or the end of `input`. Games begin at `start`.
pub fn serve<E: Engine>(
    start_engine: impl FnOnce() -> E + Send,
    options: Vec<EngineOption>,
    start: E::Turn,
    input: impl BufRead,
    output: impl Write + Send,
) -> io::Result<()> {
    let output = &Output::new(output);
    let status = &Status::default();

    thread::scope(|scope| {
        let (jobs, queue) = channel();
        let reader = Reader {
            options,
            turn: start.clone(),
            start,
            stop: Stop::new(),
            is_infinite: false,
            jobs,
            output,
            status,
        };
        let worker = Worker { output, status };

        // Starting the engine is the worker's first job.
        status.add_job();
        let work = || worker.run(start_engine, queue);
        let working = thread::Builder::new().spawn_scoped(scope, work)?;

        let ending = reader.run(input);
        working.join().unwrap_or_else(|panic| resume_unwind(panic));
        ending
    })
}

struct Reader<'a, T, W> {
    options: Vec<EngineOption>,
    start: T,
    turn: T,
    /// Shared by every search asked for since the last `stop`.
    stop: Stop,
    /// Whether the last of them waits for `stop`.
    is_infinite: bool,
    jobs: Sender<Job<T>>,
    output: &'a Output<W>,
    status: &'a Status,
}

/// If a game's notation panics, an infinite search must not keep the server from ending.
impl<T, W> Drop for Reader<'_, T, W> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.stop.stop();
        }
    }
}

impl<T: Spoken, W: Write> Reader<'_, T, W> {
    fn run(mut self, mut input: impl BufRead) -> io::Result<()> {
        let ending = loop {
            match read_line(&mut input, MAX_LINE_MB << 20) {
                Ok(Line::Text(line)) if line.split_whitespace().next() == Some("quit") => {
                    break Ok(());
                }
                Ok(Line::Text(line)) => {
                    if let Err(why) = self.obey(&line) {
                        self.output.complain(why);
                    }
                }
                Ok(Line::TooLong) => {
                    let why = format!("the line is longer than {MAX_LINE_MB} MB");
                    self.output.complain(why);
                    // If this fails, so will the next read.
                    let _ = input.skip_until(b'\n');
                }
                // A script that ends its input still wants the searches that it asked for.
                Ok(Line::End) if !self.is_infinite => return Ok(()),
                Ok(Line::End) => break Ok(()),
                Err(error) => break Err(error),
            }
        };

        self.stop_searches();
        ending
    }

    fn obey(&mut self, line: &str) -> Result<(), Fault> {
        let (command, arguments) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let arguments = arguments.trim();

        match command {
            "ugi" => self.introduce(),
            "isready" => {
                self.status.wait_until_ready();
                self.output.say("readyok");
            }
            "setoption" => {
                let option = SetOption::parse(arguments, &self.options)?;
                if let Some(start) = T::start_after(&option)? {
                    self.turn = start.clone();
                    self.start = start;
                }
                self.queue(Job::SetOption(option));
            }
            "uginewgame" => {
                self.turn = self.start.clone();
                self.queue(Job::NewGame);
            }
            "position" => self.set_position(arguments)?,
            "go" => self.go(arguments),
            "stop" => self.stop_searches(),
            "query" => {
                let response = self.query(arguments)?;
                self.output.say(&format!("response {response}"));
            }
            "" => {}
            _ => return Err(Fault::new(format!("unknown command {}", quoted(command)))),
        }
        Ok(())
    }

    fn queue(&self, job: Job<T>) {
        self.status.add_job();
        // The worker is gone only if it has panicked, and that comes out when the server ends.
        let _ = self.jobs.send(job);
    }

    fn introduce(&self) {
        let output = self.output;
        output.say(concat!("id name oihan ", env!("CARGO_PKG_VERSION")));
        output.say("id author the oihan developers");

        for option in &self.options {
            output.say(&option.to_string());
        }
        output.say("ugiok");
    }

    fn set_position(&mut self, transcript: &str) -> Result<(), Fault> {
        if !transcript.starts_with("startpos") && !transcript.starts_with("fen") {
            return Err(Fault::new("expected position startpos or position fen"));
        }
        self.turn = self.start.read_transcript(transcript)?;
        Ok(())
    }

    fn go(&mut self, arguments: &str) {
        // Nothing else would end an infinite search, and this one would wait behind it for ever.
        if self.is_infinite {
            self.stop_searches();
        }

        let go = Go::parse(arguments, self.turn.seat_to_move());
        for complaint in &go.complaints {
            self.output.complain(complaint);
        }

        self.is_infinite = go.is_infinite;
        self.queue(Job::Search(Box::new(Search {
            turn: self.turn.clone(),
            limits: go.limits,
            is_infinite: go.is_infinite,
            stop: self.stop.clone(),
        })));
    }

    fn stop_searches(&mut self) {
        mem::take(&mut self.stop).stop();
        self.is_infinite = false;
    }

    fn query(&self, question: &str) -> Result<&'static str, Fault> {
        let truth = |is_true| if is_true { "true" } else { "false" };
        let verdict = self.turn.verdict();

        Ok(match question {
            "p1turn" => truth(self.turn.seat_to_move() == 0),
            "gameover" => truth(verdict.is_some()),
            "result" => match verdict.map(|verdict| verdict.winner()) {
                None => "none",
                Some(None) => "draw",
                Some(Some(0)) => "p1win",
                Some(Some(_)) => "p2win",
            },
            _ => {
                return Err(Fault::new(format!(
                    "there is no query {}",
                    quoted(question)
                )));
            }
        })
    }
}
