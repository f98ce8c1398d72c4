//! Reviewing one file after another with the same engines.

use std::fmt;
use std::path::Path;

use oihan::{Limits, Record, any, backgammon, baso};
use oihan_files::printable;
use serde::Serialize;

use super::Options;
use crate::input::{classic, cores};
use crate::output::progress_bar;
use crate::{Result, interrupt};

/// The review of one record.
#[derive(Serialize)]
#[serde(tag = "game", rename_all = "lowercase")]
pub enum Review {
    Backgammon(Box<backgammon::Review>),
    #[serde(untagged)]
    Any {
        game: String,
        #[serde(flatten)]
        review: Box<any::Review>,
    },
}

impl Review {
    pub fn to_html(&self) -> String {
        match self {
            Review::Backgammon(review) => review.to_html(),
            Review::Any { review, .. } => review.to_html(),
        }
    }
}

impl fmt::Display for Review {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Review::Backgammon(review) => review.fmt(f),
            Review::Any { review, .. } => review.fmt(f),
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

    /// A backgammon file is one match, but any other may hold several games.
    pub fn review(&mut self, path: &Path) -> Result<Vec<Review>> {
        let bar = progress_bar(1).with_message(printable(&path.to_string_lossy()));
        let show_progress = |done: usize, total: usize| {
            bar.set_length(total as u64);
            bar.set_position(done as u64);
        };

        let record = match &self.options.game {
            Some(game) => Record::Any(any::Record::load(game, path)?),
            None => Record::load(path)?,
        };
        let limits = self.limits();
        let named = |game: String, review| {
            let review = Box::new(review);
            Review::Any { game, review }
        };

        let mut reviews = Vec::new();
        match record {
            Record::Backgammon(record) => {
                let settings = self.options.settings();
                let engine = self.backgammon_engine()?;

                let review =
                    backgammon::Review::with_settings(engine, &record, &settings, show_progress)
                        .map_err(|error| format!("{}: {error}", path.display()))?;
                reviews.push(Review::Backgammon(Box::new(review)));
            }
            Record::Baso(games) => {
                for record in &games {
                    let review = baso::review(self.baso_engine()?, record, &limits, show_progress)?;
                    reviews.push(named("baso".into(), review));
                }
            }
            Record::Any(games) => {
                let game = games[0].board.game();
                let mut engine = self.options.engine.classic(game, None)?;
                for record in &games {
                    let review = any::Review::new(&mut engine, record, &limits, show_progress)?;
                    reviews.push(named(classic::word(game), review));
                }
            }
            _ => return Err(format!("{}: this game cannot be reviewed", path.display()).into()),
        }
        Ok(reviews)
    }

    fn limits(&self) -> Limits {
        let mut limits = Limits::new().stop(interrupt::stop());
        limits.time = self.options.level.time;
        limits.nodes = self.options.nodes;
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
