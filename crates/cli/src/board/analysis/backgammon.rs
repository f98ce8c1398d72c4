//! Backgammon's ranked plays or cube table, at any level.

use maud::{Markup, html};
use oihan::backgammon::{
    Engine, EngineOptions, Play, Player, Position, RankedPlay, Rollout, RolloutSettings, Settings,
    Subject,
};
use oihan_review::html::{Arrow, BETTER, Picture, PlayRow, chances, cube_analysis, plays_table};
use serde::{Deserialize, Serialize};

use super::Command;
use crate::Result;
use crate::board::job::{Job, Reporter};
use crate::board::view::button;
use crate::input::cores;

const SHOWN_PLAYS: usize = 6;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Effort {
    ThreePly,
    FourPly,
    Deep,
    Rollout,
}

const EFFORTS: [(Effort, &str); 4] = [
    (Effort::ThreePly, "3-ply"),
    (Effort::FourPly, "4-ply"),
    (Effort::Deep, "Deep"),
    (Effort::Rollout, "Roll out"),
];

/// Who sits where in the pictures.
pub struct Seats {
    pub names: [String; 2],
    pub bottom: Player,
}

impl Seats {
    pub fn picture<'a>(&'a self, position: &'a Position, arrows: &'a [Arrow]) -> Picture<'a> {
        Picture::new(position, arrows).between(&self.names, self.bottom)
    }

    fn with_picture(&self, position: &Position, play: Play, row: PlayRow) -> PlayRow {
        let arrow = Arrow {
            play,
            colour: BETTER,
        };
        PlayRow {
            picture: Some(self.picture(position, &[arrow]).alone()),
            ..row
        }
    }
}

pub fn buttons() -> Markup {
    html! { @for (effort, name) in EFFORTS { (button(name, Command::Deepen { effort })) } }
}

/// The decision at 2-ply, with every play that is shown at that depth.
pub fn glance(engine: &mut Engine, position: &Position, seats: &Seats) -> Result<Markup> {
    if position.winner().is_some() {
        return Ok(html! { p { "The game is over." } });
    }

    let settings = Settings::default().candidates(SHOWN_PLAYS);
    Ok(match position.dice() {
        Some(_) => ranking(position, &engine.analyse(position, &settings)?, seats),
        None => cube_analysis(&engine.cube(position, &settings)?),
    })
}

pub fn deepen(position: Position, effort: Effort, seats: Seats) -> Job<Markup> {
    let (title, settings) = match effort {
        Effort::ThreePly => ("Searching", Some(Settings::plies(3))),
        Effort::FourPly => ("Searching", Some(Settings::plies(4))),
        Effort::Deep => ("Playing short trials", Some(Settings::deep())),
        Effort::Rollout => ("Rolling out", None),
    };

    Job::start(title, move |reporter| {
        let mut engine = Engine::new(EngineOptions::default().threads(cores()))?;
        let Some(settings) = settings.map(|settings| settings.stop(&reporter.stop)) else {
            return roll_out(&mut engine, &position, &seats, reporter);
        };

        // What is on the page is at 2-ply already, and a search that is stopped must not undo that.
        if position.dice().is_none() {
            let decision = engine.cube(&position, &settings)?;
            if decision.plies >= Settings::default().plies || decision.trials > 0 {
                reporter.found(cube_analysis(&decision));
            }
            return Ok(());
        }

        let show = |ranked: &[RankedPlay]| {
            let is_deeper = |best: &RankedPlay| {
                best.evaluation.plies > Settings::default().plies || best.evaluation.trials > 0
            };
            if ranked.first().is_some_and(is_deeper) {
                reporter.found(ranking(&position, ranked, &seats));
            }
        };
        show(&engine.analyse_with_progress(&position, &settings, show)?);
        Ok(())
    })
}

fn ranking(position: &Position, ranked: &[RankedPlay], seats: &Seats) -> Markup {
    if ranked.is_empty() {
        return html! { p { "There is no legal play." } };
    }
    let row = |choice: &RankedPlay| seats.with_picture(position, choice.play, choice.into());
    plays_table(&Vec::from_iter(ranked.iter().take(SHOWN_PLAYS).map(row)))
}

/// Rolls out as `oihan rollout` does by default.
fn roll_out(
    engine: &mut Engine,
    position: &Position,
    seats: &Seats,
    reporter: &Reporter<Markup>,
) -> Result {
    let subject = engine.rollout_subject(position, None, true)?;
    let mut settings = RolloutSettings::default();
    settings.stop = Some(reporter.stop.clone());

    let show = |so_far: &Rollout| {
        reporter.progress(so_far.trials() as f64 / settings.trials as f64);
        if so_far.trials() > 1 {
            reporter.found(rolled_out(so_far, seats));
        }
    };
    show(&engine.rollout(position, &subject, &settings, show)?);
    Ok(())
}

fn rolled_out(rollout: &Rollout, seats: &Seats) -> Markup {
    if let Some(decision) = rollout.cube_decision() {
        return cube_analysis(&decision);
    }

    let estimates = rollout.estimates();
    let level = format!("{} trials", rollout.trials());
    let Subject::Plays(plays) = rollout.subject() else {
        let only = estimates[0];
        return html! {
            p { (format!("The equity is {:+.3} ± {:.3}.", only.equity, only.std_error)) }
            (chances("The player on roll", &only.probabilities, &level))
        };
    };

    let mut rows = Vec::new();
    for (&play, estimate) in plays.iter().zip(estimates) {
        let row = PlayRow {
            play: play.to_string(),
            equity: estimate.equity,
            std_error: Some(estimate.std_error),
            probabilities: estimate.probabilities,
            level: level.clone(),
            is_played: false,
            picture: None,
        };
        rows.push(seats.with_picture(rollout.position(), play, row));
    }
    rows.sort_by(|one, other| other.equity.total_cmp(&one.equity));
    plays_table(&rows)
}
