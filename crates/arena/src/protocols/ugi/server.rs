//! The engine's side of the protocol. This thread reads and a [`Worker`] searches, so that
//! `isready`, `query` and `stop` are answered during a search.

use std::io::{BufRead, Write};
use std::panic::resume_unwind;
use std::sync::Arc;
use std::sync::mpsc::{Sender, channel};
use std::{mem, thread};

use oihan_files::quoted;
use oihan_search::any::{AnyGame, Board, Driver, Level};
use oihan_search::{MAX_TABLE_MB, MAX_THREADS, Stop, alphabeta};

use super::commands::{Go, Spin, name_and_value};
use super::worker::{Job, Output, Search, Worker, write_lines};
use crate::entrant::Factory;
use crate::protocols::lines::{Line, read_line};
use crate::search::{Thinker, Turn};
use crate::{Error, Fault, Game};

const MAX_LINE_MB: usize = 1;

/// More than a position of most games has moves.
const MAX_MULTIPV: usize = 256;

/// A game as the server offers it, with any options that change it.
pub trait Served {
    /// The name and the default of each option.
    const OPTIONS: &[(&str, &str)] = &[];

    fn game(&self) -> &AnyGame;

    fn set_option(&mut self, _name: &str, _value: &str) -> Result<(), Fault> {
        Ok(())
    }

    fn read(&self, transcript: &str) -> Result<Board, oihan_search::Error> {
        self.game().parse_transcript(transcript)
    }
}

impl Served for AnyGame {
    fn game(&self) -> &AnyGame {
        self
    }
}

/// How the client has set up the game's best driver.
struct EngineOptions {
    threads: usize,
    memory_mb: Option<usize>,
    multipv: usize,
    level: Option<Level>,
}

/// Serves until `quit` or the end of `input`, or until the game's own code fails outside a search.
/// With no `player`, the game's best driver plays.
pub fn serve<G: Game<View = Turn, Action = usize>>(
    served: impl Served,
    player: Option<Arc<Factory<G>>>,
    input: impl BufRead,
    output: impl Write + Send,
) -> Result<(), Error> {
    let (lines, outbox) = channel();
    let (jobs, queue) = channel();

    let reader = Reader {
        board: served.game().board(),
        served,
        player,
        options: EngineOptions {
            threads: 1,
            memory_mb: None,
            multipv: 1,
            level: None,
        },
        stop: Stop::new(),
        is_infinite: false,
        jobs,
        output: Output(lines.clone()),
        pending: Arc::default(),
    };
    reader.restart_engine();

    thread::scope(|scope| {
        let worker = Worker {
            output: Output(lines),
        };
        let writing = thread::Builder::new().spawn_scoped(scope, || write_lines(outbox, output))?;
        let working = thread::Builder::new().spawn_scoped(scope, || worker.run(queue))?;

        let ending = reader.run(input);
        working.join().unwrap_or_else(|panic| resume_unwind(panic));
        let written = writing.join().unwrap_or_else(|panic| resume_unwind(panic));
        ending.and(written.map_err(Error::Io))
    })
}

struct Reader<S, G: Game> {
    served: S,
    player: Option<Arc<Factory<G>>>,
    options: EngineOptions,
    board: Board,
    /// Shared by every search asked for since the last `stop`.
    stop: Stop,
    /// Each of those holds a copy until it is answered.
    pending: Arc<()>,
    /// Whether the last of them waits for `stop`.
    is_infinite: bool,
    jobs: Sender<Job<G>>,
    output: Output,
}

/// If a game's notation panics, an infinite search must not keep the server from ending.
impl<S, G: Game> Drop for Reader<S, G> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.stop.stop();
        }
    }
}

