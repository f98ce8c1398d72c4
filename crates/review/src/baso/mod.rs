//! Baso Xake review and pictures.

mod judge;
mod picture;

use std::fmt;

use oihan_baso::{Colour, Move, Position};
use oihan_baso_engine::{Engine, Error};
use oihan_records::baso::Record;
use oihan_search::{Limits, Stop};
use serde::Serialize;

pub use judge::Judgement;
pub use picture::svg;

use crate::html::{Page, text_table};
use crate::svg::{BETTER, PLAYED};
use crate::{Grade, shown};
use judge::Assessment;

/// One move of a game. It serialises as one flat row.
#[derive(Clone, PartialEq, Debug, Serialize)]
#[non_exhaustive]
pub struct Decision {
    /// The ply, counted from 1.
    pub ply: usize,
    /// Who moved: 0 for White and 1 for Black.
    pub player: usize,
    /// That player's name.
    pub name: String,
    /// The position before the move.
    pub fen: String,
    /// The move.
    pub played: String,
    /// The engine's move.
    pub best: String,
    /// The engine's line, starting with that move.
    pub best_line: String,
    /// White's score after the move in the engine's units; `None` if the result is forced.
    pub score: Option<i32>,
    /// White's expected score after the move, from 0 to 1.
    pub expectation: f64,
    /// The expected score that the move gave up.
    pub loss: f64,
    /// An error from 0.08, a blunder from 0.2.
    pub grade: Grade,
    /// The record's comment.
    pub comment: String,
    #[serde(skip)]
    diagram: (Position, [Move; 2]),
}

/// Every move of a game, judged. It displays as a summary.
#[derive(Clone, PartialEq, Debug, Serialize)]
#[non_exhaustive]
pub struct Review {
    /// White's and Black's names.
    pub players: [String; 2],
    /// `1-0`, `0-1`, `1/2-1/2` or `*`.
    pub result: String,
    /// The moves in order.
    pub decisions: Vec<Decision>,
}

impl Review {
    /// Searches each position of `record` within `limits`, calling `progress` with the moves done and their total. It
    /// works backwards, so that each search knows what followed; if stopped, the review covers the end of the game.
    pub fn new(
        engine: &mut Engine,
        record: &Record,
        limits: &Limits,
        mut progress: impl FnMut(usize, usize),
    ) -> Result<Review, Error> {
        let players = ["White", "Black"].map(|side| record.tag(side).unwrap_or(side).to_owned());
        let (mut board, mut decisions) = (record.board.clone(), Vec::new());
        engine.clear();
        let mut after = Assessment::new(engine, &board, limits)?;
        while let Some(played) = board.pop() {
            let before = Assessment::new(engine, &board, limits)?;
            if limits.stop.as_ref().is_some_and(Stop::is_stopped) {
                break;
            }
            let position = *board.position();
            let ply = board.moves().len() + 1;
            let Judgement { loss, grade, .. } = Judgement::between(&before, played, &after);
            let (score, expectation) = if position.turn() == Colour::White {
                (-after.score, 1.0 - after.expected_score)
            } else {
                (after.score, after.expected_score)
            };
            decisions.push(Decision {
                ply,
                player: position.turn() as usize,
                name: players[position.turn() as usize].clone(),
                fen: position.fen(),
                played: played.to_string(),
                best: before.line[0].to_string(),
                best_line: before
                    .line
                    .iter()
                    .take(10)
                    .map(Move::to_string)
                    .collect::<Vec<_>>()
                    .join(" "),
                score: score.estimate(),
                expectation,
                loss,
                grade,
                comment: record.comments.get(&ply).cloned().unwrap_or_default(),
                diagram: (position, [played, before.line[0]]),
            });
            progress(decisions.len(), record.board.moves().len());
            after = before;
        }
        decisions.reverse();
        Ok(Review {
            players,
            result: record.result().into(),
            decisions,
        })
    }

    fn name(&self, player: usize) -> String {
        shown(&self.players[player], ["White", "Black"][player])
    }

    fn title(&self) -> String {
        format!("{} against {}, {}", self.name(0), self.name(1), self.result)
    }

    fn totals(&self) -> Vec<Vec<String>> {
        let row = |player| {
            let own: Vec<_> = self
                .decisions
                .iter()
                .filter(|decision| decision.player == player)
                .collect();
            let graded = |grade| {
                own.iter()
                    .filter(|decision| decision.grade == grade)
                    .count()
                    .to_string()
            };
            let mean =
                own.iter().fold(0.0, |sum, decision| sum + decision.loss) / own.len().max(1) as f64;
            vec![
                self.name(player),
                own.len().to_string(),
                graded(Grade::Error),
                graded(Grade::Blunder),
                format!("{:.1}%", 100.0 * mean),
            ]
        };
        vec![
            ["Player", "Moves", "Errors", "Blunders", "Mean loss"]
                .map(String::from)
                .to_vec(),
            row(0),
            row(1),
        ]
    }

    fn mistakes(&self) -> impl Iterator<Item = (String, &Decision)> {
        let heading = |decision: &Decision| {
            format!(
                "Move {}: {}",
                decision.diagram.0.move_number(),
                self.name(decision.player)
            )
        };
        self.decisions
            .iter()
            .filter(|decision| decision.grade > Grade::Good)
            .map(move |decision| (heading(decision), decision))
    }

    /// A page with the totals, a chart of the expected score, and a board for each mistake. It loads nothing else.
    pub fn to_html(&self) -> String {
        let mut page = Page::new(&self.title());
        page.table(&self.totals());
        page.note("A move's loss is the drop in its player's expected score. An error loses 8%, a blunder 20%.");
        page.chart(
            "White's expected score",
            ["0%", "50%", "100%"],
            &[self
                .decisions
                .iter()
                .map(|decision| (decision.expectation, decision.grade))
                .collect()],
        );
        for (heading, decision) in self.mistakes() {
            let (position, [played, best]) = decision.diagram;
            let board = picture::draw(&position, &[(played, PLAYED), (best, BETTER)]);
            page.mistake(
                board,
                decision.grade,
                &heading,
                [&decision.played, &decision.best],
                |page| {
                    page.note(&format!(
                        "It loses {:.0}%. The better line: {}",
                        100.0 * decision.loss,
                        decision.best_line
                    ));
                    page.note(&decision.comment);
                    page.note(&decision.fen);
                },
            );
        }
        page.finish()
    }
}

impl fmt::Display for Review {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n\n{}", self.title(), text_table(&self.totals()))?;
        self.mistakes().try_for_each(
            |(
                heading,
                Decision {
                    played,
                    grade,
                    loss,
                    best_line,
                    ..
                },
            )| {
                write!(
                    f,
                    "\n{heading} played {played}, {grade}, losing {:.0}%. Better: {best_line}",
                    100.0 * loss
                )
            },
        )
    }
}
