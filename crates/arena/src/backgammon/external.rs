//! GNU Backgammon, or anything else that listens for its external protocol, as a player.

use std::io::{BufRead, BufReader, ErrorKind, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream, ToSocketAddrs};
use std::path::PathBuf;
use std::time::Duration;

use oihan_backgammon::{Format, Position};
use oihan_search::Stop;

use super::{Action, Backgammon, fibs};
use crate::lines::Deadline;
use crate::process::Process;
use crate::{Fault, Player};

const MAX_REPLY: usize = 4096;

/// The `gnubg` program: on the PATH, or where Debian puts it.
pub fn find_gnubg() -> Option<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let folders = std::env::split_paths(&path).chain(["/usr/games".into()]);
    folders
        .map(|folder| folder.join(format!("gnubg{}", std::env::consts::EXE_SUFFIX)))
        .find(|program| program.is_file())
}

#[derive(Clone)]
pub struct GnubgOptions {
    pub command: Vec<String>,
    pub plies: u32,
    pub cubeful: bool,
    pub timeout: Duration,
}

pub struct External {
    stream: BufReader<TcpStream>,
    timeout: Duration,
    gnubg: Option<(Process, GnubgOptions)>,
    jacoby: bool,
}

impl External {
    pub fn connect(address: &str, timeout: Duration) -> Result<External, Fault> {
        let open = || {
            let mut attempts = address
                .to_socket_addrs()?
                .map(|address| TcpStream::connect_timeout(&address, timeout));
            let first = attempts
                .next()
                .unwrap_or_else(|| Err(ErrorKind::NotFound.into()));
            let stream =
                first.or_else(|error| attempts.find(Result::is_ok).unwrap_or(Err(error)))?;
            stream.set_nodelay(true)?;
            stream.set_read_timeout(Some(Deadline::SLICE))?;
            stream.set_write_timeout(Some(timeout))?;
            Ok(External {
                stream: BufReader::new(stream),
                timeout,
                gnubg: None,
                jacoby: false,
            })
        };
        open().map_err(|error: std::io::Error| {
            Fault::new(format!("no connection to {address}: {error}"))
        })
    }

    pub fn start_gnubg(options: &GnubgOptions) -> Result<External, Fault> {
        External::start_gnubg_with(options, false)
    }

    fn start_gnubg_with(options: &GnubgOptions, jacoby: bool) -> Result<External, Fault> {
        let address = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))
            .and_then(|spare| spare.local_addr())
            .map_err(Fault::new)?;
        let process = Process::start(
            &[&options.command[..], &["-t", "-q", "-r"].map(String::from)].concat(),
        )?;
        let (plies, switch) = (options.plies, |on| if on { "on" } else { "off" });
        process.send(&format!("set threads 1\nset jacoby {}", switch(jacoby)));
        process.send(&format!(
            "set evaluation chequerplay evaluation cubeful {}",
            switch(options.cubeful)
        ));
        process.send(&format!(
            "set evaluation chequerplay evaluation plies {plies}\nset evaluation cubedecision evaluation plies {plies}"
        ));
        process.send(&format!("external {address}"));
        let deadline = Deadline::after(options.timeout);
        loop {
            if let Ok(player) = External::connect(&address.to_string(), options.timeout) {
                return Ok(External {
                    gnubg: Some((process, options.clone())),
                    jacoby,
                    ..player
                });
            } else if !process.drain() {
                return Err(Fault::new("gnubg exited before it listened"));
            }
            deadline.check(&Stop::new())?;
            std::thread::sleep(Deadline::SLICE);
        }
    }

    fn ask(&mut self, line: &str, stop: &Stop) -> Result<String, Fault> {
        let lost = |error: std::io::Error| {
            Fault::new(format!("crashed or closed the connection: {error}"))
        };
        self.stream
            .get_mut()
            .write_all(format!("{line}\n").as_bytes())
            .map_err(lost)?;
        let (deadline, mut reply) = (Deadline::after(self.timeout), Vec::new());
        while reply.last() != Some(&b'\n') {
            deadline.check(stop)?;
            let room = (MAX_REPLY - reply.len()) as u64;
            match std::io::Read::take(&mut self.stream, room).read_until(b'\n', &mut reply) {
                Ok(0) if room == 0 => {
                    return Err(Fault::new(
                        "flooded the connection with a line of over 4 KB",
                    ));
                }
                Ok(0) => return Err(lost(ErrorKind::UnexpectedEof.into())),
                Err(error)
                    if !matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) =>
                {
                    return Err(lost(error));
                }
                _ => {}
            }
        }
        Ok(String::from_utf8_lossy(&reply).replace('\0', ""))
    }
}

impl Player<Backgammon> for External {
    fn act(&mut self, position: &Position, stop: &Stop) -> Result<Action, Fault> {
        let (stakes, taker) = (position.stakes(), position.turn().other());
        if let (Some((process, options)), Format::Money { jacoby, .. }) =
            (&self.gnubg, stakes.format())
        {
            process.drain();
            // A board line cannot say this, and gnubg takes no commands while it listens.
            if jacoby != self.jacoby {
                *self = External::start_gnubg_with(options, jacoby)?;
            }
        }
        let may_beaver = matches!(stakes.format(), Format::Money { beavers: true, .. })
            && stakes.doubled(taker).may_double(taker);
        Ok(
            match Action::parse(&self.ask(&fibs::write(position), stop)?, position)? {
                // gnubg beavers whether or not the rules allow it.
                Action::Beaver if !may_beaver => Action::Take,
                action => action,
            },
        )
    }
}
