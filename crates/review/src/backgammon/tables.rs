//! Ranked plays and cube decisions as tables on a page.

use maud::{Markup, html};
use oihan_backgammon_engine::{CubeDecision, Probabilities, RankedPlay};

use super::judgement::level;
use super::{Candidate, CubeTable};
use crate::page::note;
use crate::table::html_table;
use crate::text::percent;

const PLAY_HEADINGS: [&str; 7] = ["Play", "Equity", "Loss", "Win", "Win G", "Lose G", "Level"];

/// One line of a table of plays.
pub struct PlayRow {
    /// The play in the usual notation.
    pub play: String,
    /// Its worth.
    pub equity: f64,
    /// The standard error of that, if it was rolled out.
    pub std_error: Option<f64>,
    /// The chances after it.
    pub probabilities: Probabilities,
    /// How it was valued.
    pub level: String,
    /// Whether it is the one that was made.
    pub is_played: bool,
    /// The board with this play drawn, for a page that shows it when the row is pointed at.
    pub picture: Option<Markup>,
}

impl From<&Candidate> for PlayRow {
    fn from(candidate: &Candidate) -> PlayRow {
        PlayRow {
            play: candidate.choice.clone(),
            equity: candidate.equity,
            std_error: None,
            probabilities: candidate.probabilities,
            level: candidate.level.clone(),
            is_played: candidate.is_played,
            picture: None,
        }
    }
}

impl From<&RankedPlay> for PlayRow {
    fn from(
        RankedPlay {
            play, evaluation, ..
        }: &RankedPlay,
    ) -> PlayRow {
        PlayRow {
            play: play.to_string(),
            equity: evaluation.equity,
            std_error: evaluation.std_error,
            probabilities: evaluation.probabilities,
            level: level(evaluation.plies, evaluation.trials).to_string(),
            is_played: false,
            picture: None,
        }
    }
}

/// The best play comes first. Those that were looked at less deeply are set apart, because their
/// equities cannot be compared with its own.
pub fn plays_table(rows: &[PlayRow]) -> Markup {
    let is_deepest = |row: &&PlayRow| row.level == rows[0].level;
    let (deepest, shallow): (Vec<_>, Vec<_>) = rows.iter().partition(is_deepest);

    let lines = html! {
        @for row in deepest { (play_row(row, Some(rows[0].equity - row.equity))) }
        @if !shallow.is_empty() {
            tr.shallow { th colspan=(PLAY_HEADINGS.len()) { "Dropped early, so not comparable" } }
        }
        @for row in shallow { (play_row(row, None)) }
    };
    html_table(&PLAY_HEADINGS, lines)
}

fn play_row(row: &PlayRow, loss: Option<f64>) -> Markup {
    let chances = &row.probabilities;
    let choice = row.picture.as_ref().map(|_| &row.play);
    html! {
        tr.played[row.is_played].shallow[loss.is_none()] data-choice=[choice] tabindex=[choice.map(|_| 0)] {
            td {
                (row.play)
                @if let Some(picture) = &row.picture { template { (picture) } }
            }
            td {
                (format!("{:+.3}", row.equity))
                @if let Some(error) = row.std_error { small { (format!(" ±{error:.3}")) } }
            }
            td { @if let Some(loss) = loss.filter(|&loss| loss > 0.0) { (format!("{loss:.3}")) } }
            td { (percent(chances.win.into())) }
            td { (percent(chances.win_gammon.into())) }
            td { (percent(chances.lose_gammon.into())) }
            td { (row.level) }
        }
    }
}

pub fn cube_table(cube: &CubeTable) -> Markup {
    let lines = [
        ("No double", cube.no_double),
        ("Double, take", cube.double_take),
        ("Double, pass", cube.double_pass),
    ];
    let rows = html! {
        @for (name, equity) in lines {
            tr {
                td { (name) }
                td { (format!("{equity:+.3}")) }
                td { @if equity != cube.equity { (format!("{:+.3}", equity - cube.equity)) } }
            }
        }
    };
    html! {
        (html_table(&["Cube", "Doubler's equity", "Difference"], rows))
        p { "Best: " b { (cube.verdict) } }
    }
}

/// All that the engine says of a position before the roll.
pub fn cube_analysis(decision: &CubeDecision) -> Markup {
    let effort = match decision.trials {
        0 => level(decision.plies, 0).to_string(),
        trials => format!("{trials} trials"),
    };
    let errors = decision
        .no_double_std_error
        .zip(decision.double_take_std_error);

    html! {
        @match CubeTable::new(decision) {
            Some(cube) => (cube_table(&cube)),
            None => p { (format!("There is no double to make. The equity is {:+.3}.", decision.no_double)) },
        }
        (chances("The player on roll", &decision.probabilities, &effort))
        @if let Some((no_double, take)) = errors {
            (note(&format!("Standard errors: no double {no_double:.3}; double, take {take:.3}.")))
        }
    }
}

/// A player's chances in a sentence.
pub fn chances(name: &str, probabilities: &Probabilities, level: &str) -> Markup {
    note(&format!(
        "{name} wins {}, wins a gammon {} and loses one {} ({level}).",
        percent(probabilities.win.into()),
        percent(probabilities.win_gammon.into()),
        percent(probabilities.lose_gammon.into()),
    ))
}
