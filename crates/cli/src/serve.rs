//! `oihan serve`.

use std::net::IpAddr;

use oihan::arena::backgammon::{Server, ServerOptions};
use oihan::backgammon::Settings;

use crate::input::EngineArgs;
use crate::output::interrupt;
use crate::{Result, say};

#[derive(clap::Args)]
pub struct Options {
    /// The port, or 0 for any free one
    #[arg(long, default_value_t = 4321)]
    port: u16,
    /// The address to listen on; anyone who can reach it can use the engine
    #[arg(long, default_value = "127.0.0.1")]
    host: IpAddr,
    /// Rolls to look ahead
    #[arg(long, default_value_t = 2)]
    plies: u32,
    /// Rank plays as if there were no cube
    #[arg(long)]
    cubeless: bool,
    /// Money games have the Jacoby rule, which gnubg uses by default and does not announce
    #[arg(long)]
    jacoby: bool,
    /// Money games allow beavers
    #[arg(long)]
    beavers: bool,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(options: &Options) -> Result {
    let mut served = ServerOptions::default();
    (served.engine, served.settings) = (
        options.engine.backgammon(1)?,
        Settings::plies(options.plies).cubeful(!options.cubeless),
    );
    (served.jacoby, served.beavers) = (options.jacoby, options.beavers);
    let server = Server::bind((options.host, options.port), served)
        .map_err(|error| format!("{}:{}: {error}", options.host, options.port))?;
    let stop = interrupt();
    say(format!(
        "listening on {0}\nIn gnubg: set player 0 external {0}",
        server.address()?
    ))?;
    server.run(stop);
    Ok(())
}
