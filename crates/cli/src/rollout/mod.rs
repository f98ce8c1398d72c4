//! `oihan rollout`: playing a backgammon position out many times.

mod report;

use oihan::backgammon::{Dice, Engine, Play, Position, RolloutSettings, Settings, Subject};

use crate::input::{self, EngineArgs, PositionArgs};
use crate::output::progress_bar;
use crate::{Result, interrupt};

#[derive(clap::Args)]
pub struct Options {
    /// Games to play for each alternative
    #[arg(long, default_value_t = 1296)]
    trials: u64,
    /// The seed of the dice
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The depth at which the games are played
    #[arg(long, default_value_t = 0)]
    plies: u32,
    /// How many of the best 2-ply plays to roll out
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..=64))]
    top: u8,
    /// A play to roll out instead of those; it can be repeated
    #[arg(long)]
    play: Vec<String>,
    /// Play without the cube
    #[arg(long)]
    cubeless: bool,
    /// End each game after this many turns, with the network's estimate
    #[arg(long, value_name = "TURNS")]
    truncate: Option<u32>,
    /// End once every standard error is this small
    #[arg(long, value_name = "ERROR")]
    target_error: Option<f64>,
    /// Do not subtract the luck of each roll
    #[arg(long)]
    no_variance_reduction: bool,
    #[command(flatten)]
    engine: EngineArgs,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    position: PositionArgs,
}

impl Options {
    fn settings(&self) -> RolloutSettings {
        let mut settings = RolloutSettings::trials(self.trials)
            .seed(self.seed)
            .cubeful(!self.cubeless);
        settings.plies = self.plies;
        settings.truncate = self.truncate;
        settings.target_error = self.target_error;
        settings.variance_reduction = !self.no_variance_reduction;
        settings.stop = Some(interrupt::stop().clone());
        settings
    }
}

pub fn run(options: &Options) -> Result {
    let position = options.position.read()?.one_backgammon()?;
    let mut engine = Engine::new(options.engine.backgammon(input::cores())?)?;
    let settings = options.settings();
    let subject = subject(&mut engine, &position, options)?;

    let bar = progress_bar(options.trials);
    let rollout = engine.rollout(&position, &subject, &settings, |so_far| {
        bar.set_position(so_far.trials());
        bar.set_message(format!("error {:.4}", so_far.largest_error()));
    })?;
    drop(bar);

    if rollout.trials() == 0 {
        return Err("stopped before the first trial".into());
    }
    report::print(&position, &rollout, &settings, options.json)
}

/// The plays that were named, or else the decision that the player on roll has to make.
fn subject(engine: &mut Engine, position: &Position, options: &Options) -> Result<Subject> {
    if !options.play.is_empty() {
        let mut plays = Vec::new();
        for text in &options.play {
            plays.push(position.board().parse_play(text, position.dice())?);
        }
        return Ok(Subject::Plays(plays));
    }

    let may_double = !options.cubeless && position.stakes().has_live_cube(position.turn());
    Ok(match position.dice() {
        Some(dice) => Subject::Plays(best_plays(engine, position, dice, options)?),
        None if may_double => Subject::Cube,
        None => Subject::Position,
    })
}

fn best_plays(
    engine: &mut Engine,
    position: &Position,
    dice: Dice,
    options: &Options,
) -> Result<Vec<Play>> {
    let top = usize::from(options.top);
    let settings = Settings::default()
        .cubeful(!options.cubeless)
        .candidates(top);

    let ranked = engine.analyse(position, &settings)?;
    if ranked.is_empty() {
        return Ok(vec![Play::pass(dice)]);
    }
    Ok(ranked.iter().take(top).map(|choice| choice.play).collect())
}
