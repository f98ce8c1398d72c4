//! Decisions as CSV, for a spreadsheet.

use std::io::{self, Write};

use oihan_files::printable;
use serde::Serialize;

use super::{CubeError, Decision, GamePhase, Kind, Review};
use crate::Grade;
use crate::text::printable_lines;

/// Without it, Excel reads a file in the computer's own encoding and garbles names.
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// A spreadsheet takes a cell that starts with one of these for a formula.
const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];

#[derive(Serialize)]
struct Row<'a> {
    #[serde(rename = "match")]
    match_number: usize,
    file: String,
    date: Option<String>,
    event: Option<String>,
    name: String,
    opponent: String,
    game: usize,
    turn: usize,
    kind: Kind,
    phase: GamePhase,
    xgid: String,
    dice: Option<&'a str>,
    played: String,
    best: &'a str,
    played_equity: f64,
    best_equity: f64,
    loss: f64,
    grade: Grade,
    cube_error: Option<CubeError>,
    counted: bool,
    illegal: bool,
    luck: Option<f64>,
    match_winning_chance: Option<f64>,
    level: &'a str,
    comment: String,
}

/// Writes the decisions of one match after another under one line of headings.
pub(super) struct RowWriter<W: Write> {
    csv: csv::Writer<W>,
    matches: usize,
}

impl<W: Write> RowWriter<W> {
    pub fn new(mut out: W) -> io::Result<RowWriter<W>> {
        out.write_all(BYTE_ORDER_MARK.as_bytes())?;
        Ok(RowWriter {
            csv: csv::Writer::from_writer(out),
            matches: 0,
        })
    }

    pub fn add(&mut self, file: &str, review: &Review) -> io::Result<()> {
        self.matches += 1;
        for decision in &review.decisions {
            let row = row(self.matches, file, review, decision);
            self.csv.serialize((row, &decision.figures))?;
        }
        self.csv.flush()
    }
}

fn row<'a>(match_number: usize, file: &str, review: &Review, decision: &'a Decision) -> Row<'a> {
    let line = |text: &str| as_text(printable(text));
    Row {
        match_number,
        file: line(file),
        date: review.date.as_deref().map(line),
        event: review.event.as_deref().map(line),
        name: as_text(review.name(decision.player)),
        opponent: as_text(review.name(decision.player.other())),
        game: decision.game,
        turn: decision.turn,
        kind: decision.kind,
        phase: decision.phase,
        xgid: decision.position.xgid(),
        dice: decision.dice.as_deref(),
        played: line(&decision.played),
        best: &decision.best,
        played_equity: decision.played_equity,
        best_equity: decision.best_equity,
        loss: decision.loss,
        grade: decision.grade,
        cube_error: decision.cube_error,
        counted: decision.counted,
        illegal: decision.illegal,
        luck: decision.luck,
        match_winning_chance: decision.match_winning_chance,
        level: &decision.level,
        comment: as_text(printable_lines(&decision.comment)),
    }
}

/// Users' text, with an apostrophe in front if it would otherwise be run as a formula.
fn as_text(text: String) -> String {
    if text.trim_start().starts_with(FORMULA_STARTS) {
        format!("'{text}")
    } else {
        text
    }
}

impl Review {
    /// The decisions as CSV, one to a row. Each row also has `file`, the date and the opponent.
    ///
    /// The text starts with a byte-order mark, and users' text that looks like a formula gets an
    /// apostrophe in front.
    pub fn to_csv(&self, file: &str) -> String {
        super::written(|out| RowWriter::new(out)?.add(file, self))
    }
}
