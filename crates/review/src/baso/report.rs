//! A review for the terminal and for the browser.

use std::fmt;

use maud::{Markup, html};

use super::picture::{self, Arrow};
use super::{Decision, Diagram, Review, SIDES};
use crate::Grade;
use crate::chart::{Course, Sample, chart, course_of_play};
use crate::grade::EXPECTED_SCORE;
use crate::page::{note, page};
use crate::svg::{BETTER, PLAYED};
use crate::table::Table;
use crate::text::{percent, shown};
use crate::viewer::{self, Game, Step, viewer};

impl Review {
    /// A page with the totals, a chart of the expected score, and a board on which to step through
    /// the game. It loads nothing else.
    pub fn to_html(&self) -> String {
        let explanation = format!(
            "A move's loss is the drop in its player's expected score. \
             An error loses {:.0}%, a blunder {:.0}%.",
            100.0 * EXPECTED_SCORE.error,
            100.0 * EXPECTED_SCORE.blunder,
        );

        let body = html! {
            @if let Some(variant) = &self.variant { (note(&format!("Variant: {variant}"))) }
            (self.totals())
            (note(&explanation))
            (self.chart())
            (picture::definitions(self.last_position.variant().rules()))
            (viewer(&[self.name(0), self.name(1)], &[self.game()]))
        };
        page(&self.title(), body, Some(viewer::SCRIPT))
    }

    fn name(&self, player: usize) -> String {
        shown(&self.players[player], SIDES[player])
    }

    fn title(&self) -> String {
        format!("{} against {}, {}", self.name(0), self.name(1), self.result)
    }

    fn totals(&self) -> Table<5> {
        Table {
            headings: ["Player", "Moves", "Errors", "Blunders", "Mean loss"],
            rows: vec![self.totals_of(0), self.totals_of(1)],
        }
    }

    fn totals_of(&self, player: usize) -> [String; 5] {
        let decisions = self.decisions.iter();
        let own: Vec<&Decision> = decisions.filter(|made| made.player == player).collect();
        let count = |grade| own.iter().filter(|made| made.grade == grade).count();

        // Summing nothing would give -0, which prints with its sign.
        let loss = own.iter().fold(0.0, |sum, made| sum + made.loss);
        [
            self.name(player),
            own.len().to_string(),
            count(Grade::Error).to_string(),
            count(Grade::Blunder).to_string(),
            percent(loss / own.len().max(1) as f64),
        ]
    }

    fn chart(&self) -> Markup {
        let samples = self.decisions.iter().map(|decision| Sample {
            value: decision.expectation,
            grade: decision.grade,
            step: decision.step_id(),
        });
        let plot = course_of_play(&[Course {
            number: 1,
            samples: samples.collect(),
        }]);
        chart("White's expected score", ["0%", "50%", "100%"], plot)
    }

    fn game(&self) -> Game {
        let end = Step {
            id: "end".into(),
            player: None,
            label: self.result.clone(),
            heading: format!("The last position: {}", self.result),
            grade: Grade::Good,
            board: picture::on_page(&self.last_position, &[]),
            analysis: note(&self.last_position.fen()),
        };

        let moves = self.decisions.iter().map(Decision::step);
        Game {
            heading: "Moves".into(),
            comment: String::new(),
            steps: moves.chain([end]).collect(),
        }
    }
}

impl Decision {
    fn heading(&self) -> String {
        let number = self.diagram.position.move_number();
        format!("Move {number}: {}", shown(&self.name, SIDES[self.player]))
    }

    fn step_id(&self) -> String {
        format!("ply-{}", self.ply)
    }

    fn step(&self) -> Step {
        let Diagram {
            ref position,
            played,
            best,
        } = self.diagram;

        // A smaller loss may be no more than the noise of two searches.
        let is_mistake = self.grade.is_mistake();
        let mut arrows = vec![Arrow {
            mv: played,
            colour: PLAYED,
        }];
        if is_mistake {
            arrows.push(Arrow {
                mv: best,
                colour: BETTER,
            });
        }

        let analysis = html! {
            p { (viewer::verdict(&self.played, self.grade, is_mistake.then_some(&self.best))) }
            p {
                "It loses " (percent(self.loss)) ". "
                "White's expected score is then " (percent(self.expectation)) "."
            }
            p { "The engine's line: " (self.best_line) }
            (note(&self.comment))
            (note(&self.fen))
        };
        Step {
            id: self.step_id(),
            player: Some(self.player),
            label: format!("{}. {played}", position.move_number()),
            heading: self.heading(),
            grade: self.grade,
            board: picture::on_page(position, &arrows),
            analysis,
        }
    }
}

impl fmt::Display for Review {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n\n{}", self.title(), self.totals())?;

        for mistake in self.decisions.iter().filter(|made| made.grade.is_mistake()) {
            write!(
                f,
                "\n{} played {}, {}, losing {:.0}%. Better: {}",
                mistake.heading(),
                mistake.played,
                mistake.grade,
                100.0 * mistake.loss,
                mistake.best_line,
            )?;
        }
        Ok(())
    }
}