impl<S: Served, G: Game<View = Turn, Action = usize>> Reader<S, G> {
    fn run(mut self, mut input: impl BufRead) -> Result<(), Error> {
        let ending = loop {
            match read_line(&mut input, MAX_LINE_MB << 20) {
                Ok(Line::Text(line)) if line.split_whitespace().next() == Some("quit") => {
                    break Ok(());
                }
                Ok(Line::Text(line)) => {
                    if let Err(why) = self.obey(&line) {
                        self.output.complain(why);
                    }
                    if let Err(error) = self.board.state().check() {
                        break Err(Error::Game(error));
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
                Err(error) => break Err(error.into()),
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
            "isready" => self.say_when_ready(),
            "setoption" => self.set_option(arguments)?,
            "uginewgame" => {
                self.set_board(self.served.game().board());
                self.queue(Job::NewGame);
            }
            "position" => self.set_board(self.served.read(arguments)?),
            "go" => self.go(arguments),
            "stop" => self.stop_searches(),
            "query" => {
                let response = self.query(arguments)?;
                self.output.say(format!("response {response}"));
            }
            "" => {}
            _ => return Err(Fault::new(format!("unknown command {}", quoted(command)))),
        }
        Ok(())
    }

    fn queue(&self, job: Job<G>) {
        // The worker is gone only if it has panicked, and that comes out when the server ends.
        let _ = self.jobs.send(job);
    }

    /// It waits for all set-up, but not for a search that the client may be about to stop.
    fn say_when_ready(&self) {
        if Arc::strong_count(&self.pending) == 1 {
            let (signal, done) = channel();
            self.queue(Job::Ready(signal));
            let _ = done.recv();
        }
        self.output.say("readyok");
    }

    fn restart_engine(&self) {
        let EngineOptions {
            threads,
            memory_mb,
            level,
            ..
        } = self.options;
        let game = self.board.game().clone();

        let best: Arc<Factory<G>> = Arc::new(move || {
            let engine = game.engine(Driver::Best { threads, memory_mb })?;
            Ok(Box::new(Thinker::new(engine).level(level)))
        });
        self.queue(Job::Start(self.player.clone().unwrap_or(best)));
    }

    fn spins(&self) -> Vec<Spin> {
        if self.player.is_some() {
            return Vec::new();
        }

        let table_mb = alphabeta::Options::default().table_mb;
        vec![
            Spin("Threads", 1, 1..=MAX_THREADS),
            Spin("Hash", table_mb, 1..=MAX_TABLE_MB),
            Spin("MultiPV", 1, 1..=MAX_MULTIPV),
            Spin("Level", 0, 0..=Level::MAX.number() as usize),
        ]
    }

    /// An engine knows only the rules and the evaluation that it was made for.
    fn set_board(&mut self, board: Board) {
        let old = mem::replace(&mut self.board, board);
        if !Arc::ptr_eq(old.game().drivers(), self.board.game().drivers()) {
            self.restart_engine();
        }
    }

    fn introduce(&self) {
        let output = &self.output;
        output.say(concat!("id name oihan ", env!("CARGO_PKG_VERSION")));
        output.say("id author the oihan developers");

        for Spin(name, default, range) in self.spins() {
            let (least, most) = range.into_inner();
            output.say(format!(
                "option name {name} type spin default {default} min {least} max {most}"
            ));
        }
        for (name, default) in S::OPTIONS {
            output.say(format!("option name {name} type string default {default}"));
        }
        output.say("ugiok");
    }

    fn set_option(&mut self, arguments: &str) -> Result<(), Fault> {
        let (name, value) = name_and_value(arguments)?;
        let is_named = |other: &str| other.eq_ignore_ascii_case(name);

        if let Some((name, _)) = S::OPTIONS.iter().find(|(other, _)| is_named(other)) {
            self.served.set_option(name, value)?;

            // The position stays, unless it is now of another game.
            let game = self.served.game();
            let kept = self.served.read(&self.board.transcript()).ok();
            let kept = kept.filter(|_| game.name() == self.board.game().name());
            self.set_board(kept.unwrap_or_else(|| game.board()));
            return Ok(());
        }

        let Some(spin) = self.spins().into_iter().find(|spin| is_named(spin.0)) else {
            return Err(Fault::new(format!("there is no option {}", quoted(name))));
        };
        match (spin.0, spin.parse(value)?) {
            ("Threads", threads) => self.options.threads = threads,
            ("Hash", megabytes) => self.options.memory_mb = Some(megabytes),
            // Level 0 is no level, which is full strength.
            ("Level", level) => self.options.level = Level::new(level as u32).ok(),
            (_, lines) => {
                self.options.multipv = lines;
                return Ok(());
            }
        }
        self.restart_engine();
        Ok(())
    }

    fn go(&mut self, arguments: &str) {
        // Nothing else would end an infinite search, and this one would wait behind it for ever.
        if self.is_infinite {
            self.stop_searches();
        }

        let go = Go::parse(arguments, self.board.state().player());
        for complaint in &go.complaints {
            self.output.complain(complaint);
        }

        self.is_infinite = go.is_infinite;
        self.queue(Job::Search(Box::new(Search {
            board: self.board.clone(),
            limits: go.limits,
            lines: self.options.multipv,
            is_infinite: go.is_infinite,
            stop: self.stop.clone(),
            pending: Arc::clone(&self.pending),
        })));
    }

    fn stop_searches(&mut self) {
        mem::take(&mut self.stop).stop();
        self.pending = Arc::default();
        self.is_infinite = false;
    }

    fn query(&self, question: &str) -> Result<&'static str, Fault> {
        let truth = |is_true| if is_true { "true" } else { "false" };
        let ending = self.board.ending();

        Ok(match question {
            "p1turn" => truth(self.board.state().player() == 0),
            "gameover" => truth(ending.is_some()),
            "result" => match ending.map(|ending| ending.winner()) {
                None => "none",
                Some(None) => "draw",
                Some(Some(0)) => "p1win",
                Some(Some(_)) => "p2win",
            },
            _ => {
                let why = format!("there is no query {}", quoted(question));
                return Err(Fault::new(why));
            }
        })
    }
}
