use oihan::backgammon::record::{self, Action, Ending};
use oihan::backgammon::{Match, Player};
use pyo3::prelude::*;

use super::position::{Play, Position};
use crate::convert::OrRaise;

/// The player, the position, the action, the play, what was wrong with it, the line and the comment.
type Turn = (
    usize,
    Position,
    &'static str,
    Option<Play>,
    Option<String>,
    usize,
    String,
);
/// The score before, the winner, the points, the ending, the last position, the comment and the turns.
type Game = (
    (u32, u32),
    Option<usize>,
    u32,
    &'static str,
    Position,
    String,
    Vec<Turn>,
);
/// The players, the length, the tags and the warnings.
type Header = ((String, String), u16, Vec<(String, String)>, Vec<String>);

fn turn(turn: &record::Turn) -> Turn {
    let (name, play, fault) = match &turn.action {
        Action::Play(play) => ("play", Some(Play::new(&turn.position, *play)), None),
        Action::IllegalPlay(play) => ("illegal play", None, Some(play.reason.clone())),
        Action::Double => ("double", None, None),
        Action::Take => ("take", None, None),
        Action::Pass => ("pass", None, None),
        Action::Beaver => ("beaver", None, None),
        Action::Raccoon => ("raccoon", None, None),
        _ => ("roll", None, None),
    };
    (
        turn.player.index(),
        turn.position.into(),
        name,
        play,
        fault,
        turn.line,
        turn.comment.clone(),
    )
}

fn game(game: &record::Game) -> Game {
    let ending = match game.ending {
        Ending::BorneOff => "borne off",
        Ending::Passed => "passed",
        Ending::Resigned => "resigned",
        Ending::Forfeited => "forfeited",
        _ => "unfinished",
    };
    let turns = game.turns.iter().map(turn).collect();
    (
        game.score_before.into(),
        game.winner.map(Player::index),
        game.points,
        ending,
        game.position.into(),
        game.comment.clone(),
        turns,
    )
}

#[pyclass(frozen, module = "oihan._native")]
pub struct MatchRecord(pub Match);

#[pymethods]
impl MatchRecord {
    #[new]
    fn new(py: Python<'_>, text: &str) -> PyResult<MatchRecord> {
        py.detach(|| text.parse()).map(MatchRecord).or_raise()
    }

    fn header(&self) -> Header {
        (
            self.0.players.clone().into(),
            self.0.length,
            self.0.tags.clone(),
            self.0.warnings.clone(),
        )
    }

    fn result(&self) -> ((u32, u32), Option<usize>) {
        (self.0.score().into(), self.0.winner().map(Player::index))
    }

    fn games(&self) -> Vec<Game> {
        self.0.games.iter().map(game).collect()
    }

    fn to_mat(&self) -> PyResult<String> {
        self.0.to_mat().or_raise()
    }

    fn to_sgf(&self) -> String {
        self.0.to_sgf()
    }
}
