//! What is played or analysed, and the networks that the engines have for it.

use std::path::Path;

use oihan::any::{self, AnyGame};
use oihan::backgammon::Position;
use oihan::baso::variant::{Variant, Weights};
use oihan::baso::{self, DrawRules, Evaluation};
use oihan::learn::Model;
use oihan_files::printable;

use crate::Result;
use crate::input::{Positions, classic};
use crate::play::GameName;
use crate::play::baso::with_engine;
use crate::rules;

pub const LONGEST_MATCH: u16 = 25;

/// What a match of this length, or with 0 a money game, is called in the page's lists.
pub fn stakes_name(length: u16) -> String {
    match length {
        0 => "Money".into(),
        _ => format!("A match to {length}"),
    }
}

fn classics() -> impl Iterator<Item = AnyGame> {
    oihan::games::NAMES
        .iter()
        .flat_map(|name| oihan::games::named(name))
}

/// The games of the page's lists: as they are typed, and as they are shown.
pub fn games() -> Vec<(String, String)> {
    let own = [("backgammon", "Backgammon"), ("baso", "Baso Xake")];
    let own = own.map(|(word, title)| (word.to_owned(), title.to_owned()));

    let classics = classics().map(|game| (classic::word(&game), game.name().to_owned()));
    own.into_iter().chain(classics).collect()
}

#[derive(Clone)]
pub enum Subject {
    Backgammon(Position),
    Any(AnyBoard),
}

/// A game of Baso Xake or a classic, whose engines have their networks.
#[derive(Clone)]
pub struct AnyBoard {
    pub board: any::Board,
    /// `None` for a classic.
    pub draw_rules: Option<DrawRules>,
}

impl Subject {
    pub fn name(&self) -> GameName {
        match self {
            Subject::Backgammon(_) => GameName::Backgammon,
            Subject::Any(game) => game.name(),
        }
    }
}

impl AnyBoard {
    pub fn name(&self) -> GameName {
        match self.draw_rules {
            Some(_) => GameName::Baso,
            None => GameName::Classic(self.board.game().clone()),
        }
    }

    pub fn variant(&self) -> Option<&Variant> {
        self.board.state().position().map(baso::Position::variant)
    }

    /// Baso Xake's rules in words.
    pub fn rules(&self) -> Option<Vec<String>> {
        Some(rules::sentences(self.variant()?, self.draw_rules?))
    }
}

/// What was given with `--weights`, and what has been taught since.
#[derive(Clone, Default)]
pub struct Networks {
    usual: Evaluation,
    /// The latest last.
    variants: Vec<Weights>,
    model: Option<Model>,
}

impl Networks {
    /// The file is Baso Xake's weights or a classic's model, and must suit the `game` if one is named.
    pub fn load(path: Option<&Path>, game: Option<&GameName>) -> Result<Networks> {
        let mut networks = Networks::default();
        match (path, game) {
            (None, _) => {}
            (Some(_), Some(GameName::Backgammon)) => {
                return Err("--weights is for Baso Xake and the classics".into());
            }
            (Some(path), Some(GameName::Classic(game))) => {
                let model = networks.model.insert(Model::load(path)?);
                model.playing(game)?;
            }
            (Some(path), Some(_)) => networks.load_baso(path)?,
            (Some(path), None) => match Model::load(path) {
                Ok(model) => {
                    let name = printable(model.game());
                    let unknown = format!("the model is for {name}, which is not a classic");
                    networks.model = Some(model);
                    networks.modelled().ok_or(unknown)?;
                }
                Err(_) => networks.load_baso(path)?,
            },
        }
        Ok(networks)
    }

    fn load_baso(&mut self, path: &Path) -> Result {
        match Evaluation::load(path)? {
            Evaluation::Variant(weights) => self.add(weights),
            usual => self.usual = usual,
        }
        Ok(())
    }

    /// The classic that the model is for.
    pub fn modelled(&self) -> Option<AnyGame> {
        let model = self.model.as_ref()?;
        classics().find(|game| model.playing(game).is_ok())
    }

    pub fn add(&mut self, weights: Weights) {
        self.variants.push(weights);
    }

    /// The variant of the latest weights.
    pub fn variant(&self) -> Option<&Variant> {
        self.variants.last().map(Weights::variant)
    }

    pub fn taught(&self, variant: &Variant) -> Option<&Weights> {
        let mut latest_first = self.variants.iter().rev();
        latest_first.find(|weights| weights.variant().rules() == variant.rules())
    }

    pub fn evaluation(&self, variant: &Variant) -> Evaluation {
        match self.taught(variant) {
            Some(weights) => Evaluation::Variant(weights.clone()),
            None if variant.has_usual_rules() => self.usual.clone(),
            None => Evaluation::default(),
        }
    }

    pub fn baso(&self, board: &baso::Board) -> Result<AnyBoard> {
        Ok(AnyBoard {
            board: with_engine(board, self.evaluation(board.variant()))?,
            draw_rules: Some(board.rules()),
        })
    }

    /// The game with the model, if that is its own.
    pub fn classic(&self, game: &AnyGame) -> AnyGame {
        let modelled = self
            .model
            .as_ref()
            .and_then(|model| model.playing(game).ok());
        modelled.unwrap_or_else(|| game.clone())
    }

    pub fn start_of(&self, game: &GameName, variant: &Variant) -> Result<Subject> {
        Ok(match game {
            GameName::Backgammon => Subject::Backgammon(Position::default()),
            GameName::Baso => Subject::Any(self.baso(&baso::Board::of(variant))?),
            GameName::Classic(game) => Subject::Any(AnyBoard {
                board: self.classic(game).board(),
                draw_rules: None,
            }),
        })
    }

    pub fn subject_of(&self, positions: Positions) -> Result<Subject> {
        Ok(match positions {
            Positions::Baso(board) => Subject::Any(self.baso(&board)?),
            backgammon => Subject::Backgammon(backgammon.one_backgammon()?),
        })
    }
}
