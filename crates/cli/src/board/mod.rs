//! `oihan board`: playing, setting up and analysing in a browser.
//!
//! The program holds all the state, so a reload loses nothing. The page sends a command, and gets
//! back a view: HTML for each part of the page, and the moves that a click or a drag may make.

mod analysis;
mod app;
mod http;
mod job;
mod play;
mod review;
mod subject;
mod variant;
mod view;

use std::path::PathBuf;
use std::time::Duration;

use app::App;
pub use http::Server;

use crate::output::{remark, say};
use crate::{Result, interrupt};

/// How often the command looks for a signal.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

/// What a board opens with, and where.
#[derive(clap::Args, Default)]
#[non_exhaustive]
pub struct Options {
    /// A position to analyse, a file with one, a recorded game to review, or a game's name to play
    #[arg(value_name = "POSITION|FILE|GAME", allow_hyphen_values = true)]
    pub subject: Option<String>,
    /// A file from `oihan learn` to play with; alone, it selects the game or variant that it was made for
    #[arg(long, visible_alias = "model", value_name = "FILE")]
    pub weights: Option<PathBuf>,
    /// The port on this computer, or 0 for any free one
    #[arg(long, default_value_t = 0)]
    pub port: u16,
    /// Only print the address
    #[arg(long)]
    pub no_browser: bool,
}

/// Starts serving a board, and unless told not to, opens the browser on it.
///
/// ```
/// let mut options = oihan_cli::board::Options::default();
/// options.subject = Some("opening".into());
/// options.no_browser = true;
///
/// let server = oihan_cli::board::start(&options)?;
/// assert!(server.url().starts_with("http://127.0.0.1:"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn start(options: &Options) -> Result<Server> {
    let server = Server::start(App::new(options)?, options.port)?;
    if !options.no_browser
        && let Err(error) = open::that_detached(server.launch_url())
    {
        remark(format!("warning: no browser could be opened: {error}"));
    }
    Ok(server)
}

pub(crate) fn run(options: &Options) -> Result {
    // Whoever reads the address may send a signal at once, so the handler comes first.
    let stop = interrupt::stop();
    let server = start(options)?;
    say(format!(
        "The board is at {}\nPress Ctrl-C to close it.",
        server.url()
    ))?;

    while !stop.is_stopped() {
        std::thread::sleep(SIGNAL_INTERVAL);
    }
    Ok(())
}
