//! Finding GNU Backgammon, and starting it as a player.

use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::PathBuf;

use crate::Fault;
use crate::protocols::process::{Process, find_program};

/// Text mode, no sound, and none of the user's own settings.
const ARGUMENTS: [&str; 3] = ["-t", "-q", "-r"];

/// The `gnubg` program: on the PATH, or where Debian puts it.
pub fn find_gnubg() -> Option<PathBuf> {
    find_program("gnubg")
}

/// How to start it. It takes no commands once it listens, so a change means a new start.
#[derive(Clone)]
pub struct Launch {
    pub command: Vec<String>,
    pub plies: u32,
    pub cubeful: bool,
    pub jacoby: bool,
}

/// A GNU Backgammon that listens at `address`, or soon will.
pub struct Gnubg {
    pub process: Process,
    pub address: SocketAddr,
    pub launch: Launch,
}

impl Launch {
    pub fn start(self) -> Result<Gnubg, Fault> {
        // It cannot choose a free port itself, so we find one and let go of it.
        let address = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))
            .and_then(|spare| spare.local_addr())
            .map_err(Fault::new)?;

        let mut command = self.command.clone();
        command.extend(ARGUMENTS.map(String::from));
        let process = Process::start(&command)?;

        process.send(&self.script(address));
        Ok(Gnubg {
            process,
            address,
            launch: self,
        })
    }

    fn script(&self, address: SocketAddr) -> String {
        let switch = |is_on| if is_on { "on" } else { "off" };
        let jacoby = switch(self.jacoby);
        let cubeful = switch(self.cubeful);
        let plies = self.plies;

        format!(
            "set threads 1\n\
             set jacoby {jacoby}\n\
             set evaluation chequerplay evaluation cubeful {cubeful}\n\
             set evaluation chequerplay evaluation plies {plies}\n\
             set evaluation cubedecision evaluation plies {plies}\n\
             external {address}"
        )
    }
}
