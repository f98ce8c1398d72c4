//! The screen on which a recorded game is reviewed. It shows the report's own viewer.

use maud::{Markup, html};
use oihan::backgammon::{self, Position, ReviewSettings};
use oihan::{Limits, Record, any, baso};
use oihan_review::html::note;
use serde::{Deserialize, Serialize};

use super::app::Handover;
use super::job::{Job, Reporter, Running};
use super::subject::{AnyBoard, Networks, Subject};
use super::view::{View, encoded, menu};
use crate::Result;
use crate::input::cores;

/// A list of more games than this would be of no use.
const MOST_GAMES: usize = 1000;

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Command {
    /// Reviews another of the file's games.
    Game {
        index: usize,
    },
    /// `position` is that of the step that is shown, which the page fills in.
    Analyse {
        position: String,
    },
    Play {
        position: String,
    },
}

struct Report {
    html: Markup,
    /// The whole game, unless it is backgammon.
    game: Option<AnyBoard>,
}

#[derive(Default)]
pub struct Review {
    /// The file, and which of its games is shown.
    opened: Option<(Record, usize)>,
    report: Option<Report>,
    job: Option<Job<Report>>,
}

pub fn has_moves(record: &Record) -> bool {
    match record {
        Record::Backgammon(record) => record.games.iter().any(|game| !game.turns.is_empty()),
        Record::Baso(games) => games.iter().any(|game| !game.board.moves().is_empty()),
        Record::Any(games) => games.iter().any(|game| !game.board.actions().is_empty()),
        _ => false,
    }
}

/// Each game's players, if a file can have several.
fn players(record: &Record) -> Vec<[String; 2]> {
    match record {
        Record::Baso(games) => games.iter().map(|game| game.names()).collect(),
        Record::Any(games) => games.iter().map(|game| game.names()).collect(),
        _ => Vec::new(),
    }
}

impl Review {
    pub fn open(&mut self, record: Record, networks: &Networks) -> Result {
        if !has_moves(&record) {
            return Err("there is no move to review".into());
        }
        if players(&record).len() > MOST_GAMES {
            return Err(format!("the file has more than {MOST_GAMES} games").into());
        }
        self.start(record, 0, networks);
        Ok(())
    }

    fn start(&mut self, record: Record, index: usize, networks: &Networks) {
        self.opened = Some((record.clone(), index));
        self.report = None;

        let networks = networks.clone();
        self.job = Some(Job::start("Reviewing", move |reporter| {
            let report = review(&record, index, &networks, reporter)?;
            // The totals of a review that was cut short would mislead.
            if !reporter.stop.is_stopped() {
                reporter.found(report);
            }
            Ok(())
        }));
    }

    pub fn obey(&mut self, command: Command, networks: &Networks) -> Result<Option<Handover>> {
        Ok(match command {
            Command::Game { index } => {
                let opened = self
                    .opened
                    .clone()
                    .filter(|(all, _)| index < players(all).len());
                self.start(opened.ok_or("there is no such game")?.0, index, networks);
                None
            }
            Command::Analyse { position } => Some(Handover::Analyse(self.subject_at(&position)?)),
            Command::Play { position } => Some(Handover::Play(self.subject_at(&position)?)),
        })
    }

    fn subject_at(&self, position: &str) -> Result<Subject> {
        let Some(mut game) = self.report.as_ref().and_then(|report| report.game.clone()) else {
            return Ok(Subject::Backgammon(Position::from_stored_xgid(position)?));
        };
        for _ in position.parse()?..game.board.actions().len() {
            game.board.pop();
        }
        Ok(Subject::Any(game))
    }

    pub fn job(&self) -> Option<&dyn Running> {
        Some(self.job.as_ref()?)
    }

    pub fn collect(&mut self) -> Result {
        if let Some(report) = Job::collect(&mut self.job)? {
            self.report = Some(report);
        }
        Ok(())
    }

    pub fn view(&self) -> View {
        let mut view = View::default();
        view.regions.actions = html! {
            p { label { "Open a match or a game " input type="file"; } }
            @if self.opened.is_none() {
                (note("It reads .mat, .txt, .sgf, .gam, .xg and .pgn files. You can also drop one on the page."))
            }
            (self.list_of_games())
        }
        .0;

        if let Some(report) = &self.report {
            let position = String::new;
            let analyse = encoded(Command::Analyse {
                position: position(),
            });
            let play = encoded(Command::Play {
                position: position(),
            });
            view.regions.report = html! {
                (report.html)
                template #from-step {
                    button data-send=(analyse) data-from-step { "Analyse" }
                    button data-send=(play) data-from-step { "Play on" }
                }
            }
            .0;
        }
        view
    }

    fn list_of_games(&self) -> Markup {
        let Some((record, shown)) = &self.opened else {
            return Markup::default();
        };
        let item = |(index, names): (usize, [String; 2])| {
            let text = format!("{}. {}", index + 1, names.join(" against "));
            (text, index == *shown, Command::Game { index }.into())
        };

        let games = players(record);
        html! { @if games.len() > 1 { (menu("Game", games.into_iter().enumerate().map(item))) } }
    }
}

/// Reviews as `oihan review` does by default.
fn review(
    record: &Record,
    index: usize,
    networks: &Networks,
    reporter: &Reporter<Report>,
) -> Result<Report> {
    let progress = |done: usize, total: usize| reporter.progress(done as f64 / total as f64);
    let limits = Limits::new().stop(&reporter.stop);

    let (review, draw_rules) = match record {
        Record::Backgammon(record) => {
            let options = backgammon::EngineOptions::default().threads(cores());
            let settings = ReviewSettings::default().stop(&reporter.stop);
            let mut engine = backgammon::Engine::new(options)?;

            let review =
                backgammon::Review::with_settings(&mut engine, record, &settings, progress)?;
            let html = html! { h1 { (review.title()) } (review.body()) };
            return Ok(Report { html, game: None });
        }
        Record::Baso(games) => {
            let record = &games[index];
            let evaluation = networks.evaluation(record.board.variant());
            let mut engine = baso::Engine::new(baso::EngineOptions::new(evaluation))?;
            (
                baso::review(&mut engine, record, &limits, progress)?,
                Some(record.board.rules()),
            )
        }
        Record::Any(games) => {
            let game = networks.classic(games[index].board.game());
            let record =
                games[index].with_board(game.parse_transcript(&games[index].board.transcript())?);
            let mut engine = game.engine(Default::default())?;
            (
                any::Review::new(&mut engine, &record, &limits, progress)?,
                None,
            )
        }
        _ => return Err("this game cannot be reviewed".into()),
    };

    let board = review.board().clone();
    Ok(Report {
        html: html! { h1 { (review.title()) } (review.body()) },
        game: Some(AnyBoard { board, draw_rules }),
    })
}
