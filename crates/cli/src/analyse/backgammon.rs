use oihan::backgammon::{
    CubeAction, CubeDecision, Engine, Position, Probabilities, RankedPlay, Settings,
};
use serde_json::{Value, json};

use super::Options;
use crate::Result;
use crate::output::{interrupt, say, say_json};

pub const CHANCES_HEADING: &str = "   Win  W gam   W bg  L gam   L bg";

pub fn chances(probabilities: &Probabilities) -> String {
    probabilities
        .to_array()
        .map(|chance| format!("{:5.1}%", 100.0 * chance))
        .join(" ")
}

/// The fields of two objects in one.
pub fn joined(mut first: Value, second: Value) -> Value {
    if let (Some(fields), Value::Object(more)) = (first.as_object_mut(), second) {
        fields.extend(more);
    }
    first
}

pub fn with_chances(fields: Value, probabilities: &Probabilities) -> Value {
    let names = [
        "win",
        "win_gammon",
        "win_backgammon",
        "lose_gammon",
        "lose_backgammon",
    ];
    joined(
        fields,
        names.into_iter().zip(probabilities.to_array()).collect(),
    )
}

pub fn about(position: &Position, fields: Value) -> Value {
    let dice = position.dice().map(|dice| [dice.high(), dice.low()]);
    joined(
        json!({"game": "backgammon", "xgid": position.xgid(), "gnubg_id": position.gnubg_id(), "dice": dice}),
        fields,
    )
}

pub fn cube_json(decision: &CubeDecision) -> Value {
    let CubeDecision {
        no_double,
        double_take,
        double_pass,
        match_winning_chances,
        plies,
        ..
    } = decision;
    let fields = json!({
        "action": decision.to_string(), "no_double": no_double, "double_take": double_take, "double_pass": double_pass,
        "match_winning_chances": match_winning_chances, "plies": plies,
    });
    with_chances(fields, &decision.probabilities)
}

/// `errors` are the standard errors of a rollout.
pub fn cube_table(decision: &CubeDecision, errors: &[f64]) -> String {
    let rows = [
        ("No double", decision.no_double),
        ("Double, take", decision.double_take),
        ("Double, pass", decision.double_pass),
    ];
    let shown = if decision.action == CubeAction::Unavailable {
        1
    } else {
        3
    };
    let rows = rows
        .into_iter()
        .take(shown)
        .enumerate()
        .map(|(index, (name, equity))| {
            let error = errors
                .get(index)
                .map(|error| format!(" ± {error:.3}"))
                .unwrap_or_default();
            let chance = decision
                .match_winning_chances
                .map(|chances| format!("  ({:.2}% of the match)", 100.0 * chances[index]));
            format!(
                "{name:14}{equity:+.3}{error}{}\n",
                chance.unwrap_or_default()
            )
        });
    format!(
        "{CHANCES_HEADING}\n{}\n\n{}\nBest: {decision}",
        chances(&decision.probabilities),
        rows.collect::<String>()
    )
}

fn play_table(ranked: &[RankedPlay]) -> String {
    let Some(best) = ranked.first().map(|best| best.evaluation) else {
        return "The roll is blocked: there is no legal play.".into();
    };
    let width = ranked
        .iter()
        .map(|ranked| ranked.play.to_string().len())
        .fold(4, usize::max);
    let heading = format!(
        "    {:width$}  Plies  Equity    Loss {CHANCES_HEADING}{}",
        "Play",
        if best.match_winning_chance.is_some() {
            "   Match"
        } else {
            ""
        }
    );
    let rows = ranked.iter().zip(1..).map(
        |(
            RankedPlay {
                play, evaluation, ..
            },
            place,
        )| {
            let (plies, equity, loss) = (
                evaluation.plies,
                evaluation.equity,
                best.equity - evaluation.equity,
            );
            let chance = evaluation
                .match_winning_chance
                .map(|chance| format!(" {:6.2}%", 100.0 * chance))
                .unwrap_or_default();
            format!(
                "\n{place:2}. {play:width$}  {plies:5}  {equity:+.3}  {loss:6.3} {}{chance}",
                chances(&evaluation.probabilities)
            )
        },
    );
    heading + &rows.collect::<String>()
}

pub(super) fn run(position: &Position, options: &Options) -> Result {
    let (mut engine, top) = (
        Engine::new(options.engine.backgammon(1)?)?,
        usize::from(options.top.unwrap_or(5)),
    );
    let mut settings = Settings::plies(options.plies.unwrap_or(2))
        .cubeful(!options.cubeless)
        .candidates(top)
        .stop(interrupt());
    settings.time = options.time;
    if position.dice().is_none() {
        let decision = engine.cube(position, &settings)?;
        return match options.json {
            true => say_json(&about(position, json!({"cube": cube_json(&decision)}))),
            false => say(format!(
                "{position}\n\nCube decision at {}-ply\n{}",
                decision.plies,
                cube_table(&decision, &[])
            )),
        };
    }
    let ranked = engine.analyse(position, &settings)?;
    if !options.json {
        return say(format!(
            "{position}\n\n{}",
            play_table(&ranked[..top.min(ranked.len())])
        ));
    }
    let plays = ranked.iter().take(options.top.map_or(usize::MAX, usize::from)).map(
        |RankedPlay { play, evaluation, .. }| {
            let (equity, plies, chance) = (evaluation.equity, evaluation.plies, evaluation.match_winning_chance);
            with_chances(
                json!({"play": play.to_string(), "equity": equity, "plies": plies, "match_winning_chance": chance}),
                &evaluation.probabilities,
            )
        },
    );
    say_json(&about(
        position,
        json!({"cubeful": settings.cubeful, "plays": plays.collect::<Value>()}),
    ))
}
