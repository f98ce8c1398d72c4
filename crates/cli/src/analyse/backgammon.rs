//! Analysing backgammon: the plays of a roll, or the cube decision before it.

use std::fmt;

use oihan::backgammon::{CubeDecision, Engine, Level, Position, RankedPlay, Settings};
use serde::Serialize;

use super::Options;
use crate::output::backgammon::{
    CHANCE_COLUMNS, ChancesJson, CubeJson, PositionJson, chance_cells, cube_report, with_error,
};
use crate::output::{Column, Table, percent, reader_has_gone, say, say_json};
use crate::{Result, input, interrupt};

/// How many plays are shown, unless `--top` says otherwise.
const DEFAULT_TOP: usize = 5;

/// What the engine makes of one position.
struct Analysis {
    position: Position,
    level: Level,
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

        if interrupt::has_come() || reader_has_gone() {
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
    let settings = options.level.settings();
    let settings = settings.cubeful(!options.cubeless).stop(interrupt::stop());

    let finding = if !options.plays.is_empty() {
        if position.dice().is_none() {
            return Err("--plays needs the roll; give it with --dice".into());
        }
        let plays = input::plays(position, &options.plays)?;
        Finding::Plays(engine.compare(position, &plays, &settings)?)
    } else if position.dice().is_some() {
        Finding::Plays(rank(engine, position, settings.clone(), options)?)
    } else {
        Finding::Cube(engine.cube(position, &settings)?)
    };

    Ok(Analysis {
        position: *position,
        level: settings.level(),
        cubeful: settings.cubeful,
        finding,
    })
}

/// Unless `--top` widens it, the search is the engine's usual one, so that the first play here is
/// the one that it makes everywhere else.
fn rank(
    engine: &mut Engine,
    position: &Position,
    mut settings: Settings,
    options: &Options,
) -> Result<Vec<RankedPlay>> {
    let top = options.top.map(usize::from);
    settings.candidates = top.unwrap_or(settings.candidates);
    let mut ranked = engine.analyse(position, &settings)?;

    // A program gets every legal play unless it asks for fewer.
    let usual = if options.json {
        usize::MAX
    } else {
        DEFAULT_TOP
    };
    ranked.truncate(top.unwrap_or(usual));
    Ok(ranked)
}

impl fmt::Display for Analysis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n", self.position)?;

        match &self.finding {
            Finding::Cube(decision) => {
                match decision.trials {
                    0 => writeln!(f, "Cube decision at {}-ply", decision.plies)?,
                    trials => writeln!(f, "Cube decision by {trials} short trials")?,
                }
                f.write_str(&cube_report(decision))
            }
            Finding::Plays(ranked) if ranked.is_empty() => {
                f.write_str("The roll is blocked: there is no legal play.")
            }
            Finding::Plays(ranked) => {
                // The plays that got the full effort come first.
                let effort =
                    |choice: &RankedPlay| (choice.evaluation.plies, choice.evaluation.trials > 0);
                let deepest = ranked
                    .iter()
                    .take_while(|it| effort(it) == effort(&ranked[0]))
                    .count();

                for (line, text) in play_table(ranked).to_string().lines().enumerate() {
                    let gap = if line > 0 { "\n" } else { "" };
                    if line == deepest + 1 {
                        f.write_str("\n    Dropped early, so not comparable:")?;
                    }
                    write!(f, "{gap}{text}")?;
                }
                Ok(())
            }
        }
    }
}

/// `ranked` has at least one play, and the best comes first.
fn play_table(ranked: &[RankedPlay]) -> Table {
    let best = ranked[0].evaluation;

    let mut columns = vec![Column::left("    Play")];
    // Plays that were only searched have no error, and their figures stay in line with the others.
    if best.trials > 0 {
        columns.extend(["Searched", "Equity", "Loss"].map(Column::left));
    } else {
        columns.extend(["Plies", "Equity", "Loss"].map(Column::right));
    }
    columns.extend(CHANCE_COLUMNS);
    if best.match_winning_chance.is_some() {
        columns.push(Column::right("Match"));
    }

    let mut table = Table::new(&columns);
    for (place, choice) in (1..).zip(ranked) {
        let evaluation = &choice.evaluation;
        let effort = match (best.trials, evaluation.trials) {
            (0, _) => evaluation.plies.to_string(),
            (_, 0) => format!("{}-ply", evaluation.plies),
            (_, trials) => format!("{trials} trials"),
        };
        let loss = best.equity - evaluation.equity;

        let mut row = vec![
            format!("{place:2}. {}", choice.play),
            effort,
            with_error(format!("{:+.3}", evaluation.equity), evaluation.std_error),
            with_error(format!("{loss:.3}"), choice.gap_std_error),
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
    level: String,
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
            level: analysis.level.to_string(),
            finding,
        }
    }
}

#[derive(Serialize)]
struct PlayJson {
    play: String,
    equity: f64,
    std_error: Option<f64>,
    gap_std_error: Option<f64>,
    plies: u32,
    trials: u64,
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
            std_error: evaluation.std_error,
            gap_std_error: choice.gap_std_error,
            plies: evaluation.plies,
            trials: evaluation.trials,
            match_winning_chance: evaluation.match_winning_chance,
            chances: (&evaluation.probabilities).into(),
        }
    }
}
