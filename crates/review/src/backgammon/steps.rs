//! Each turn of a match as a board with its analysis.

use std::cmp::Reverse;

use maud::{Markup, html};
use oihan_backgammon::{Player, Position};
use oihan_backgammon_engine::Probabilities;
use oihan_files::printable;
use oihan_records::backgammon::{Ending, Game};

use super::decision::words;
use super::judgement::NEGLIGIBLE;
use super::picture::{Arrow, Picture};
use super::{Candidate, CubeTable, Decision, Kind, Review};
use crate::Grade;
use crate::page::note;
use crate::svg::{BETTER, PLAYED};
use crate::table::html_table;
use crate::text::percent;
use crate::viewer::{self, Step};

/// The same player stays at the bottom, so that the board does not turn over at every step.
const BOTTOM: Player = Player::Zero;

/// The ID in a report of a turn's step. Both numbers count from 1.
pub(super) fn step_id(game: usize, turn: usize) -> String {
    format!("game-{game}-turn-{turn}")
}

pub(super) fn games(review: &Review) -> Vec<viewer::Game> {
    let mut games = Vec::new();
    for (game, number) in review.record.games.iter().zip(1..) {
        let pages = GamePages {
            review,
            names: review.names(),
            game,
            number,
        };

        let turns = (0..game.turns.len()).map(|index| pages.turn(index));
        let [left, right] = game.score_before;
        games.push(viewer::Game {
            heading: format!("Game {number}, at {left}–{right}"),
            comment: game.comment.clone(),
            steps: turns.chain([pages.end()]).collect(),
        });
    }
    games
}

/// Makes the steps of one game.
struct GamePages<'a> {
    review: &'a Review,
    names: [String; 2],
    game: &'a Game,
    number: usize,
}

impl GamePages<'_> {
    fn turn(&self, index: usize) -> Step {
        let turn = &self.game.turns[index];
        let decisions = self.decisions(index);

        // The last decision is the one that the turn's action shows.
        let arrows = decisions.last().map(arrows).unwrap_or_default();
        let question = decisions.last().map(Decision::question).unwrap_or_default();

        // A small screen shows only the first, so a mistake comes first, and else the play.
        let mut by_interest: Vec<&Decision> = decisions.iter().rev().collect();
        by_interest.sort_by_key(|decision| Reverse(decision.grade));
        let grade = by_interest.first().map_or(Grade::Good, |worst| worst.grade);

        let action = printable(&words(&turn.action));
        let analysis = html! {
            @if decisions.is_empty() {
                p { (viewer::verdict(&action, Grade::Good, None)) }
            }
            @for decision in by_interest { (analysis(decision)) }
            (note(&turn.comment))
            (note(&turn.position.xgid()))
        };

        let name = &self.names[turn.player.index()];
        Step {
            id: step_id(self.number, index + 1),
            player: Some(turn.player.index()),
            label: match turn.position.dice() {
                Some(dice) => format!("{dice}: {action}"),
                None => action,
            },
            heading: format!(
                "Game {}, turn {}: {name} {question}",
                self.number,
                index + 1
            ),
            grade,
            board: self.board(&turn.position, &arrows),
            analysis,
        }
    }

    fn decisions(&self, index: usize) -> &[Decision] {
        let all = &self.review.decisions;
        let wanted = (self.number, index + 1);
        let start = all.partition_point(|made| (made.game, made.turn) < wanted);
        let end = all.partition_point(|made| (made.game, made.turn) <= wanted);
        &all[start..end]
    }

    fn end(&self) -> Step {
        let result = self.result();
        Step {
            id: format!("game-{}-end", self.number),
            player: None,
            heading: format!("Game {}: {result}", self.number),
            label: result,
            grade: Grade::Good,
            board: self.board(&self.game.position, &[]),
            analysis: note(&self.game.position.xgid()),
        }
    }

    fn result(&self) -> String {
        let Some(winner) = self.game.winner else {
            return "unfinished".into();
        };
        let how = match self.game.ending {
            Ending::Passed => " on a passed double",
            Ending::Resigned => " by resignation",
            Ending::Forfeited => " by forfeit",
            _ => "",
        };
        format!(
            "{} wins {}{how}",
            self.names[winner.index()],
            self.game.points
        )
    }

    fn board(&self, position: &Position, arrows: &[Arrow]) -> Markup {
        let picture = Picture::new(position, arrows);
        picture.between(&self.names, BOTTOM).on_page()
    }
}

