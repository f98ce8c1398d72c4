//! The engine as an external player that GNU Backgammon connects to.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream, ToSocketAddrs};
use std::sync::mpsc::channel;
use std::time::Duration;

use oihan_backgammon_engine::{Engine, EngineOptions, Settings};
use oihan_files::quoted;
use oihan_search::Stop;

use super::fibs::{self, Question, Rules};
use super::{Action, choose};
use crate::Error;
use crate::lines::{Line, read_line};

const MAX_LINE: usize = 4096;
const MAX_CLIENTS: usize = 64;

/// How a [`Server`] plays.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ServerOptions {
    /// The engine that each connection gets.
    pub engine: EngineOptions,
    /// How it searches.
    pub settings: Settings,
    /// Whether money games start with the Jacoby rule on. Board lines do not say.
    pub jacoby: bool,
    /// Whether money games start with beavers allowed.
    pub beavers: bool,
}

/// Answers FIBS board lines over TCP, for up to 64 clients at once. Lines may be up to 4 KB long.
pub struct Server {
    listener: TcpListener,
    options: ServerOptions,
}

struct Connection {
    engine: Engine,
    settings: Settings,
    rules: Rules,
}

impl Connection {
    fn set(&mut self, name: &str, value: &str) -> Result<String, String> {
        let on = match value {
            "on" | "yes" | "true" => true,
            "off" | "no" | "false" => false,
            _ => {
                value
                    .parse::<u32>()
                    .map_err(|_| format!("{} is neither on nor off", quoted(value)))?
                    > 0
            }
        };
        match name {
            "jacobyrule" => self.rules.jacoby = on,
            "crawfordrule" => self.rules.crawford = on,
            "beavers" => self.rules.beavers = on,
            _ => return Err(format!("there is no setting {}", quoted(name))),
        }
        Ok(format!("{name} {}", if on { "on" } else { "off" }))
    }

    /// Splits a board line, whose names may hold spaces, from the options after it, and applies those.
    fn read_board(&mut self, text: &str, settings: &mut Settings) -> Result<Question, String> {
        let last_field = text.rfind(':').unwrap_or(0);
        let (board, options) = text.split_at(
            text[last_field..]
                .find(' ')
                .map_or(text.len(), |space| last_field + space),
        );
        let (before, mut words) = (self.rules, options.split_whitespace());
        let mut apply = || {
            while let Some(word) = words.next() {
                match word {
                    "cubeful" | "cubeless" => settings.cubeful = word == "cubeful",
                    "plies" => {
                        settings.plies = words
                            .next()
                            .and_then(|plies| plies.parse().ok())
                            .ok_or("plies needs a number")?
                    }
                    "deterministic" | "prune" => {}
                    _ => drop(self.set(word, words.next().unwrap_or(""))?),
                }
            }
            fibs::parse(board, self.rules)
        };
        let question = apply();
        self.rules = before;
        question
    }

    fn answer(&mut self, line: &str) -> Result<String, String> {
        let mut settings = self.settings.clone();
        if let Some(board) = line.strip_prefix("evaluation fibsboard") {
            settings.cubeful = false;
            let Question::Decide(position) = self.read_board(board.trim(), &mut settings)? else {
                return Err("a beaver is on offer".into());
            };
            let evaluation = self
                .engine
                .evaluate(&position, &settings)
                .map_err(|error| error.to_string())?;
            let chances: String = evaluation
                .probabilities
                .to_array()
                .iter()
                .map(|chance| format!("{chance:.6} "))
                .collect();
            return Ok(format!("{chances}{:.6}", evaluation.equity));
        }
        if line.starts_with("board:") {
            let Question::Decide(position) = self.read_board(line, &mut settings)? else {
                return Ok("take".into());
            };
            return Ok(
                match choose(&mut self.engine, &position, &settings)
                    .map_err(|error| error.to_string())?
                {
                    Action::Play(play) => format!("{play:#}"),
                    Action::Pass => "drop".into(),
                    action => format!("{action:?}").to_lowercase(),
                },
            );
        }
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["set", name, value] => self.set(name, value),
            ["version"] => Ok(concat!("oihan ", env!("CARGO_PKG_VERSION")).into()),
            _ => Err(format!("unknown command {}", quoted(line))),
        }
    }

    fn serve(&mut self, mut stream: &TcpStream) -> io::Result<()> {
        stream.set_nonblocking(false)?;
        stream.set_nodelay(true)?;
        let mut reader = BufReader::new(stream);
        loop {
            let answer = match read_line(&mut reader, MAX_LINE)? {
                Line::Text(line) if line.is_empty() => continue,
                Line::Text(line) if line == "exit" => return Ok(()),
                Line::Text(line) => self.answer(&line),
                Line::TooLong => {
                    stream.write_all(b"Error: the line is longer than 4096 bytes\n")?;
                    reader.skip_until(b'\n')?;
                    continue;
                }
                Line::End => return Ok(()),
            };
            stream.write_all(
                (answer.unwrap_or_else(|why| format!("Error: {why}")) + "\n").as_bytes(),
            )?;
        }
    }
}

impl Server {
    /// Starts listening. The protocol has no authentication, so use a loopback address unless the network is trusted.
    pub fn bind(address: impl ToSocketAddrs, options: ServerOptions) -> Result<Server, Error> {
        options
            .settings
            .check()
            .and_then(|()| Engine::new(options.engine.clone()))
            .map_err(|error| Error::InvalidOption(error.to_string()))?;
        let listener = TcpListener::bind(address)?;
        listener.set_nonblocking(true)?;
        Ok(Server { listener, options })
    }

    /// The address that it listens on, which tells the port if 0 was asked for.
    pub fn address(&self) -> io::Result<SocketAddr> {
        self.listener.local_addr()
    }

    /// Serves clients until `stop` is set.
    pub fn run(&self, stop: &Stop) {
        let ServerOptions {
            engine,
            settings,
            jacoby,
            beavers,
        } = &self.options;
        let (mut clients, (leaving, left)) = (Vec::<(SocketAddr, TcpStream)>::new(), channel());
        std::thread::scope(|scope| {
            while !stop.is_stopped() {
                left.try_iter()
                    .for_each(|peer| clients.retain(|client| client.0 != peer));
                let Ok((stream, peer)) = self.listener.accept() else {
                    std::thread::sleep(Duration::from_millis(10));
                    continue;
                };
                let Some(handle) = stream
                    .try_clone()
                    .ok()
                    .filter(|_| clients.len() < MAX_CLIENTS)
                else {
                    continue;
                };
                let leaving = leaving.clone();
                let serve = move || {
                    if let Ok(engine) = Engine::new(engine.clone()) {
                        let rules = Rules {
                            jacoby: *jacoby,
                            beavers: *beavers,
                            crawford: true,
                        };
                        // A client that goes away is no fault of the server's.
                        let _ = Connection {
                            engine,
                            settings: settings.clone().stop(stop),
                            rules,
                        }
                        .serve(&stream);
                    }
                    leaving.send(peer)
                };
                if std::thread::Builder::new()
                    .spawn_scoped(scope, serve)
                    .is_ok()
                {
                    clients.push((peer, handle));
                }
            }
            clients
                .iter()
                .for_each(|client| drop(client.1.shutdown(Shutdown::Both)));
        });
    }
}
