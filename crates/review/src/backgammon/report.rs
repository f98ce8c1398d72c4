//! A review for the browser.

use maud::{Markup, html};
use oihan_backgammon::Player;
use oihan_files::printable;

use super::review::tag;
use super::steps;
use super::summary::legend;
use super::{Decision, Review, picture};
use crate::chart::{COURSE_KEYS, Course, Sample, chart, course_of_play};
use crate::folder::INDEX;
use crate::page::{note, page};
use crate::table::html_table;
use crate::viewer::{self, viewer};

/// A money game's chart runs from minus this equity to plus it, which is a sure gammon.
const CHARTED_EQUITY: f64 = 2.0;

impl Review {
    /// A page with the totals, a chart of the match, a board on which to step through every turn
    /// beside its analysis, and a list of the mistakes. It loads nothing else.
    pub fn to_html(&self) -> String {
        page(&self.title(), self.body(), Some(viewer::SCRIPT))
    }

    /// The same in a season's folder, with a way back to the index.
    pub(super) fn to_html_in_season(&self) -> String {
        let body = html! {
            p { a href=(INDEX) { "‹ All matches" } }
            (self.body())
        };
        page(&self.title(), body, Some(viewer::SCRIPT))
    }

    /// The report without the page round it.
    #[doc(hidden)]
    pub fn body(&self) -> Markup {
        html! {
            p { (self.occasion()) }
            (self.totals())
            (note(&format!("Judged {}. {}", self.method(), legend().replace('\n', " "))))
            (note(&self.warnings.join("\n")))
            (self.chart())
            (picture::definitions())
            (viewer(&self.names(), &steps::games(self)))
            (self.list_of_mistakes())
        }
    }

    /// Where and when the match was played, as far as the record says.
    pub(super) fn occasion(&self) -> String {
        let round = tag(&self.record, "Round").map(|round| format!("round {round}"));
        let parts = [
            self.event.as_deref(),
            round.as_deref(),
            tag(&self.record, "Site"),
            self.date.as_deref(),
        ];
        let known: Vec<&str> = parts.into_iter().flatten().collect();
        printable(&known.join(", "))
    }

    fn chart(&self) -> Markup {
        let by_game = self.decisions.chunk_by(|one, next| one.game == next.game);
        let games: Vec<Course> = by_game
            .map(|decisions| Course {
                number: decisions[0].game,
                samples: decisions.iter().map(sample).collect(),
            })
            .collect();

        let name = self.name(Player::Zero);
        let plot = course_of_play(&games);
        if self.length == 0 {
            let title = format!("Equity of {name} for each unit on the cube, game by game");
            chart(&title, ["−2", "0", "+2"], plot, &COURSE_KEYS)
        } else {
            let title = format!("Match-winning chance of {name}, game by game");
            chart(&title, ["0%", "50%", "100%"], plot, &COURSE_KEYS)
        }
    }

    fn list_of_mistakes(&self) -> Markup {
        let mistakes = self.mistakes();
        let headings = [
            "Loss", "Turn", "Played", "Better", "Player", "Kind", "Phase",
        ];
        let rows = html! {
            @for mistake in &mistakes {
                tr {
                    td.(mistake.grade) { (format!("{:.3}", mistake.loss)) }
                    td {
                        a href={ "#" (mistake.step_id()) } {
                            "Game " (mistake.game) ", turn " (mistake.turn)
                        }
                    }
                    td { (mistake.played) }
                    td { (mistake.best) }
                    td { (mistake.shown_name()) }
                    td { (mistake.fault()) }
                    td { (mistake.phase) }
                }
            }
        };

        html! {
            @if !mistakes.is_empty() {
                h2 { "The mistakes, worst first" }
                div.words { (html_table(&headings, rows)) }
            }
        }
    }
}

/// How the first player stood after a decision.
fn sample(decision: &Decision) -> Sample {
    let as_money = 0.5 + decision.played_equity / (2.0 * CHARTED_EQUITY);
    let own = decision.match_winning_chance.unwrap_or(as_money);
    Sample {
        value: match decision.player {
            Player::Zero => own,
            Player::One => 1.0 - own,
        },
        grade: decision.grade,
        step: decision.step_id(),
    }
}
