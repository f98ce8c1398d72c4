//! A rollout's result, as a table or as JSON.

use oihan::backgammon::{Estimate, Rollout, Subject};
use serde::Serialize;

use crate::Result;
use crate::output::backgammon::{
    CHANCE_COLUMNS, ChancesJson, CubeJson, PositionJson, chance_cells, cube_report,
};
use crate::output::{Column, Table, say, say_json};

/// One of the things that a rollout compares.
struct Alternative {
    name: String,
    estimate: Estimate,
}

pub fn print(rollout: &Rollout, json: bool) -> Result {
    let position = rollout.position();
    let settings = rollout.settings();
    let alternatives = alternatives(rollout);
    let cube = rollout.cube_decision();

    if json {
        return say_json(&RolloutJson {
            position: position.into(),
            trials: rollout.trials(),
            seed: settings.seed,
            cubeful: settings.cubeful,
            results: alternatives.into_iter().map(Into::into).collect(),
            cube: cube.as_ref().map(CubeJson::from),
        });
    }

    say(format!("{position}\n"))?;
    say(format!(
        "{} trials at {}-ply, with standard errors",
        rollout.trials(),
        settings.plies
    ))?;
    match cube {
        Some(decision) => say(cube_report(&decision)),
        None => say(table(&alternatives)),
    }
}

/// Plays come best first. The cube's two alternatives keep their order.
fn alternatives(rollout: &Rollout) -> Vec<Alternative> {
    let names = match rollout.subject() {
        Subject::Plays(plays) => plays.iter().map(ToString::to_string).collect(),
        Subject::Cube => vec!["no double".into(), "double, take".into()],
        _ => vec!["position".into()],
    };
    let mut alternatives: Vec<Alternative> = names
        .into_iter()
        .zip(rollout.estimates())
        .map(|(name, estimate)| Alternative { name, estimate })
        .collect();

    if *rollout.subject() != Subject::Cube {
        alternatives.sort_by(|a, b| b.estimate.equity.total_cmp(&a.estimate.equity));
    }
    alternatives
}

fn table(alternatives: &[Alternative]) -> Table {
    let best = alternatives[0].estimate;

    let mut columns = vec![
        Column::left(""),
        Column::left("Equity"),
        Column::left("Loss"),
    ];
    columns.extend(CHANCE_COLUMNS);

    let any_dropped = alternatives
        .iter()
        .any(|other| other.estimate.trials != best.trials);
    if any_dropped {
        columns.push(Column::right("Trials"));
    }

    let mut table = Table::new(&columns);
    for Alternative { name, estimate } in alternatives {
        let loss = best.equity - estimate.equity;
        let mut row = vec![
            name.clone(),
            format!("{:+.4} ± {:.4}", estimate.equity, estimate.std_error),
            format!("{loss:.4} ± {:.4}", estimate.gap_std_error),
        ];
        row.extend(chance_cells(&estimate.probabilities));
        if any_dropped {
            row.push(estimate.trials.to_string());
        }
        table.add_row(row);
    }
    table
}

#[derive(Serialize)]
struct RolloutJson {
    #[serde(flatten)]
    position: PositionJson,
    trials: u64,
    seed: u64,
    cubeful: bool,
    results: Vec<AlternativeJson>,
    cube: Option<CubeJson>,
}

#[derive(Serialize)]
struct AlternativeJson {
    name: String,
    equity: f64,
    std_error: f64,
    gap_std_error: f64,
    trials: u64,
    match_winning_chance: Option<f64>,
    #[serde(flatten)]
    chances: ChancesJson,
}

impl From<Alternative> for AlternativeJson {
    fn from(Alternative { name, estimate }: Alternative) -> AlternativeJson {
        AlternativeJson {
            name,
            equity: estimate.equity,
            std_error: estimate.std_error,
            gap_std_error: estimate.gap_std_error,
            trials: estimate.trials,
            match_winning_chance: estimate.match_winning_chance,
            chances: (&estimate.probabilities).into(),
        }
    }
}