/// The better choice, unless the one that was made is as good.
fn better(decision: &Decision) -> Option<&str> {
    (decision.loss >= NEGLIGIBLE).then_some(&decision.best)
}

/// Arrows for the play that was made, and for a better one.
pub(super) fn arrows(decision: &Decision) -> Vec<Arrow> {
    let position = &decision.position;
    let arrow = |text: &str, colour| {
        let play = position.board().parse_play(text, Some(position.dice()?));
        Some(Arrow {
            play: play.ok()?,
            colour,
        })
    };

    let played = arrow(&decision.played, PLAYED);
    let better = better(decision).and_then(|best| arrow(best, BETTER));
    played.into_iter().chain(better).collect()
}

/// What there is to say of one decision.
pub(super) fn analysis(decision: &Decision) -> Markup {
    let played = printable(&decision.played);
    let is_obvious_roll =
        decision.kind == Kind::Double && !decision.counted && better(decision).is_none();

    let verdict = html! {
        p {
            (viewer::verdict(&played, decision.grade, better(decision)))
            " " span.note { (remarks(decision)) }
        }
    };
    html! {
        @if decision.kind == Kind::Checker {
            (verdict)
            (plays_table(&decision.candidates))
        } @else if is_obvious_roll {
            // Most turns start with one, and a table for each would bury the play.
            @if let Some(cube) = &decision.cube { (note(&cube_in_brief(cube))) }
        } @else {
            (verdict)
            @if let Some(cube) = &decision.cube { (cube_table(cube)) }
            @if let Some(best) = decision.candidates.first() {
                (note(&chances_in_words(&decision.shown_name(), best)))
            }
        }
    }
}

fn remarks(decision: &Decision) -> String {
    let mut remarks = vec![decision.phase.to_string()];
    if let Some(error) = decision.cube_error {
        remarks.push(format!("{error}, losing {:.3}", decision.loss));
    }
    if decision.illegal {
        remarks.push("illegal".into());
    }
    if let Some(luck) = decision.luck {
        remarks.push(format!("luck {luck:+.3}"));
    }
    format!("({})", remarks.join("; "))
}

fn plays_table(candidates: &[Candidate]) -> Markup {
    let headings = ["Play", "Equity", "Loss", "Win", "Win G", "Lose G", "Level"];
    let rows = html! {
        @for candidate in candidates {
            @let chances = &candidate.probabilities;
            tr.played[candidate.is_played] {
                td { (candidate.choice) }
                td { (format!("{:+.3}", candidate.equity)) }
                td { @if candidate.loss > 0.0 { (format!("{:.3}", candidate.loss)) } }
                td { (percent(chances.win.into())) }
                td { (percent(chances.win_gammon.into())) }
                td { (percent(chances.lose_gammon.into())) }
                td { (candidate.level) }
            }
        }
    };
    html_table(&headings, rows)
}

fn cube_table(cube: &CubeTable) -> Markup {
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

fn cube_in_brief(cube: &CubeTable) -> String {
    format!(
        "Cube: no double {:+.3}; double, take {:+.3}; double, pass {:+.3}.",
        cube.no_double, cube.double_take, cube.double_pass
    )
}

fn chances_in_words(name: &str, candidate: &Candidate) -> String {
    let Probabilities {
        win,
        win_gammon,
        lose_gammon,
        ..
    } = candidate.probabilities;

    format!(
        "{name} wins {}, wins a gammon {} and loses one {} ({}).",
        percent(win.into()),
        percent(win_gammon.into()),
        percent(lose_gammon.into()),
        candidate.level,
    )
}
