//! Analysing backgammon: the plays of a roll, or the cube decision before it.

use oihan::backgammon::{CubeDecision, Engine, Position, RankedPlay, Settings};
use serde::Serialize;

use super::Options;
use crate::output::backgammon::{
    CHANCE_COLUMNS, ChancesJson, CubeJson, PositionJson, chance_cells, cube_report,
};
use crate::output::{Column, Table, percent, say, say_json};
use crate::{Result, interrupt};

/// How many plays are searched in full and shown, unless `--top` says otherwise.
const DEFAULT_TOP: usize = 5;

pub fn run(position: &Position, options: &Options) -> Result {
    let mut engine = Engine::new(options.engine.backgammon(1)?)?;
    let top = options.top.map_or(DEFAULT_TOP, usize::from);

    let mut settings = Settings::default()
        .cubeful(!options.cubeless)
        .candidates(top)
        .stop(interrupt::stop());
    settings.plies = options.plies.unwrap_or(settings.plies);
    settings.time = options.time;

    if position.dice().is_none() {
        let decision = engine.cube(position, &settings)?;
        return print_cube(position, &decision, options);
    }

    let mut ranked = engine.analyse(position, &settings)?;
    // A program gets every legal play unless it asks for fewer.
    if !options.json || options.top.is_some() {
        ranked.truncate(top);
    }
    print_plays(position, &ranked, options)
}

fn print_cube(position: &Position, decision: &CubeDecision, options: &Options) -> Result {
    if options.json {
        return say_json(&CubeAnalysisJson {
            position: position.into(),
            cube: decision.into(),
        });
    }

    say(format!("{position}\n"))?;
    say(format!("Cube decision at {}-ply", decision.plies))?;
    say(cube_report(decision, &[]))
}

fn print_plays(position: &Position, ranked: &[RankedPlay], options: &Options) -> Result {
    if options.json {
        return say_json(&PlayAnalysisJson {
            position: position.into(),
            cubeful: !options.cubeless,
            plays: ranked.iter().map(PlayJson::from).collect(),
        });
    }

    say(format!("{position}\n"))?;
    if ranked.is_empty() {
        say("The roll is blocked: there is no legal play.")
    } else {
        say(play_table(ranked))
    }
}

/// `ranked` has at least one play, and the best comes first.
fn play_table(ranked: &[RankedPlay]) -> Table {
    let best = ranked[0].evaluation;

    let mut columns = vec![
        Column::left("    Play"),
        Column::right("Plies"),
        Column::right("Equity"),
        Column::right("Loss"),
    ];
    columns.extend(CHANCE_COLUMNS);
    if best.match_winning_chance.is_some() {
        columns.push(Column::right("Match"));
    }

    let mut table = Table::new(&columns);
    for (place, choice) in (1..).zip(ranked) {
        let evaluation = &choice.evaluation;
        let mut row = vec![
            format!("{place:2}. {}", choice.play),
            evaluation.plies.to_string(),
            format!("{:+.3}", evaluation.equity),
            format!("{:.3}", best.equity - evaluation.equity),
        ];
        row.extend(chance_cells(&evaluation.probabilities));
        if let Some(chance) = evaluation.match_winning_chance {
            row.push(percent(chance, 2));
        }
        table.add_row(row);
    }
    table
}

#[derive(Serialize)]
struct CubeAnalysisJson {
    #[serde(flatten)]
    position: PositionJson,
    cube: CubeJson,
}

#[derive(Serialize)]
struct PlayAnalysisJson {
    #[serde(flatten)]
    position: PositionJson,
    cubeful: bool,
    plays: Vec<PlayJson>,
}

#[derive(Serialize)]
struct PlayJson {
    play: String,
    equity: f64,
    plies: u32,
    match_winning_chance: Option<f64>,
    #[serde(flatten)]
    chances: ChancesJson,
}

impl From<&RankedPlay> for PlayJson {
    fn from(choice: &RankedPlay) -> PlayJson {
        let evaluation = &choice.evaluation;
        PlayJson {
            play: choice.play.to_string(),
            equity: evaluation.equity,
            plies: evaluation.plies,
            match_winning_chance: evaluation.match_winning_chance,
            chances: (&evaluation.probabilities).into(),
        }
    }
}
