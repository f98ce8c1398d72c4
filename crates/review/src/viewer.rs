//! Stepping through games on a page.
//!
//! Every step is in the page, and a script shows one at a time. Where scripts do not run, and on
//! paper, the page shows the mistakes one after another instead.

use maud::{Markup, html};

use crate::Grade;
use crate::page::note;
use crate::svg::{BETTER, PLAYED};

/// Defines the function `startViewer`.
pub const START_VIEWER: &str = include_str!("../assets/viewer.js");
pub const SCRIPT: &str = concat!(include_str!("../assets/viewer.js"), "startViewer();\n");

pub struct Game {
    pub heading: String,
    pub comment: String,
    pub steps: Vec<Step>,
}

/// One board with what there is to say of it.
pub struct Step {
    pub id: String,
    /// What the board needs in order to go on from here: an XGID, or the actions so far.
    pub position: String,
    /// Whose column of the list of moves it is in. A game's end is in neither.
    pub player: Option<usize>,
    /// Its text in that list.
    pub label: String,
    pub heading: String,
    pub grade: Grade,
    pub board: Markup,
    pub analysis: Markup,
}

pub fn viewer(players: &[String; 2], games: &[Game]) -> Markup {
    html! {
        div #viewer {
            div #steps {
                (controls())
                @for game in games {
                    @for step in &game.steps { (section(step)) }
                }
            }
            nav #moves aria-label="Moves" {
                @for game in games { (move_list(players, game)) }
            }
        }
    }
}

fn controls() -> Markup {
    html! {
        div #controls {
            button #previous-mistake title="Previous mistake (P)" { "« Mistake" }
            button #previous title="Previous move (←)" { "‹ Move" }
            button #next title="Next move (→)" { "Move ›" }
            button #next-mistake title="Next mistake (N)" { "Mistake »" }
            span.note { "Keys: ← → moves, P N mistakes" }
        }
    }
}

fn section(step: &Step) -> Markup {
    html! {
        section.step.mistake[step.grade.is_mistake()] id=(step.id) data-position=(step.position) {
            (step.board)
            div {
                h3 { (step.heading) }
                (step.analysis)
            }
        }
        "\n"
    }
}

fn move_list(players: &[String; 2], game: &Game) -> Markup {
    html! {
        h2 { (game.heading) }
        (note(&game.comment))
        div.moves {
            @for name in players { b { (name) } }
            @for step in &game.steps {
                @let column = match step.player {
                    Some(0) => "left",
                    Some(_) => "right",
                    None => "both",
                };
                a.(column).(step.grade) href={ "#" (step.id) } { (step.label) }
            }
        }
    }
}

/// What was played and, if there was one, a better choice, in the colours of their arrows. That
/// comes with what was lost by not making it.
pub fn verdict(played: &str, grade: Grade, better: Option<(&str, String)>) -> Markup {
    html! {
        "Played " b style={ "color:" (PLAYED) } { (played) }
        @if grade.is_mistake() {
            ": " b.(grade) { (grade) }
        }
        @if let Some((better, loss)) = better {
            ", losing " (loss) ". Better is " b style={ "color:" (BETTER) } { (better) }
        }
        "."
    }
}
