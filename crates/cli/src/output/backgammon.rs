//! What `analyse` and `rollout` both print about backgammon, as tables and as JSON.

use oihan::backgammon::{CubeDecision, Position, Probabilities};
use serde::Serialize;

use super::{Column, GameName, Table, percent};

pub const CHANCE_COLUMNS: [Column; 5] = [
    Column::right("Win"),
    Column::right("W gam"),
    Column::right("W bg"),
    Column::right("L gam"),
    Column::right("L bg"),
];

/// The cells that go under [`CHANCE_COLUMNS`].
pub fn chance_cells(probabilities: &Probabilities) -> [String; 5] {
    probabilities
        .to_array()
        .map(|chance| percent(chance.into(), 1))
}

/// An equity's figure, followed by its standard error if it has one.
pub fn with_error(figure: String, std_error: Option<f64>) -> String {
    match std_error {
        Some(error) => format!("{figure} ± {error:.3}"),
        None => figure,
    }
}

/// The chances, the equities and the verdict.
pub fn cube_report(decision: &CubeDecision) -> String {
    let mut chances = Table::new(&CHANCE_COLUMNS);
    chances.add_row(chance_cells(&decision.probabilities));

    let choices = [
        (
            "No double",
            decision.no_double,
            decision.no_double_std_error,
        ),
        (
            "Double, take",
            decision.double_take,
            decision.double_take_std_error,
        ),
        ("Double, pass", decision.double_pass, None),
    ];
    let possible = match decision.answer() {
        Some(_) => &choices[..],
        None => &choices[..1],
    };

    let mut equities = Table::new(&[Column::left(""); 3]);
    for (index, &(name, equity, std_error)) in possible.iter().enumerate() {
        let equity = with_error(format!("{equity:+.3}"), std_error);
        let in_the_match = match decision.match_winning_chances {
            Some(chances) => format!("({} of the match)", percent(chances[index], 2)),
            None => String::new(),
        };
        equities.add_row([name.into(), equity, in_the_match]);
    }

    format!("{chances}\n\n{equities}\n\nBest: {decision}")
}

/// The fields that say which position a result is about.
#[derive(Serialize)]
pub struct PositionJson {
    game: GameName,
    xgid: String,
    gnubg_id: String,
    dice: Option<[u8; 2]>,
}

impl From<&Position> for PositionJson {
    fn from(position: &Position) -> PositionJson {
        PositionJson {
            game: GameName::Backgammon,
            xgid: position.xgid(),
            gnubg_id: position.gnubg_id(),
            dice: position.dice().map(|dice| [dice.high(), dice.low()]),
        }
    }
}

#[derive(Serialize)]
pub struct ChancesJson {
    win: f64,
    win_gammon: f64,
    win_backgammon: f64,
    lose_gammon: f64,
    lose_backgammon: f64,
}

impl From<&Probabilities> for ChancesJson {
    fn from(probabilities: &Probabilities) -> ChancesJson {
        ChancesJson {
            win: probabilities.win.into(),
            win_gammon: probabilities.win_gammon.into(),
            win_backgammon: probabilities.win_backgammon.into(),
            lose_gammon: probabilities.lose_gammon.into(),
            lose_backgammon: probabilities.lose_backgammon.into(),
        }
    }
}

#[derive(Serialize)]
pub struct CubeJson {
    action: String,
    response: Option<String>,
    no_double: f64,
    double_take: f64,
    double_pass: f64,
    no_double_std_error: Option<f64>,
    double_take_std_error: Option<f64>,
    match_winning_chances: Option<[f64; 3]>,
    plies: u32,
    trials: u64,
    #[serde(flatten)]
    chances: ChancesJson,
}

impl From<&CubeDecision> for CubeJson {
    fn from(decision: &CubeDecision) -> CubeJson {
        CubeJson {
            action: decision.to_string(),
            response: decision.answer().map(|response| response.to_string()),
            no_double: decision.no_double,
            double_take: decision.double_take,
            double_pass: decision.double_pass,
            no_double_std_error: decision.no_double_std_error,
            double_take_std_error: decision.double_take_std_error,
            match_winning_chances: decision.match_winning_chances,
            plies: decision.plies,
            trials: decision.trials,
            chances: (&decision.probabilities).into(),
        }
    }
}
