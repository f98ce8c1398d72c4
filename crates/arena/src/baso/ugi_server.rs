//! The engine's side of the Universal Game Interface. Searches run in order on one worker, so that the reader can
//! always answer `isready`, `query` and `stop`.

use std::io::{self, BufRead, Write};
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use oihan_baso::{Board, Colour, DrawRules};
use oihan_baso_engine::{Engine, EngineOptions, Evaluation, Level, Line, Weights};
use oihan_files::quoted;
use oihan_search::alphabeta::MAX_TABLE_MB;
use oihan_search::{Clock, Limits, MAX_DEPTH, MAX_THREADS, Stop};

use super::openings::read_game;
use crate::lines::{self, read_line};

const MAX_LINE: usize = 1 << 20;
/// Name, default, minimum and maximum.
const SPINS: [(&str, usize, usize, usize); 4] = [
    ("Threads", 1, 1, MAX_THREADS),
    ("Hash", 16, 1, MAX_TABLE_MB),
    ("MultiPV", 1, 1, 256),
    ("Level", 0, 0, 10),
];

struct Search {
    board: Board,
    limits: Limits,
    /// The answer waits for `stop`.
    infinite: bool,
    multipv: usize,
    level: Option<Level>,
}

enum Job {
    Configure(EngineOptions),
    NewGame,
    Search(Box<Search>),
}

fn info(index: usize, line: &Line) -> String {
    let score = match (line.score.plies_to_win(), line.score.plies_to_loss()) {
        (Some(plies), _) => format!("mate {}", plies.div_ceil(2)),
        (_, Some(plies)) => format!("mate -{}", plies.div_ceil(2)),
        _ => format!("cp {}", line.score.estimate().unwrap_or(0)),
    };
    let (time, nps) = (
        line.elapsed.as_millis(),
        (line.nodes as f64 / line.elapsed.as_secs_f64().max(1e-6)) as u64,
    );
    let pv: String = line.pv.iter().map(|mv| format!(" {mv}")).collect();
    format!(
        "info depth {} multipv {} score {score} time {time} nodes {} nps {nps} pv{pv}",
        line.depth,
        index + 1,
        line.nodes
    )
}

fn search(
    engine: &mut Engine,
    job: &Search,
    say: &impl Fn(&str),
) -> Result<String, oihan_baso_engine::Error> {
    if let Some(level) = job.level {
        return Ok(engine
            .play_at(&job.board, level, 0, &job.limits)?
            .to_string());
    }
    let mut shown = Vec::new();
    let mut report = |lines: &[Line]| {
        let now: Vec<_> = lines
            .iter()
            .map(|line| (line.depth, line.score, line.first_move()))
            .collect();
        if std::mem::replace(&mut shown, now) != shown {
            lines
                .iter()
                .enumerate()
                .for_each(|(index, line)| say(&info(index, line)));
        }
    };
    let lines = engine.think(&job.board, &job.limits, job.multipv, &mut report)?;
    report(&lines);
    Ok(lines[0].first_move().to_string())
}

fn work(mut engine: Engine, jobs: Receiver<Job>, say: &impl Fn(&str)) {
    for job in jobs {
        match job {
            Job::Configure(options) => match Engine::new(options) {
                Ok(new) => engine = new,
                Err(error) => say(&format!("info string error: {error}")),
            },
            Job::NewGame => engine.clear(),
            Job::Search(job) => {
                let best = search(&mut engine, &job, say)
                    .inspect_err(|error| say(&format!("info string error: {error}")));
                while job.infinite && !job.limits.stop.as_ref().is_some_and(Stop::is_stopped) {
                    std::thread::sleep(Duration::from_millis(1));
                }
                say(&format!("bestmove {}", best.as_deref().unwrap_or("0000")));
            }
        }
    }
}

/// What the reader remembers between lines.
struct State {
    board: Board,
    options: EngineOptions,
    multipv: usize,
    level: Option<Level>,
    /// Shared by every search asked for since the last `stop`.
    stop: Stop,
    infinite: bool,
}

impl State {
    fn stop(&mut self) {
        std::mem::take(&mut self.stop).stop();
        self.infinite = false;
    }

    fn set_option(&mut self, text: &str) -> Result<Option<Job>, String> {
        let (name, value) = text
            .strip_prefix("name")
            .and_then(|rest| rest.split_once(" value"))
            .ok_or("expected setoption name N value V")?;
        let (name, value) = (name.trim(), value.trim());
        if name.eq_ignore_ascii_case("Weights") {
            self.options.evaluation = match value {
                "" | "default" => Evaluation::default(),
                "handmade" => Evaluation::HandMade,
                path => {
                    Evaluation::Network(Weights::load(path).map_err(|error| error.to_string())?)
                }
            };
            return Ok(Some(Job::Configure(self.options.clone())));
        }
        let &(name, _, least, most) = SPINS
            .iter()
            .find(|spin| spin.0.eq_ignore_ascii_case(name))
            .ok_or(format!("there is no option {}", quoted(name)))?;
        let number = value
            .parse()
            .ok()
            .filter(|number| (least..=most).contains(number));
        let number = number.ok_or(format!(
            "{name} must be from {least} to {most}, not {}",
            quoted(value)
        ))?;
        match name {
            "Threads" => self.options.threads = number,
            "Hash" => self.options.table_mb = number,
            "MultiPV" => self.multipv = number,
            _ => self.level = Level::new(number as u32).ok(),
        }
        Ok(matches!(name, "Threads" | "Hash").then(|| Job::Configure(self.options.clone())))
    }

