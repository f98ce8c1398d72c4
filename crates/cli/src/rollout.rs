//! `oihan rollout`.

use oihan::backgammon::{Engine, Estimate, Position, Rollout, RolloutSettings, Settings, Subject};
use serde_json::{Value, json};

use crate::Result;
use crate::analyse::backgammon::{
    CHANCES_HEADING, about, chances, cube_json, cube_table, with_chances,
};
use crate::input::{self, EngineArgs, PositionArgs};
use crate::output::{interrupt, progress_bar, say, say_json};

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    position: PositionArgs,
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
}

fn subject(engine: &mut Engine, position: &Position, options: &Options) -> Result<Subject> {
    if !options.play.is_empty() {
        let plays = options
            .play
            .iter()
            .map(|text| position.board().parse_play(text, position.dice()));
        return Ok(Subject::Plays(
            plays.collect::<std::result::Result<_, _>>()?,
        ));
    }
    let Some(dice) = position.dice() else {
        return Ok(
            if options.cubeless || !position.stakes().has_live_cube(position.turn()) {
                Subject::Position
            } else {
                Subject::Cube
            },
        );
    };
    let ranked = engine.analyse(
        position,
        &Settings::default()
            .cubeful(!options.cubeless)
            .candidates(options.top.into()),
    )?;
    let plays: Vec<_> = ranked
        .iter()
        .take(options.top.into())
        .map(|ranked| ranked.play)
        .collect();
    Ok(Subject::Plays(if plays.is_empty() {
        vec![oihan::backgammon::Play::pass(dice)]
    } else {
        plays
    }))
}

/// Each alternative's name and estimate; plays come best first.
fn rows(rollout: &Rollout) -> Vec<(String, Estimate)> {
    let names = match rollout.subject() {
        Subject::Plays(plays) => plays.iter().map(ToString::to_string).collect(),
        Subject::Cube => {
            return ["no double".into(), "double, take".into()]
                .into_iter()
                .zip(rollout.estimates())
                .collect();
        }
        _ => vec!["position".to_owned()],
    };
    let mut rows: Vec<_> = names.into_iter().zip(rollout.estimates()).collect();
    rows.sort_by(|a, b| b.1.equity.total_cmp(&a.1.equity));
    rows
}

fn table(rollout: &Rollout) -> String {
    let rows = rows(rollout);
    if let Some(decision) = rollout.cube_decision() {
        return cube_table(&decision, &[rows[0].1.std_error, rows[1].1.std_error]);
    }
    let (width, best) = (
        rows.iter().map(|row| row.0.len()).fold(0, usize::max),
        rows[0].1.equity,
    );
    let lines = rows.iter().map(
        |(
            name,
            own @ Estimate {
                equity,
                std_error,
                gap_std_error,
                ..
            },
        )| {
            format!(
                "\n{name:width$}  {equity:+.4} ± {std_error:.4}  {:.4} ± {gap_std_error:.4} {}",
                best - equity,
                chances(&own.probabilities)
            )
        },
    );
    format!(
        "{:width$}  {:16}  {:15} {CHANCES_HEADING}{}",
        "",
        "Equity",
        "Loss",
        lines.collect::<String>()
    )
}

pub fn run(options: &Options) -> Result {
    let input::Position::Backgammon(position) = options.position.read()? else {
        return Err("only backgammon has rollouts".into());
    };
    let mut engine = Engine::new(options.engine.backgammon(input::cores())?)?;
    let mut settings = RolloutSettings::trials(options.trials)
        .seed(options.seed)
        .cubeful(!options.cubeless);
    (settings.plies, settings.truncate, settings.target_error) =
        (options.plies, options.truncate, options.target_error);
    (settings.variance_reduction, settings.stop) =
        (!options.no_variance_reduction, Some(interrupt().clone()));
    let (subject, bar) = (
        subject(&mut engine, &position, options)?,
        progress_bar(options.trials),
    );
    let rollout = engine.rollout(&position, &subject, &settings, |so_far| {
        bar.set_position(so_far.trials());
        bar.set_message(format!("error {:.4}", so_far.largest_error()));
    })?;
    drop(bar);
    if rollout.trials() == 0 {
        return Err("stopped before the first trial".into());
    } else if !options.json {
        return say(format!(
            "{position}\n\n{} trials at {}-ply, with standard errors\n{}",
            rollout.trials(),
            options.plies,
            table(&rollout)
        ));
    }
    let results = rows(&rollout).into_iter().map(|(name, own @ Estimate { equity, std_error, gap_std_error, .. })| {
        let fields = json!({"name": name, "equity": equity, "std_error": std_error, "gap_std_error": gap_std_error, "match_winning_chance": own.match_winning_chance});
        with_chances(fields, &own.probabilities)
    });
    let cube = rollout.cube_decision().as_ref().map(cube_json);
    let fields = json!({"trials": rollout.trials(), "seed": options.seed, "cubeful": settings.cubeful, "results": results.collect::<Value>(), "cube": cube});
    say_json(&about(&position, fields))
}
