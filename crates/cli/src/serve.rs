//! `oihan serve` and `oihan ugi`: the engines, for other programs to talk to.

use std::io;
use std::net::IpAddr;

use oihan::arena::Error;
use oihan::protocols::gnubg::{Server, ServerOptions};
use oihan::protocols::ugi;

use crate::input::classic::with_model;
use crate::input::{EngineArgs, LevelArgs};
use crate::output::{is_closed_pipe, say};
use crate::{Result, interrupt};

#[derive(clap::Args)]
pub struct Options {
    /// The port, or 0 for any free one
    #[arg(long, default_value_t = 4321)]
    port: u16,
    /// The address to listen on; anyone who can reach it can use the engine
    #[arg(long, default_value = "127.0.0.1")]
    host: IpAddr,
    #[command(flatten)]
    level: LevelArgs,
    /// Rank plays as if there were no cube
    #[arg(long)]
    cubeless: bool,
    /// Money games have the Jacoby rule, which gnubg uses by default and does not announce
    #[arg(long)]
    jacoby: bool,
    /// Money games allow beavers
    #[arg(long)]
    beavers: bool,
    /// The engine may also redouble a beaver
    #[arg(long, requires = "beavers")]
    raccoons: bool,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(options: &Options) -> Result {
    let mut served = ServerOptions::default();
    served.engine = options.engine.backgammon(1)?;
    served.settings = options.level.settings().cubeful(!options.cubeless);
    served.jacoby = options.jacoby;
    served.beavers = options.beavers;
    served.raccoons = options.raccoons;

    let server = Server::bind((options.host, options.port), served)
        .map_err(|error| format!("{}:{}: {error}", options.host, options.port))?;

    // Whoever reads the address may send a signal at once, so the handler comes first.
    let stop = interrupt::stop();
    let address = server.address()?;
    say(format!(
        "listening on {address}\nIn gnubg: set player 0 external {address}"
    ))?;

    server.run(stop);
    Ok(())
}

#[derive(clap::Args)]
pub struct UgiOptions {
    /// baso, or a classic with any options, such as othello or kalah:seeds=3
    #[arg(default_value = "baso")]
    game: String,
    /// A classic plays with this file from `oihan learn`
    #[arg(long, value_name = "FILE")]
    model: Option<std::path::PathBuf>,
}

pub fn ugi(options: &UgiOptions) -> Result {
    let input = io::stdin().lock();
    let served = match options.game.as_str() {
        "baso" if options.model.is_some() => return Err("--model is for the classics".into()),
        "baso" => ugi::serve_baso(input, io::stdout()),
        name => {
            let game = with_model(&oihan::games::named(name)?, options.model.as_deref())?;
            ugi::serve_game(&game, input, io::stdout())
        }
    };

    match served {
        Err(Error::Io(error)) if is_closed_pipe(&error) => Ok(()),
        served => Ok(served?),
    }
}