    fn set_position(&mut self, text: &str) -> Result<(), String> {
        if !text.starts_with("startpos") && !text.starts_with("fen") {
            return Err("expected position startpos or position fen".into());
        }
        // A referee with other draw rules may play on where ours have ended the game.
        let board = read_game(text, DrawRules::default())
            .or_else(|_| read_game(text, DrawRules::new(None, None)?));
        self.board = board.map_err(|error| error.to_string())?;
        Ok(())
    }

    /// A `go` is always answered, so a malformed limit is reported and replaced by a short search.
    fn go(&mut self, text: &str, say: &impl Fn(&str)) -> Job {
        if self.infinite {
            self.stop();
        }
        let own = if self.board.position().turn() == Colour::White {
            ["p1time", "p1inc"]
        } else {
            ["p2time", "p2inc"]
        };
        let words: Vec<&str> = text.split_whitespace().collect();
        let number = |key: &str| {
            let value = *words
                .iter()
                .position(|word| *word == key)
                .map(|index| words.get(index + 1).unwrap_or(&""))?;
            let number = value.parse::<i128>().inspect_err(|_| {
                say(&format!(
                    "info string error: {key} needs a number, not {}",
                    quoted(value)
                ))
            });
            number
                .ok()
                .map(|number| number.clamp(0, u32::MAX as i128 * 1000) as u64)
        };
        let mut limits = Limits::new().stop(&self.stop);
        (limits.time, limits.nodes) = (
            number("movetime").map(Duration::from_millis),
            number("nodes"),
        );
        limits.depth = number("depth").map(|depth| depth.clamp(1, MAX_DEPTH.into()) as u32);
        limits.clock = number(own[0]).map(|time| {
            Clock::new(
                Duration::from_millis(time),
                Duration::from_millis(number(own[1]).unwrap_or(0)),
            )
        });
        self.infinite = words.is_empty() || words.contains(&"infinite");
        if !self.infinite
            && (limits.time, limits.nodes, limits.depth, limits.clock) == (None, None, None, None)
        {
            limits.time = Some(Duration::from_millis(100));
        }
        Job::Search(Box::new(Search {
            board: self.board.clone(),
            limits,
            infinite: self.infinite,
            multipv: self.multipv,
            level: self.level,
        }))
    }

    fn query(&self, question: &str) -> Result<String, String> {
        let outcome = self.board.outcome();
        Ok(match question {
            "p1turn" => (self.board.position().turn() == Colour::White).to_string(),
            "gameover" => outcome.is_some().to_string(),
            "result" => outcome
                .map_or("none", |outcome| {
                    outcome
                        .winner
                        .map_or("draw", |winner| ["p1win", "p2win"][winner as usize])
                })
                .into(),
            _ => return Err(format!("there is no query {}", quoted(question))),
        })
    }

    fn obey(
        &mut self,
        command: &str,
        rest: &str,
        say: &impl Fn(&str),
    ) -> Result<Option<Job>, String> {
        match command {
            "ugi" => {
                say(concat!(
                    "id name oihan ",
                    env!("CARGO_PKG_VERSION"),
                    "\nid author the oihan developers"
                ));
                SPINS.iter().for_each(|(name, default, least, most)| {
                    say(&format!(
                        "option name {name} type spin default {default} min {least} max {most}"
                    ))
                });
                say("option name Weights type string default default\nugiok");
            }
            "isready" => say("readyok"),
            "setoption" => return self.set_option(rest),
            "uginewgame" => {
                self.board = Board::default();
                return Ok(Some(Job::NewGame));
            }
            "position" => self.set_position(rest)?,
            "go" => return Ok(Some(self.go(rest, say))),
            "stop" => self.stop(),
            "query" => say(&format!("response {}", self.query(rest)?)),
            "" => {}
            _ => return Err(format!("unknown command {}", quoted(command))),
        }
        Ok(None)
    }
}

/// Runs the engine until `quit` or the end of `input`. A line that is wrong gets `info string error: …` and changes
/// nothing. Lines may be up to 1 MB long.
pub fn serve_ugi(mut input: impl BufRead, output: impl Write + Send) -> io::Result<()> {
    let output = Mutex::new(output);
    let say = |line: &str| {
        let mut output = output.lock().unwrap_or_else(PoisonError::into_inner);
        // Once the other side has gone, the input ends too.
        let _ = output
            .write_all(format!("{line}\n").as_bytes())
            .and_then(|()| output.flush());
    };
    let engine = Engine::default();
    let mut state = State {
        board: Board::default(),
        options: engine.options().clone(),
        multipv: 1,
        level: None,
        stop: Stop::new(),
        infinite: false,
    };
    std::thread::scope(|scope| {
        let (jobs, queue) = channel();
        scope.spawn(|| work(engine, queue, &say));
        let ending = loop {
            let line = match read_line(&mut input, MAX_LINE) {
                Ok(lines::Line::Text(line)) => line,
                Ok(lines::Line::TooLong) => {
                    say("info string error: the line is longer than 1 MB");
                    let _ = input.skip_until(b'\n');
                    continue;
                }
                // A script that ends its input still wants the searches that it asked for.
                Ok(lines::Line::End) if !state.infinite => return Ok(()),
                other => break other.map(drop),
            };
            let (command, rest) = line.split_once(char::is_whitespace).unwrap_or((&line, ""));
            if command == "quit" {
                break Ok(());
            }
            match state.obey(command, rest.trim(), &say) {
                Ok(job) => job.into_iter().for_each(|job| drop(jobs.send(job))),
                Err(why) => say(&format!("info string error: {why}")),
            }
        };
        state.stop();
        ending
    })
}
