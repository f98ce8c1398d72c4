//! Each turn of a match as a board with its analysis.

use maud::{Markup, html};
use oihan_backgammon::{Action, Player, Position};
use oihan_files::printable;
use oihan_records::backgammon::{Ending, Game, Turn};

use super::decision::words;
use super::judgement::NEGLIGIBLE;
use super::picture::{Arrow, Picture};
use super::tables::{PlayRow, chances, cube_table, plays_table};
use super::{CubeTable, Decision, Kind, Review};
use crate::Grade;
use crate::page::note;
use crate::svg::{BETTER, PLAYED};
use crate::viewer::{self, Step};

/// The same player stays at the bottom, so that the board does not turn over at every step.
const BOTTOM: Player = Player::Zero;

/// Both numbers count from 1.
fn turn_id(game: usize, turn: usize) -> String {
    format!("game-{game}-turn-{turn}")
}

impl Decision {
    /// The ID of the step that shows it in a report.
    pub(super) fn step_id(&self) -> String {
        let suffix = if self.is_step_before_roll() {
            "-cube"
        } else {
            ""
        };
        turn_id(self.game, self.turn) + suffix
    }

    /// Whether it is a choice to roll that took some thought. That has a step before the play's.
    fn is_step_before_roll(&self) -> bool {
        self.is_choice_to_roll() && (self.counted || better(self).is_some())
    }

    fn is_choice_to_roll(&self) -> bool {
        self.kind == Kind::Double && self.played != Action::Double.name()
    }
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

        let turns = (0..game.turns.len()).flat_map(|index| pages.turn(index));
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
    fn turn(&self, index: usize) -> Vec<Step> {
        let turn = &self.game.turns[index];
        let mut decisions = self.decisions(index);

        let mut steps = Vec::new();
        if let [cube, rest @ ..] = decisions
            && cube.is_step_before_roll()
        {
            let analysis = html! { (analysis(cube)) (xg_cube(turn)) };
            let step = self.step(index, &cube.position, Some(cube), analysis);
            steps.push(Step {
                label: cube.played.clone(),
                ..step
            });
            decisions = rest;
        }

        let analysis = html! {
            @if decisions.is_empty() {
                p { (viewer::verdict(&printable(&words(&turn.action)), Grade::Good, None)) }
            }
            @for decision in decisions.iter().rev() { (analysis(decision)) }
            @if turn.position.dice().is_some() { (xg_play(turn)) } @else { (xg_cube(turn)) }
            (note(&turn.comment))
        };
        steps.push(self.step(index, &turn.position, decisions.last(), analysis));
        steps
    }

    fn step(
        &self,
        index: usize,
        position: &Position,
        decision: Option<&Decision>,
        analysis: Markup,
    ) -> Step {
        let turn = &self.game.turns[index];
        let action = printable(&words(&turn.action));
        let name = &self.names[turn.player.index()];
        let question = decision.map(Decision::question).unwrap_or_default();
        let arrows = decision.map(arrows).unwrap_or_default();

        Step {
            id: decision.map_or(turn_id(self.number, index + 1), Decision::step_id),
            position: position.xgid(),
            player: Some(turn.player.index()),
            label: match position.dice() {
                Some(dice) => format!("{dice}: {action}"),
                None => action,
            },
            heading: format!(
                "Game {}, turn {}: {name} {question}",
                self.number,
                index + 1
            ),
            grade: decision.map_or(Grade::Good, |made| made.grade),
            board: self.picture(position, &arrows).on_page(),
            analysis: html! { (analysis) (note(&position.xgid())) },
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
        let picture = self.picture(&self.game.position, &[]);
        Step {
            id: format!("game-{}-end", self.number),
            position: self.game.position.xgid(),
            player: None,
            heading: format!("Game {}: {result}", self.number),
            label: result,
            grade: Grade::Good,
            board: picture.with_score(self.game.score_after()).on_page(),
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

    fn picture<'a>(&'a self, position: &'a Position, arrows: &'a [Arrow]) -> Picture<'a> {
        Picture::new(position, arrows).between(&self.names, BOTTOM)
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
    let instead = better(decision).map(|best| (best, format!("{:.3}", decision.loss)));
    let is_blocked = decision
        .position
        .forced_play()
        .is_some_and(|play| play.steps().is_empty());

    let verdict = html! {
        p {
            @if is_blocked && !decision.illegal {
                "There is no legal play."
            } @else {
                (viewer::verdict(&played, decision.grade, instead))
            }
            " " span.note { (remarks(decision)) }
        }
    };
    html! {
        @if decision.kind == Kind::Checker {
            (verdict)
            (plays_table(&Vec::from_iter(decision.candidates.iter().map(PlayRow::from))))
        } @else if decision.is_choice_to_roll() && !decision.is_step_before_roll() {
            // Most turns start with one, and a table for each would bury the play.
            @if let Some(cube) = &decision.cube { (note(&cube_in_brief(cube))) }
        } @else {
            (verdict)
            @if let Some(cube) = &decision.cube { (cube_table(cube)) }
            @if let Some(best) = decision.candidates.first() {
                (chances(&decision.shown_name(), &best.probabilities, &best.level))
            }
        }
    }
}

fn remarks(decision: &Decision) -> String {
    let mut remarks = vec![decision.phase.to_string()];
    if let Some(error) = decision.cube_error {
        remarks.push(error.to_string());
    }
    if decision.illegal {
        remarks.push("illegal".into());
    }
    if let Some(luck) = decision.luck {
        remarks.push(format!("luck {luck:+.3}"));
    }
    format!("({})", remarks.join("; "))
}

fn cube_in_brief(cube: &CubeTable) -> String {
    let equities = three_equities([cube.no_double, cube.double_take, cube.double_pass]);
    format!("Cube: {equities}.")
}

fn three_equities([no_double, take, pass]: [f64; 3]) -> String {
    format!("no double {no_double:+.3}; double, take {take:+.3}; double, pass {pass:+.3}")
}

/// eXtreme Gammon's verdict, if the file has it.
fn xg_play(turn: &Turn) -> Markup {
    let verdict = turn.xg.plays.first().map(|best| {
        let level = &best.level;
        format!(
            "eXtreme Gammon ({level}) plays {}, for {:+.3}.",
            best.play, best.equity
        )
    });
    note(&verdict.unwrap_or_default())
}

fn xg_cube(turn: &Turn) -> Markup {
    let verdict = turn.xg.cube.as_ref().map(|cube| {
        let equities = three_equities([cube.no_double, cube.double_take, cube.double_pass]);
        format!("eXtreme Gammon ({}): {equities}.", cube.level)
    });
    note(&verdict.unwrap_or_default())
}
