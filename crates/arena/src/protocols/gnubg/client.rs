//! GNU Backgammon, or anything else that listens for its protocol, as a player.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{TcpStream, ToSocketAddrs};
use std::thread;
use std::time::Duration;

use oihan_backgammon::{Format, Position};
use oihan_backgammon_engine::Settings;
use oihan_files::quoted;
use oihan_search::Stop;

use super::process::{Gnubg, Launch};
use super::{fibs, find_gnubg};
use crate::backgammon::{Action, Backgammon};
use crate::deadline::{Deadline, POLL_INTERVAL};
use crate::protocols::lines::text_of;
use crate::spec::Spec;
use crate::{Entrant, Error, Fault, Player};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);
const MAX_REPLY_KB: usize = 4;

/// Of the six figures of an evaluation, this is the equity, or in a match the chance of winning it.
const WORTH_FIGURE: usize = 5;

/// The entrant of a description that starts with `gnubg`.
pub fn started_entrant(mut spec: Spec) -> Result<Entrant<Backgammon>, Error> {
    let defaults = Settings::default();
    let plies = spec.take_or("plies", defaults.plies)?;
    let cubeful = spec.take_or("cubeful", defaults.cubeful)?;
    let timeout = spec.take_seconds("timeout")?.unwrap_or(DEFAULT_TIMEOUT);
    Settings::plies(plies)
        .check()
        .map_err(|error| spec.invalid(error))?;

    let installed = || Some(vec![find_gnubg()?.to_str()?.to_owned()]);
    let Some(command) = spec.take_command()?.or_else(installed) else {
        return Err(spec.invalid("gnubg is not installed; install it, or give cmd=PROGRAM"));
    };

    let launch = Launch {
        command,
        plies,
        cubeful,
        jacoby: false,
    };
    spec.finish(move || Client::start(launch.clone(), timeout))
}

/// The entrant of a description that starts with `external`.
pub fn listening_entrant(mut spec: Spec) -> Result<Entrant<Backgammon>, Error> {
    let Some(address) = spec.take::<String>("address")? else {
        return Err(spec.invalid("it needs address=HOST:PORT"));
    };
    let timeout = spec.take_seconds("timeout")?.unwrap_or(DEFAULT_TIMEOUT);

    spec.finish(move || {
        Client::connect(&address, timeout)
            .map_err(|error| Fault::new(format!("no connection to {address}: {error}")))
    })
}

struct Client {
    stream: BufReader<TcpStream>,
    timeout: Duration,
    /// The program at the other end, if we started it.
    gnubg: Option<Gnubg>,
}

/// Tries each of a name's addresses in turn.
fn open(address: impl ToSocketAddrs, timeout: Duration) -> io::Result<TcpStream> {
    let mut last_error = io::Error::from(ErrorKind::NotFound);
    for address in address.to_socket_addrs()? {
        match TcpStream::connect_timeout(&address, timeout) {
            Ok(stream) => return Ok(stream),
            Err(error) => last_error = error,
        }
    }
    Err(last_error)
}

fn connection_lost(error: io::Error) -> Fault {
    Fault::new(format!("crashed or closed the connection: {error}"))
}

impl Client {
    fn connect(address: impl ToSocketAddrs, timeout: Duration) -> io::Result<Client> {
        let stream = open(address, timeout)?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(POLL_INTERVAL))?;
        stream.set_write_timeout(Some(timeout))?;

