//! Analysing backgammon: the plays of a roll, or the cube decision before it.

use std::fmt;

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

/// What the engine makes of one position.
struct Analysis {
    position: Position,
    cubeful: bool,
    finding: Finding,
}

enum Finding {
    Cube(CubeDecision),
    /// The best first. There are none if the roll is blocked.
    Plays(Vec<RankedPlay>),
}

pub fn run(positions: &[Position], options: &Options) -> Result {
    if positions.len() > 1 && !options.all {
        let count = positions.len();
        let why = format!("the text holds {count} different positions; --all analyses each");
        return Err(why.into());
    }

    let mut engine = Engine::new(options.engine.backgammon(1)?)?;
    let mut entries = Vec::new();
    for (index, position) in positions.iter().enumerate() {
        let analysis = analyse(&mut engine, position, options)?;
        if options.json {
            entries.push(AnalysisJson::from(&analysis));
        } else {
            let gap = if index > 0 { "\n\n" } else { "" };
            say(format!("{gap}{analysis}"))?;
        }

        if interrupt::has_come() {
            break;
        }
    }

    match (options.json, options.all) {
        (false, _) => Ok(()),
        (true, true) => say_json(&entries),
        (true, false) => say_json(&entries[0]),
    }
}

fn analyse(engine: &mut Engine, position: &Position, options: &Options) -> Result<Analysis> {
    let top = options.top.map_or(DEFAULT_TOP, usize::from);
    let mut settings = Settings::default()
        .cubeful(!options.cubeless)
        .candidates(top)
        .stop(interrupt::stop());
    settings.plies = options.plies.unwrap_or(settings.plies);
    settings.time = options.time;

    let finding = if position.dice().is_none() {
        Finding::Cube(engine.cube(position, &settings)?)
    } else {
        let mut ranked = engine.analyse(position, &settings)?;
        // A program gets every legal play unless it asks for fewer.
        if !options.json || options.top.is_some() {
            ranked.truncate(top);
        }
        Finding::Plays(ranked)
    };

    Ok(Analysis {
        position: *position,
        cubeful: settings.cubeful,
        finding,
    })
}

impl fmt::Display for Analysis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n", self.position)?;

        match &self.finding {
            Finding::Cube(decision) => {
                writeln!(f, "Cube decision at {}-ply", decision.plies)?;
                f.write_str(&cube_report(decision, &[]))
            }
            Finding::Plays(ranked) if ranked.is_empty() => {
                f.write_str("The roll is blocked: there is no legal play.")
            }
            Finding::Plays(ranked) => play_table(ranked).fmt(f),
        }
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
struct AnalysisJson {
    #[serde(flatten)]
    position: PositionJson,
    #[serde(flatten)]
    finding: FindingJson,
}

#[derive(Serialize)]
#[serde(untagged)]
enum FindingJson {
    Cube { cube: CubeJson },
    Plays { cubeful: bool, plays: Vec<PlayJson> },
}

impl From<&Analysis> for AnalysisJson {
    fn from(analysis: &Analysis) -> AnalysisJson {
        let finding = match &analysis.finding {
            Finding::Cube(decision) => FindingJson::Cube {
                cube: decision.into(),
            },
            Finding::Plays(ranked) => FindingJson::Plays {
                cubeful: analysis.cubeful,
                plays: ranked.iter().map(PlayJson::from).collect(),
            },
        };

        AnalysisJson {
            position: (&analysis.position).into(),
            finding,
        }
    }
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
