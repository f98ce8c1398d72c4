//! Backgammon reviews as rows for a spreadsheet, and as flash cards.

use std::path::{Path, PathBuf};

use oihan::backgammon::{CardOptions, Index, Season, SeasonError};

use super::reviewer::Review;
use crate::Result;
use crate::output::{is_closed_pipe, remark, write_file};

#[derive(clap::Args)]
pub struct ExportArgs {
    /// Backgammon: write every decision to this CSV file
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Backgammon: write the mistakes to this .txt file, as flash cards that Anki imports
    #[arg(long, value_name = "FILE", visible_alias = "anki")]
    cards: Option<PathBuf>,
    /// Make cards only of this player's mistakes
    #[arg(long, value_name = "NAME", requires = "cards")]
    player: Option<String>,
    /// Make cards only of mistakes that lose this much equity [default: 0.02]
    #[arg(long, value_name = "EQUITY", requires = "cards", value_parser = loss)]
    min_loss: Option<f64>,
}

fn loss(text: &str) -> Result<f64, &'static str> {
    let loss = text.parse().ok().filter(|&loss| loss >= 0.0);
    loss.ok_or("expected an equity of 0 or more, such as 0.08")
}

impl ExportArgs {
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.csv.iter().chain(&self.cards)
    }

    /// `reviews` are those of the one file `source`.
    pub fn save_review(&self, source: &Path, reviews: &[Review]) -> Result {
        let [Review::Backgammon(review)] = reviews else {
            return match self.paths().next() {
                Some(_) => Err("--csv and --cards are for backgammon".into()),
                None => Ok(()),
            };
        };

        if let Some(path) = &self.csv {
            write_file(path, &review.to_csv(&source.to_string_lossy()))?;
        }
        if let Some(path) = &self.cards {
            let names = review.players.iter().map(|player| player.name.as_str());
            write_file(path, &review.to_cards(&self.card_options(names)?))?;
        }
        Ok(())
    }

    pub fn save_season(&self, season: &mut Season, index: &Index) -> Result {
        if let Some(path) = &self.csv {
            remark_on(season.save_csv(index, path), path)?;
        }
        if let Some(path) = &self.cards {
            let names = index.players.iter().map(|player| player.name.as_str());
            let options = self.card_options(names)?;
            remark_on(season.save_cards(index, &options, path), path)?;
        }
        Ok(())
    }

    /// A misspelt player would get no cards, so one who is not among `names` is refused.
    fn card_options<'a>(&self, mut names: impl Iterator<Item = &'a str>) -> Result<CardOptions> {
        let mut options = CardOptions::default();
        options.player = self.player.clone();
        options.min_loss = self.min_loss.unwrap_or(options.min_loss);

        match &self.player {
            Some(player) if !names.any(|name| options.includes(name)) => {
                Err(format!("no player is called {player}").into())
            }
            _ => Ok(options),
        }
    }
}

fn remark_on(saved: Result<(), SeasonError>, path: &Path) -> Result {
    match saved {
        Ok(()) => remark(format!("wrote {}", path.display())),
        Err(SeasonError::Output(error)) if is_closed_pipe(&error) => {}
        Err(error) => return Err(error.into()),
    }
    Ok(())
}
