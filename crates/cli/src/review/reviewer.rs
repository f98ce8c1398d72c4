//! Reviewing one file after another with the same engines.

use std::fmt;
use std::path::Path;

use oihan::{Limits, Record, backgammon, baso};
use oihan_files::printable;
use serde::Serialize;

use super::Options;
use crate::input::cores;
use crate::output::progress_bar;
use crate::{Result, interrupt};

/// Baso Xake: enough for each move to find a person's mistakes, in a few seconds for a game.
const DEFAULT_NODES: u64 = 300_000;

/// The review of one record of either game.
#[derive(Serialize)]
#[serde(tag = "game", rename_all = "lowercase")]
pub enum Review {
    Backgammon(Box<backgammon::Review>),
    Baso(Box<baso::Review>),
}

impl Review {
    pub fn to_html(&self) -> String {
        match self {
            Review::Backgammon(review) => review.to_html(),
            Review::Baso(review) => review.to_html(),
        }
    }
}

impl fmt::Display for Review {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Review::Backgammon(review) => review.fmt(f),
            Review::Baso(review) => review.fmt(f),
        }
    }
}

/// Each engine is built when its game first comes up, because `--weights` suits only one of them.
pub struct Reviewer<'a> {
    options: &'a Options,
    backgammon: Option<backgammon::Engine>,
    baso: Option<baso::Engine>,
}

impl Reviewer<'_> {
    pub fn new(options: &Options) -> Reviewer<'_> {
        Reviewer {
            options,
            backgammon: None,
            baso: None,
        }
    }

    /// A backgammon file is one match, but a Baso Xake file may hold several games.
    pub fn review(&mut self, path: &Path) -> Result<Vec<Review>> {
        let bar = progress_bar(1).with_message(printable(&path.to_string_lossy()));
        let show_progress = |done: usize, total: usize| {
            bar.set_length(total as u64);
            bar.set_position(done as u64);
        };

        match Record::load(path)? {
            Record::Backgammon(record) => {
                let settings = self.options.settings();
                let engine = self.backgammon_engine()?;

                let review =
                    backgammon::Review::with_settings(engine, &record, &settings, show_progress)
                        .map_err(|error| format!("{}: {error}", path.display()))?;
                Ok(vec![Review::Backgammon(Box::new(review))])
            }
            record => {
                let Record::Baso(games) = record else {
                    return Err(format!("{}: this game cannot be reviewed", path.display()).into());
                };
                let limits = self.baso_limits();
                let engine = self.baso_engine()?;

                let mut reviews = Vec::new();
                for game in &games {
                    let review = baso::Review::new(engine, game, &limits, show_progress)?;
                    reviews.push(Review::Baso(Box::new(review)));
                }
                Ok(reviews)
            }
        }
    }

    fn baso_limits(&self) -> Limits {
        let mut limits = Limits::new().stop(interrupt::stop());
        limits.time = self.options.level.time;
        limits.nodes = self.options.nodes;
        if limits.time.is_none() {
            limits.nodes.get_or_insert(DEFAULT_NODES);
        }
        limits
    }

    fn backgammon_engine(&mut self) -> Result<&mut backgammon::Engine> {
        let engine = match self.backgammon.take() {
            Some(engine) => engine,
            None => backgammon::Engine::new(self.options.engine.backgammon(cores())?)?,
        };
        Ok(self.backgammon.insert(engine))
    }

    fn baso_engine(&mut self) -> Result<&mut baso::Engine> {
        let engine = match self.baso.take() {
            Some(engine) => engine,
            None => baso::Engine::new(self.options.engine.baso()?)?,
        };
        Ok(self.baso.insert(engine))
    }
}
