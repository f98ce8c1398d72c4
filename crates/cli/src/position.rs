//! `oihan position`: a backgammon position's diagram and IDs.

use crate::Result;
use crate::input::PositionArgs;
use crate::output::backgammon::PositionJson;
use crate::output::{say, say_json};

#[derive(clap::Args)]
pub struct Options {
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    position: PositionArgs,
}

pub fn run(options: &Options) -> Result {
    let position = options.position.read()?.one_backgammon()?;
    if options.json {
        return say_json(&PositionJson::from(&position));
    }

    say(format!("{position}\n"))?;
    say(position.xgid())?;
    say(format!("GNU Backgammon ID: {}", position.gnubg_id()))
}
