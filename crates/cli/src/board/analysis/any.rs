//! The best moves in Baso Xake or a classic.

use std::time::Duration;

use maud::{Markup, html};
use oihan::Limits;
use oihan::any::{Analysis, Board, Driver};
use oihan_review::html::{BETTER, Layout, html_table, note};

use crate::Result;
use crate::board::job::Job;
use crate::output::percent;

const LINES: usize = 4;
/// The plies of a line that are shown.
const SHOWN_PLIES: usize = 6;

const GLANCE_TIME: Duration = Duration::from_millis(60);
const LONG_TIME: Duration = Duration::from_secs(30);

/// The best moves after a moment's thought, as `player` sees the board.
pub fn glance(board: &Board, player: usize) -> Result<Markup> {
    if let Some(why_not) = why_nothing_to_find(board) {
        return Ok(html! { p { (why_not) } });
    }

    let mut engine = board.game().engine(Driver::default())?;
    let found = engine.think(board, &Limits::new().time(GLANCE_TIME), LINES, &mut |_| {
        Ok(())
    })?;
    Ok(table(board, &found, player)?)
}

pub fn think(board: Board, player: usize) -> Job<Markup> {
    Job::start("Thinking", move |reporter| {
        if let Some(why_not) = why_nothing_to_find(&board) {
            return Err(why_not.into());
        }

        let mut show = |so_far: &Analysis| {
            reporter.progress(so_far.elapsed.div_duration_f64(LONG_TIME));
            table(&board, so_far, player).map(|table| reporter.found(table))
        };
        let limits = Limits::new().time(LONG_TIME).stop(&reporter.stop);
        let mut engine = board.game().engine(Driver::default())?;
        let found = engine.think(&board, &limits, LINES, &mut show)?;
        Ok(show(&found)?)
    })
}

fn why_nothing_to_find(board: &Board) -> Option<&'static str> {
    match board.ending() {
        Some(_) => Some("The game is over."),
        None => board.state().is_before_roll().then_some("Choose a roll."),
    }
}

fn table(board: &Board, found: &Analysis, player: usize) -> Result<Markup, oihan::search::Error> {
    let state = board.state();
    let layout = Layout::of(state).map(|layout| layout.seen_by(player));

    let rows = html! {
        @for line in &found.lines {
            @let words = state.write_line(&line.pv[..line.pv.len().min(SHOWN_PLIES)]);
            tr data-choice=(words[0]) tabindex="0" {
                td {
                    b { (words[0]) }
                    @if let Some((layout, journey)) = layout.as_ref().and_then(|it| Some((it, it.journey(line.pv[0])?))) {
                        template { (layout.alone(&[(journey, BETTER)])) }
                    }
                }
                td { (percent(board.game().expectation(line)?, 1)) }
                td { (line.score) }
                td { (words[1..].join(" ")) }
            }
        }
    };

    let side = board.game().player_names()[state.player()];
    Ok(html! {
        div.words { (html_table(&["Move", "Expected", "Score", "Then"], rows)) }
        (note(&format!("For {side}, at depth {}.", found.depth)))
    })
}
