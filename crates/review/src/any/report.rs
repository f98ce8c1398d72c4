//! A review for the terminal and for the browser.

use std::fmt;

use maud::{Markup, PreEscaped, html};
use oihan_files::printable;
use oihan_search::any::State;

use super::judge::thresholds;
use super::{Decision, Review};
use crate::Grade;
use crate::chart::{COURSE_KEYS, Course, Sample, chart, course_of_play};
use crate::grid::Layout;
use crate::page::{diagram, note, page};
use crate::svg::{BETTER, PLAYED};
use crate::table::Table;
use crate::text::{percent, shown};
use crate::viewer::{self, Game, Step, viewer};

impl Review {
    /// A page with the totals, a chart of the expected score, and a board on which to step through
    /// the game. It loads nothing else.
    pub fn to_html(&self) -> String {
        page(&self.title(), self.body(), Some(viewer::SCRIPT))
    }

    /// The report without the page round it.
    #[doc(hidden)]
    pub fn body(&self) -> Markup {
        let start = &self.board.states()[0];
        let explanation = format!(
            "A move's loss is the drop in its player's expected score. \
             An error loses {:.0}%, a blunder {:.0}%.",
            100.0 * thresholds(&self.board).error,
            100.0 * thresholds(&self.board).blunder,
        );

        html! {
            @if let Some(variant) = &self.variant { (note(&format!("Variant: {variant}"))) }
            (self.totals())
            (note(&explanation))
            (self.chart())
            @if let Some(picture) = &self.picture {
                (PreEscaped(picture.definitions(start)))
            } @else if let Some(layout) = Layout::of(start) {
                (layout.definitions())
            }
            (viewer(&[0, 1].map(|player| self.name_and_side(player)), &[self.game()]))
        }
    }

    fn name(&self, player: usize) -> String {
        shown(&self.players[player], self.side(player))
    }

    fn name_and_side(&self, player: usize) -> String {
        match (self.name(player), self.side(player)) {
            (name, side) if name == side => name,
            (name, side) => format!("{name} ({side})"),
        }
    }

    fn side(&self, player: usize) -> &str {
        self.board.game().player_names()[player]
    }

    #[doc(hidden)]
    pub fn title(&self) -> String {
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
            self.name_and_side(player),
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
        let title = format!("{}'s expected score", self.side(0));
        chart(&title, ["0%", "50%", "100%"], plot, &COURSE_KEYS)
    }

    fn game(&self) -> Game {
        let end = Step {
            id: "end".into(),
            position: self.board.actions().len().to_string(),
            player: None,
            label: self.result.clone(),
            heading: format!("The last position: {}", self.result),
            grade: Grade::Good,
            board: self.draw(self.board.state(), None, None),
            analysis: note(&self.board.state().to_string()),
        };

        let moves = self.decisions.iter().map(|decision| self.step(decision));
        Game {
            heading: "Moves".into(),
            comment: String::new(),
            steps: moves.chain([end]).collect(),
        }
    }

    fn draw(&self, state: &State, played: Option<usize>, better: Option<usize>) -> Markup {
        if let Some(picture) = &self.picture {
            return PreEscaped(picture.draw(state, played, better));
        }
        let Some(layout) = Layout::of(state) else {
            return diagram(&state.diagram());
        };

        let moves = [(played, PLAYED), (better, BETTER)].into_iter();
        let moves = moves.filter_map(|(action, colour)| Some((layout.journey(action?)?, colour)));
        layout.on_page(&Vec::from_iter(moves))
    }

    fn step(&self, made: &Decision) -> Step {
        // A smaller loss may be no more than the noise of two searches.
        let is_mistake = made.grade.is_mistake();
        let better = is_mistake.then_some(made.best_action);
        let played = self.board.actions()[made.index];

        let instead = is_mistake.then(|| (made.best.as_str(), percent(made.loss)));
        let analysis = html! {
            p { (viewer::verdict(&made.turn(), made.grade, instead)) }
            p {
                "After " (printable(&made.played)) ", " (self.side(0)) "'s expected score is "
                (percent(made.expectation)) "."
            }
            p { "The engine's line: " (made.best_line) }
            (note(&made.comment))
            (note(&made.fen))
        };
        Step {
            id: made.step_id(),
            position: made.index.to_string(),
            player: Some(made.player),
            label: format!("{}. {}", made.move_number, made.turn()),
            heading: format!(
                "Move {}: {}",
                made.move_number,
                self.name_and_side(made.player)
            ),
            grade: made.grade,
            board: self.draw(&self.board.states()[made.index], Some(played), better),
            analysis,
        }
    }
}

impl Decision {
    /// The move, after any roll.
    fn turn(&self) -> String {
        let roll = self.roll.as_ref().map(|roll| format!("{roll}: "));
        printable(&(roll.unwrap_or_default() + &self.played))
    }

    fn step_id(&self) -> String {
        format!("ply-{}", self.ply)
    }
}

impl fmt::Display for Review {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n\n{}", self.title(), self.totals())?;

        for mistake in self.decisions.iter().filter(|made| made.grade.is_mistake()) {
            write!(
                f,
                "\nMove {}: {} played {}, {}, losing {:.0}%. Better: {}",
                mistake.move_number,
                self.name(mistake.player),
                mistake.turn(),
                mistake.grade,
                100.0 * mistake.loss,
                printable(&mistake.best_line),
            )?;
        }
        Ok(())
    }
}
