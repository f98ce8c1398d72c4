//! `oihan rollout`: playing a backgammon position out many times.

mod report;

use std::path::{Path, PathBuf};

use oihan::backgammon::{Engine, Position, Rollout, RolloutSettings, Subject};

use crate::input::{self, EngineArgs, PositionArgs};
use crate::output::{progress_bar, remark};
use crate::{Result, interrupt};

#[derive(clap::Args)]
pub struct Options {
    /// Games to play for each alternative, counting any that are saved [default: 1296]
    #[arg(long)]
    trials: Option<u64>,
    /// End once every standard error is this small
    #[arg(long, value_name = "ERROR")]
    target_error: Option<f64>,
    /// Set a play aside while it is this many standard errors behind the best, such as 3
    #[arg(long, value_name = "ERRORS")]
    drop_hopeless: Option<f64>,
    /// Save the rollout in this file as it goes; the same command then continues it
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Continue the rollout saved in this file, or extend it with --trials
    #[arg(long, value_name = "FILE")]
    #[arg(conflicts_with_all = ["save", "position", "EditArgs", "MethodArgs"])]
    resume: Option<PathBuf>,
    #[command(flatten)]
    method: MethodArgs,
    #[command(flatten)]
    engine: EngineArgs,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    position: PositionArgs,
}

/// What is played and how, which a saved rollout remembers.
#[derive(clap::Args)]
struct MethodArgs {
    /// How many of the best 2-ply plays to roll out [default: those that are close, from 3 to 5]
    #[arg(long, value_parser = clap::value_parser!(u8).range(1..=64))]
    top: Option<u8>,
    /// A play to roll out instead of those; it can be repeated
    #[arg(long)]
    play: Vec<String>,
    /// Several such plays, each in quotes or with commas between them
    #[arg(long, value_name = "PLAY", num_args = 1.., value_delimiter = ',')]
    plays: Vec<String>,
    /// The seed of the dice
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The depth at which the games are played
    #[arg(long, default_value_t = 0)]
    plies: u32,
    /// Play this many turns at the start of each game more deeply
    #[arg(long, value_name = "TURNS", default_value_t = 0)]
    first_turns: u32,
    /// The depth of those turns
    #[arg(
        long,
        value_name = "PLIES",
        default_value_t = 2,
        requires = "first_turns"
    )]
    first_plies: u32,
    /// Play without the cube
    #[arg(long)]
    cubeless: bool,
    /// End each game after this many turns, with the network's estimate
    #[arg(long, value_name = "TURNS")]
    truncate: Option<u32>,
    /// Do not subtract the luck of each roll
    #[arg(long)]
    no_variance_reduction: bool,
}

impl MethodArgs {
    fn settings(&self) -> RolloutSettings {
        let mut settings = RolloutSettings::default()
            .seed(self.seed)
            .cubeful(!self.cubeless);
        settings.plies = self.plies;
        settings.first_turns = self.first_turns;
        settings.first_plies = self.first_plies;
        settings.truncate = self.truncate;
        settings.variance_reduction = !self.no_variance_reduction;
        settings
    }
}

impl Options {
    /// `settings` with the options that may change between one sitting and the next.
    fn completed(&self, mut settings: RolloutSettings) -> RolloutSettings {
        settings.trials = self.trials.unwrap_or(settings.trials);
        settings.target_error = self.target_error.or(settings.target_error);
        settings.drop_hopeless = self.drop_hopeless.or(settings.drop_hopeless);
        settings.file = self.resume.clone().or(self.save.clone());
        settings.stop = Some(interrupt::stop().clone());
        settings
    }
}

pub fn run(options: &Options) -> Result {
    let mut engine = Engine::new(options.engine.backgammon(input::cores())?)?;
    let rollout = match &options.resume {
        Some(path) => resume(&mut engine, path, options)?,
        None => start(&mut engine, options)?,
    };

    if rollout.trials() == 0 {
        return Err("stopped before the first trial".into());
    }
    report::print(&rollout, options.json)
}

fn start(engine: &mut Engine, options: &Options) -> Result<Rollout> {
    let position = options.position.read()?.one_backgammon()?;
    let subject = subject(engine, &position, &options.method)?;
    let settings = options.completed(options.method.settings());

    let rollout = engine.rollout(&position, &subject, &settings, show_progress(&settings))?;
    explain_early_end(&rollout, &settings);
    Ok(rollout)
}

fn resume(engine: &mut Engine, path: &Path, options: &Options) -> Result<Rollout> {
    let saved = Rollout::load(path)?;
    let mut goal = RolloutSettings::load(path)?;
    if let Some(trials) = options.trials {
        goal.extend(&saved, trials);
    }

    let settings = options.completed(goal);
    let rollout = engine.resume_rollout(saved, &settings, show_progress(&settings))?;
    explain_early_end(&rollout, &settings);
    Ok(rollout)
}

fn explain_early_end(rollout: &Rollout, settings: &RolloutSettings) {
    if rollout.trials() >= settings.trials || !rollout.is_settled(settings) {
        return;
    }

    let mut without_target = settings.clone();
    without_target.target_error = None;
    let reason = if rollout.is_settled(&without_target) {
        "--drop-hopeless has left one play"
    } else {
        "--target-error is met"
    };
    remark(format!(
        "ended after {} of {} trials, because {reason}",
        rollout.trials(),
        settings.trials
    ));
}

fn show_progress(settings: &RolloutSettings) -> impl FnMut(&Rollout) {
    let bar = progress_bar(settings.trials);
    move |so_far| {
        bar.set_position(so_far.trials());
        bar.set_message(format!("error {:.4}", so_far.largest_error()));
    }
}

/// The plays that were named, or else the decision that the player on roll has to make.
fn subject(engine: &mut Engine, position: &Position, options: &MethodArgs) -> Result<Subject> {
    let named = [&options.play[..], &options.plays].concat();
    if !named.is_empty() {
        return Ok(Subject::Plays(input::plays(position, &named)?));
    }

    let top = options.top.map(usize::from);
    Ok(engine.rollout_subject(position, top, !options.cubeless)?)
}
