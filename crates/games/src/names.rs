//! The games by name, as the command, records and pickles give them.

use std::any::Any;
use std::str::FromStr;
use std::sync::{Arc, LazyLock};

use oihan_learn::{Learnable, Model, Modelled, taking_models};
use oihan_search::any::{self, AnyGame, Driver, Drivers, Engine, Evaluation, Progress, State};
use oihan_search::{Error, Limits, Notation, retrograde};
use oihan_text::quoted;

use crate::{Breakthrough, ConnectFour, Kalah, Othello, Pig, Ur};
use crate::{breakthrough, connect_four, kalah, othello, pig, ur};

/// Each game's name as it is typed in a command.
pub const NAMES: [&str; 6] = [
    "connect-four",
    "othello",
    "breakthrough",
    "kalah",
    "ur",
    "pig",
];

/// The game that `text` names, with its evaluation.
///
/// Letter case, spaces and hyphens do not matter. Options follow a colon: `hints` and `margins` for
/// Connect Four, `hints` for Othello, `seeds` for Kalah, `pieces` for Ur and `goal` for Pig.
///
/// ```
/// assert_eq!(oihan_games::named("connect-four")?.name(), "Connect Four");
/// assert_eq!(oihan_games::named("ur:pieces=2")?.name(), "Ur: pieces=2");
/// # Ok::<(), oihan_search::Error>(())
/// ```
pub fn named(text: &str) -> Result<AnyGame, Error> {
    classic(text).map(|(game, _)| game)
}

/// The game that [`named`] gives, as the learner takes it.
pub fn learnable(text: &str) -> Result<Learnable, Error> {
    classic(text).map(|(_, learnable)| learnable)
}

impl Othello {
    /// The built-in model, which has the discs and the mobility as its features.
    pub fn model() -> Model {
        static MODEL: LazyLock<Model> = LazyLock::new(|| {
            let bytes = include_bytes!("../data/othello.model");
            Model::from_bytes(bytes).expect("the built-in model is valid")
        });
        MODEL.clone()
    }
}

/// Othello's drivers, of which the best and the solver use the built-in model.
struct WithOthelloModel(Arc<dyn Drivers>);

impl Drivers for WithOthelloModel {
    fn engine(&self, driver: Driver) -> Result<Box<dyn Engine>, Error> {
        match driver {
            Driver::Best { .. } | Driver::Solve(_) => {
                self.with_model(&Othello::model())?.engine(driver)
            }
            _ => self.0.engine(driver),
        }
    }

    fn evaluate(&self, state: &State) -> Option<f64> {
        self.0.evaluate(state)
    }

    fn with_model(&self, model: &dyn Any) -> Result<Arc<dyn Drivers>, Error> {
        self.0.with_model(model)
    }

    fn retrograde(
        &self,
        start: &State,
        options: &retrograde::Options,
        limits: &Limits,
        progress: Progress<retrograde::Progress>,
    ) -> Result<any::Table, Error> {
        self.0.retrograde(start, options, limits, progress)
    }
}

fn both<G: Notation<Dice> + Modelled<Dice>, Dice: 'static>(
    name: &str,
    game: G,
    start: G::Position,
    drivers: Arc<dyn Drivers>,
) -> (AnyGame, Learnable) {
    let learnable = Learnable::new(game.clone(), start.clone());
    let drivers = taking_models(game.clone(), drivers);
    (
        AnyGame::from_parts(name, State::new(game, start), drivers),
        learnable,
    )
}

fn classic(text: &str) -> Result<(AnyGame, Learnable), Error> {
    let text = text.to_lowercase().replace(char::is_whitespace, "");
    let (name, options) = text.split_once(':').unwrap_or((&text, ""));
    let mut options = Options {
        untaken: options.split(',').filter(|each| !each.is_empty()).collect(),
        unusual: Vec::new(),
    };

    Ok(match name.replace(['-', '_'], "").as_str() {
        "connectfour" | "connect4" => {
            let game = ConnectFour {
                hints: options.take("hints", true)?,
                margins: options.take("margins", false)?,
            };
            let ordering = move |position: &connect_four::Position| game.ordering(position);
            let drivers = any::drivers(game, connect_four::Evaluation, ordering);
            both(&options.after("Connect Four")?, game, game.start(), drivers)
        }
        "othello" | "reversi" => {
            let hints = options.take("hints", true)?;
            let game = Othello {
                hints,
                mobility: hints,
            };
            let drivers = any::drivers(game, othello::Evaluation, |_: &othello::Position| 0);
            let name = options.after("Othello")?;
            let (plain, learnable) = both(&name, game, game.start(), drivers);
            if !hints {
                return Ok((plain, learnable));
            }

            let drivers = Arc::new(WithOthelloModel(Arc::clone(plain.drivers())));
            let start = plain.start().clone();
            (AnyGame::from_parts(&name, start, drivers), learnable)
        }
        "breakthrough" => {
            let game = Breakthrough;
            let drivers = breakthrough::Evaluation.drivers(game);
            both(&options.after("Breakthrough")?, game, game.start(), drivers)
        }
        "kalah" => {
            let game = Kalah::new(options.take("seeds", kalah::USUAL_SEEDS)?)?;
            let drivers = kalah::evaluate.drivers(game);
            both(&options.after("Kalah")?, game, game.start(), drivers)
        }
        "ur" => {
            let game = Ur::new(options.take("pieces", ur::USUAL_PIECES)?)?;
            let drivers = ur::evaluate.drivers(game);
            both(&options.after("Ur")?, game, game.start(), drivers)
        }
        "pig" => {
            let game = Pig::new(options.take("goal", pig::USUAL_GOAL)?)?;
            let evaluate = move |scores: &pig::Position| game.evaluate(scores);
            both(
                &options.after("Pig")?,
                game,
                game.start(),
                evaluate.drivers(game),
            )
        }
        _ => {
            let known = NAMES.join(", ");
            return Err(invalid(format!(
                "{} is none of the games {known}",
                quoted(name)
            )));
        }
    })
}

fn invalid(why: String) -> Error {
    Error::InvalidOption(why)
}

struct Options<'a> {
    untaken: Vec<&'a str>,
    /// Those that differ from their defaults, which are part of the game's name.
    unusual: Vec<String>,
}

impl Options<'_> {
    fn take<T: FromStr + ToString + PartialEq>(&mut self, key: &str, usual: T) -> Result<T, Error> {
        let prefix = format!("{key}=");
        let Some(index) = self.untaken.iter().position(|it| it.starts_with(&prefix)) else {
            return Ok(usual);
        };

        let text = &self.untaken.remove(index)[prefix.len()..];
        let parsed = text.parse();
        let value: T = parsed.map_err(|_| invalid(format!("{key} cannot be {}", quoted(text))))?;
        if value != usual {
            self.unusual.push(prefix + &value.to_string());
        }
        Ok(value)
    }

    /// The name of the game `title` with these options, once all have been taken.
    fn after(&self, title: &str) -> Result<String, Error> {
        if let Some(option) = self.untaken.first() {
            return Err(invalid(format!("{title} has no option {}", quoted(option))));
        }
        Ok(match self.unusual.is_empty() {
            true => title.into(),
            false => format!("{title}: {}", self.unusual.join(",")),
        })
    }
}
