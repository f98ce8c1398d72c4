//! The engine as an external player that GNU Backgammon connects to.

use std::io;
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream, ToSocketAddrs};
use std::sync::Arc;
use std::thread::{self, Scope, ScopedJoinHandle};
use std::time::Duration;

use oihan_backgammon_engine::{Engine, EngineOptions, Settings};
use oihan_search::Stop;

use super::connection::Connection;
use crate::Error;

const MAX_CLIENTS: usize = 64;

/// How long to wait before looking again for a new client, or at the stop handle.
const ACCEPT_INTERVAL: Duration = Duration::from_millis(10);

/// How a [`Server`] plays.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ServerOptions {
    /// The engine that each connection gets.
    pub engine: EngineOptions,
    /// How it searches for plays and cube actions. An evaluation's own line says how it is
    /// searched.
    pub settings: Settings,
    /// Whether money games start with the Jacoby rule on. Board lines do not say.
    pub jacoby: bool,
    /// Whether money games start with beavers allowed.
    pub beavers: bool,
    /// Whether they also allow the engine to redouble a beaver, which is called a raccoon. It
    /// answers the opponent's raccoons either way.
    pub raccoons: bool,
}

/// Answers FIBS board lines over TCP, for up to 64 clients at once. Lines may be up to 4 KB long.
///
/// ```
/// use std::io::{BufRead, BufReader, Write};
/// use std::net::TcpStream;
///
/// use oihan_arena::protocols::gnubg::{Server, ServerOptions};
/// use oihan_search::Stop;
///
/// let server = Server::bind("127.0.0.1:0", ServerOptions::default())?;
/// let mut client = TcpStream::connect(server.address()?)?;
///
/// let stop = Stop::new();
/// let servers_stop = stop.clone();
/// std::thread::spawn(move || server.run(&servers_stop));
///
/// let points = "0:-2:0:0:0:0:5:0:3:0:0:0:-5:5:0:0:0:-3:0:-5:0:0:0:0:2:0";
/// writeln!(client, "board:a:b:0:0:0:{points}:1:3:1:0:0:1:1:1:0:1:-1:0:25:0:0:0:0:2:0:0:0")?;
///
/// let mut play = String::new();
/// BufReader::new(client).read_line(&mut play)?;
/// assert_eq!(play, "8/5 6/5\n");
/// stop.stop();
/// # Ok::<(), oihan_arena::Error>(())
/// ```
pub struct Server {
    listener: TcpListener,
    options: ServerOptions,
}

struct Client<'scope> {
    stream: Arc<TcpStream>,
    thread: ScopedJoinHandle<'scope, ()>,
}

/// It fails only if the client has already gone.
fn hang_up(stream: &TcpStream) {
    let _ = stream.shutdown(Shutdown::Both);
}

impl Server {
    /// Starts listening. The protocol has no authentication, so use a loopback address unless the
    /// network is trusted.
    pub fn bind(address: impl ToSocketAddrs, options: ServerOptions) -> Result<Server, Error> {
        options.settings.check().map_err(Error::invalid_option)?;
        Engine::new(options.engine.clone()).map_err(Error::invalid_option)?;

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
        thread::scope(|scope| {
            let mut clients: Vec<Client> = Vec::new();

            while !stop.is_stopped() {
                clients.retain(|client| !client.thread.is_finished());
                match self.listener.accept() {
                    Ok((stream, _)) if clients.len() < MAX_CLIENTS => {
                        clients.extend(self.admit(scope, stream, stop));
                    }
                    Ok((stream, _)) => hang_up(&stream),
                    Err(_) => thread::sleep(ACCEPT_INTERVAL),
                }
            }

            // This wakes the threads that are waiting for a line.
            for client in &clients {
                hang_up(&client.stream);
            }
        });
    }

    /// Gives a client its thread, unless the system has none to spare.
    fn admit<'scope>(
        &'scope self,
        scope: &'scope Scope<'scope, '_>,
        stream: TcpStream,
        stop: &'scope Stop,
    ) -> Option<Client<'scope>> {
        let stream = Arc::new(stream);
        let own_stream = Arc::clone(&stream);

        let serve = move || {
            if let Ok(mut connection) = Connection::new(&self.options, stop) {
                // A client that goes away is no fault of the server's.
                let _ = connection.serve(&own_stream);
            }
            hang_up(&own_stream);
        };
        let thread = thread::Builder::new().spawn_scoped(scope, serve).ok()?;
        Some(Client { stream, thread })
    }
}
