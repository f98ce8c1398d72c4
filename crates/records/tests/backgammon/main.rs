//! Backgammon records: match files in their dialects, SGF, eXtreme Gammon's files, and round trips.

mod dialects;
mod endings;
mod galaxy;
mod gnubg;
mod random;
mod resuming;
mod rules;
mod sgf;
mod xg;
mod xg_file;

use oihan_backgammon::{Action, Player};
use oihan_records::backgammon::{Ending, Game, Match};

const CLUB: &str = include_str!("../data/club.mat");

/// Enough space to put what follows in the right-hand column.
const RIGHT: &str = "                                  ";

/// Everything about a game that no format or dialect should change.
#[derive(PartialEq, Debug)]
struct Outline {
    score_before: [u32; 2],
    result: Outcome,
    turns: Vec<String>,
}

#[derive(PartialEq, Debug)]
struct Outcome {
    winner: Option<Player>,
    points: u32,
    ending: Ending,
}

fn outcome(game: &Game) -> Outcome {
    Outcome {
        winner: game.winner,
        points: game.points,
        ending: game.ending,
    }
}

fn won(winner: Player, points: u32, ending: Ending) -> Outcome {
    Outcome {
        winner: Some(winner),
        points,
        ending,
    }
}

fn outline_of(game: &Game) -> Outline {
    let mut turns = Vec::new();
    for turn in &game.turns {
        let action = match &turn.action {
            Action::IllegalPlay(play) => format!("{:?}", play.result),
            action => format!("{action:?}"),
        };
        turns.push(format!(
            "{:?} {} {action}",
            turn.player,
            turn.position.gnubg_id()
        ));
    }

    Outline {
        score_before: game.score_before,
        result: outcome(game),
        turns,
    }
}

fn outline(record: &Match) -> Vec<Outline> {
    record.games.iter().map(outline_of).collect()
}

fn read(text: &str) -> Match {
    text.parse()
        .unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn refusal(text: &str) -> String {
    text.parse::<Match>().expect_err(text).to_string()
}

/// The text of a game between Ann and Bob.
fn game_text(length: u16, rows: &str) -> String {
    format!("{length} point match\nGame 1\nAnn : 0   Bob : 0\n{rows}\n")
}

/// The text of a game whose first row is given, and which goes on with `rows`.
fn after_opening(length: u16, rows: &str) -> String {
    game_text(
        length,
        &format!("  1) 31: 8/5 6/5                 42: 8/4 6/4\n{rows}"),
    )
}

/// The record after being written in each format and read again.
fn copies(record: &Match) -> [Match; 2] {
    [read(&record.to_sgf()), read(&record.to_mat().unwrap())]
}

#[track_caller]
fn assert_survives_both_formats(record: &Match) {
    for copy in copies(record) {
        assert_eq!(outline(&copy), outline(record));
    }
}