        Ok(Client {
            stream: BufReader::new(stream),
            timeout,
            gnubg: None,
        })
    }

    fn start(launch: Launch, timeout: Duration) -> Result<Client, Fault> {
        let gnubg = launch.start()?;
        let deadline = Deadline::after(timeout);

        loop {
            if let Ok(client) = Client::connect(gnubg.address, timeout) {
                return Ok(Client {
                    gnubg: Some(gnubg),
                    ..client
                });
            }
            if !gnubg.process.drain() {
                return Err(Fault::new("gnubg exited before it listened"));
            }

            deadline.check(&Stop::new())?;
            thread::sleep(POLL_INTERVAL);
        }
    }

    /// Makes sure that our own gnubg can go on printing, and plays by the position's rules.
    fn prepare_for(&mut self, position: &Position) -> Result<(), Fault> {
        let Some(gnubg) = &self.gnubg else {
            return Ok(());
        };
        gnubg.process.drain();

        if let Format::Money { jacoby, .. } = position.stakes().format()
            && jacoby != gnubg.launch.jacoby
        {
            let launch = Launch {
                jacoby,
                ..gnubg.launch.clone()
            };
            *self = Client::start(launch, self.timeout)?;
        }
        Ok(())
    }

    fn ask(&mut self, line: &str, stop: &Stop) -> Result<String, Fault> {
        let line = format!("{line}\n");
        let stream = self.stream.get_mut();
        stream.write_all(line.as_bytes()).map_err(connection_lost)?;

        let deadline = Deadline::after(self.timeout);
        let mut reply = Vec::new();
        while !reply.ends_with(b"\n") {
            deadline.check(stop)?;
            self.read_more(&mut reply)?;
        }
        Ok(text_of(&reply))
    }

    /// Adds what has arrived of a line, waiting only a moment for it.
    fn read_more(&mut self, reply: &mut Vec<u8>) -> Result<(), Fault> {
        let room = (MAX_REPLY_KB << 10) - reply.len();
        if room == 0 {
            let why = format!("flooded the connection with a line of over {MAX_REPLY_KB} KB");
            return Err(Fault::new(why));
        }

        let mut bounded = self.stream.by_ref().take(room as u64);
        match bounded.read_until(b'\n', reply) {
            Ok(0) => Err(connection_lost(ErrorKind::UnexpectedEof.into())),
            Ok(_) => Ok(()),
            Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {
                Ok(())
            }
            Err(error) => Err(connection_lost(error)),
        }
    }

    /// What the position is worth to the player on roll. A program that we did not start is asked
    /// at the protocol's default of 0-ply, since we do not know how deeply it plays.
    fn worth(&mut self, position: &Position, cubeful: bool, stop: &Stop) -> Result<f64, Fault> {
        self.prepare_for(position)?;

        let board = fibs::write(position);
        let plies = self.gnubg.as_ref().map_or(0, |gnubg| gnubg.launch.plies);
        let cube = if cubeful { "cubeful" } else { "cubeless" };
        let question = format!("evaluation fibsboard {board} plies {plies} {cube} prune");
        let reply = self.ask(&question, stop)?;

        let figure = reply.split_whitespace().nth(WORTH_FIGURE);
        figure
            .and_then(|figure| figure.parse().ok())
            .filter(|worth: &f64| worth.is_finite())
            .ok_or_else(|| Fault::new(format!("{} is not an evaluation", quoted(&reply))))
    }
}

impl Player<Backgammon> for Client {
    fn act(&mut self, position: &Position, stop: &Stop) -> Result<Action, Fault> {
        self.prepare_for(position)?;
        let reply = self.ask(&fibs::write(position), stop)?;

        Ok(match Action::parse(&reply, position).map_err(Fault::new)? {
            // gnubg beavers whether or not the rules allow it.
            Action::Beaver if !position.may_beaver() => Action::Take,
            action => action,
        })
    }

    /// The protocol cannot restrict a choice, so each play's result is evaluated instead.
    fn act_among(
        &mut self,
        position: &Position,
        actions: Vec<Action>,
        stop: &Stop,
    ) -> Result<Action, Fault> {
        let cubeful = self.gnubg.as_ref().is_some_and(|own| own.launch.cubeful);
        let mut best = None;
        let mut least_for_opponent = f64::INFINITY;

        for play in actions.iter().filter_map(Action::play) {
            let result = position.after(&play).map_err(Fault::new)?;
            if result.winner().is_some() {
                return Ok(Action::Play(play));
            }

            let worth = self.worth(&result, cubeful, stop)?;
            if worth < least_for_opponent {
                least_for_opponent = worth;
                best = Some(Action::Play(play));
            }
        }
        best.map_or_else(|| self.act(position, stop), Ok)
    }

    fn equity(&mut self, position: &Position, stop: &Stop) -> Result<f64, Fault> {
        self.worth(position, false, stop)
    }
}
