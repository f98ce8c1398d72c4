//! Positions and short cuts that several tests use.

use oihan_backgammon::{Board, DiceStream, Position, Side};
use oihan_backgammon_engine::{
    CubeDecision, Engine, EngineOptions, Rollout, RolloutSettings, Settings, Subject,
};

// Boards, as in an XGID.
pub const START: &str = "-b----E-C---eE---c-e----B-";
pub const MIDDLE_GAME: &str = "-aBa--D-CB--cB---d-cB-ba--";

/// The rest of an XGID: money play, with the cube in the centre, before the roll.
pub const MONEY: &str = "0:0:1:00:0:0:0:0:10";

pub fn position(board: &str, state: &str) -> Position {
    format!("XGID={board}:{state}").parse().unwrap()
}

pub fn rolled(position: Position, dice: &str) -> Position {
    position.with_dice(Some(dice.parse().unwrap()))
}

/// A board from each side's checkers, from the 1 point up.
pub fn race(mover: &[u8], opponent: &[u8]) -> Board {
    let side = |counts: &[u8]| {
        let mut points = [0; 25];
        points[..counts.len()].copy_from_slice(counts);
        Side::new(points).unwrap()
    };
    Board::new(side(mover), side(opponent)).unwrap()
}

/// Some plays of the position's dice.
pub fn plays(position: &Position, notations: &[&str]) -> Vec<oihan_backgammon::Play> {
    let parse = |text: &&str| position.board().parse_play(text, position.dice()).unwrap();
    notations.iter().map(parse).collect()
}

/// Positions with dice, from seeded games.
pub fn played_positions(count: usize) -> Vec<Position> {
    let mut engine = Engine::default();
    let mut dice = DiceStream::new(1, 0);
    let mut position = Position::default();

    let mut positions = Vec::new();
    while positions.len() < count {
        position = position.with_dice(Some(dice.roll()));
        positions.push(position);

        let play = engine.best_play(&position, &Settings::plies(0)).unwrap();
        position = position.after(&play).unwrap();
        if position.board().is_over() {
            position = Position::default();
        }
    }
    positions
}

pub fn engine_on(threads: usize) -> Engine {
    Engine::new(EngineOptions::default().threads(threads)).unwrap()
}

pub fn cube(position: &Position) -> CubeDecision {
    let decision = Engine::default().cube(position, &Settings::default());
    decision.unwrap()
}

pub fn roll_out(position: &Position, subject: &Subject, settings: &RolloutSettings) -> Rollout {
    let rollout = engine_on(2).rollout(position, subject, settings, |_| {});
    rollout.unwrap()
}

/// Cheap trials, of a few turns each.
pub fn short_trials(trials: u64) -> RolloutSettings {
    let mut settings = RolloutSettings::trials(trials);
    settings.truncate = Some(4);
    settings
}

/// A line of a reference file of cube decisions.
pub struct Reference {
    pub position: Position,
    pub no_double: f64,
    pub double_take: f64,
}

pub fn references(table: &str) -> impl Iterator<Item = Reference> {
    table.lines().map(|line| {
        let columns: Vec<&str> = line.split('\t').collect();
        Reference {
            position: columns[0].parse().unwrap(),
            no_double: columns[1].parse().unwrap(),
            double_take: columns[2].parse().unwrap(),
        }
    })
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not within {tolerance} of {expected}"
    );
}
