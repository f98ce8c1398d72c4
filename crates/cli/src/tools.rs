//! The tables that backgammon players study a position with, each as a command of its own.

use std::fmt::Display;

use oihan::backgammon::{
    CubeByScore, EffectivePips, Engine, EngineError, MarketLosers, Position, RollMap, Settings,
    TakePoints,
};
use serde::Serialize;

use crate::Result;
use crate::input::{EngineArgs, LevelArgs, PositionArgs, cores};
use crate::output::backgammon::PositionJson;
use crate::output::{say, say_json};

#[derive(clap::Subcommand)]
pub enum Tool {
    /// Map a backgammon position's equity after each of the 36 throws
    Rolls(Searching),
    /// List the rolls and replies after which a double would be passed
    MarketLosers(Searching),
    /// Judge a backgammon position's cube decision at every match score
    // Every score is judged, so the position's own makes way for the flag of the same name.
    #[command(mut_arg("away", |arg| arg.long("position-away").hide(true)))]
    Scores {
        /// The most points that a player may still need
        #[arg(long = "away", value_name = "POINTS", default_value_t = 7)]
        most_away: u16,
        #[command(flatten)]
        searching: Searching,
    },
    /// Show the take points and gammon values at a score; the position may be left out
    TakePoints {
        #[command(flatten)]
        engine: EngineArgs,
        #[command(flatten)]
        subject: Subject,
    },
    /// Count each side's effective pips and wastage
    Pips(Subject),
}

/// The options of a tool that asks the engine.
#[derive(clap::Args)]
pub struct Searching {
    #[command(flatten)]
    level: LevelArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    subject: Subject,
}

/// The options of every tool.
#[derive(clap::Args)]
pub struct Subject {
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    position: PositionArgs,
}

#[derive(Serialize)]
struct TableJson<T> {
    #[serde(flatten)]
    position: PositionJson,
    #[serde(flatten)]
    table: T,
}

pub fn run(tool: &Tool) -> Result {
    match tool {
        Tool::Rolls(options) => options.show(RollMap::new),
        Tool::MarketLosers(options) => options.show(MarketLosers::new),
        Tool::Scores {
            most_away,
            searching,
        } => searching.show(|engine, position, settings| {
            CubeByScore::new(engine, position, settings, *most_away)
        }),
        Tool::TakePoints { engine, subject } => {
            let position = subject.position.read_or_opening()?;
            let table = engine.backgammon(1)?.match_equity_table;
            subject.print(&position, TakePoints::new(&table, &position)?)
        }
        Tool::Pips(subject) => {
            let position = subject.position.read()?.one_backgammon()?;
            subject.print(&position, EffectivePips::new(&position))
        }
    }
}

impl Searching {
    fn show<T: Display + Serialize>(
        &self,
        tabulate: impl FnOnce(&mut Engine, &Position, &Settings) -> Result<T, EngineError>,
    ) -> Result {
        // Every such table is about the moment before the roll.
        let position = self
            .subject
            .position
            .read()?
            .one_backgammon()?
            .with_dice(None);
        let mut engine = Engine::new(self.engine.backgammon(cores())?)?;

        let table = tabulate(&mut engine, &position, &self.level.settings())?;
        self.subject.print(&position, table)
    }
}

impl Subject {
    fn print(&self, position: &Position, table: impl Display + Serialize) -> Result {
        if self.json {
            let position = position.into();
            say_json(&TableJson { position, table })
        } else {
            say(format!("{position}\n\n{table}"))
        }
    }
}
