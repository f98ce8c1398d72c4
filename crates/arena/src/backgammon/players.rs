//! The backgammon players that can be described in text.

use std::path::PathBuf;

use oihan_backgammon::{DiceStream, Play, Position};
use oihan_backgammon_engine::{Engine, EngineOptions, Level, Settings, Weights};
use oihan_search::Stop;

use super::{Action, Backgammon};
use crate::protocols::gnubg;
use crate::spec::Spec;
use crate::{Entrant, Error, Fault, Player, Roster};

/// A player from its description. Each kind also takes `name=`.
///
/// - `oihan`, with `plies=` (2) or `level=deep`, `time=` (seconds a decision), `cubeful=` (true),
///   `threads=` or `weights=PATH`
/// - `gnubg`, with `plies=`, `cubeful=`, `timeout=` (seconds) and a final `cmd=PROGRAM` if it is
///   not found by itself
/// - `external:address=HOST:PORT`, with `timeout=`: anything that listens for GNU Backgammon's
///   external protocol
/// - `random`
///
/// ```
/// use oihan_arena::backgammon::entrant;
///
/// assert_eq!(entrant("oihan:plies=0,cubeful=false,name=quick")?.name(), "quick");
/// assert!(entrant("oihan:plies=9").is_err());
/// # Ok::<(), oihan_arena::Error>(())
/// ```
pub fn entrant(description: &str) -> Result<Entrant<Backgammon>, Error> {
    let spec = Spec::parse(description)?;
    match spec.kind.as_str() {
        "oihan" => built_in(spec),
        "gnubg" => gnubg::started_entrant(spec),
        "external" => gnubg::listening_entrant(spec),
        "random" => spec.finish(|| Ok(Random::new(0))),
        _ => {
            let why = "the kinds of backgammon player are oihan, gnubg, external and random";
            Err(spec.invalid(why))
        }
    }
}

impl Roster for Backgammon {
    fn entrant(&self, description: &str) -> Result<Entrant<Self>, Error> {
        entrant(description)
    }
}

struct BuiltIn {
    engine: Engine,
    settings: Settings,
}

fn take_settings(spec: &mut Spec) -> Result<Settings, Error> {
    let name = spec.take::<String>("level")?;
    let level = Level::from_options(name.as_deref(), spec.take("plies")?);
    let level = level.map_err(|why| spec.invalid(why))?;

    let mut settings = Settings::new(level, spec.take_seconds("time")?);
    settings.cubeful = spec.take_or("cubeful", settings.cubeful)?;

    settings.check().map_err(|error| spec.invalid(error))?;
    Ok(settings)
}

fn built_in(mut spec: Spec) -> Result<Entrant<Backgammon>, Error> {
    let settings = take_settings(&mut spec)?;

    let mut options = EngineOptions::default();
    options.threads = spec.take_or("threads", options.threads)?;
    if let Some(path) = spec.take::<PathBuf>("weights")? {
        options.weights = Weights::load(path).map_err(|error| spec.invalid(error))?;
    }
    spec.identify_file("weights", options.weights.checksum());

    spec.finish(move || {
        Ok(BuiltIn {
            engine: Engine::new(options.clone()).map_err(Fault::new)?,
            settings: settings.clone(),
        })
    })
}

impl Player<Backgammon> for BuiltIn {
    fn act(&mut self, position: &Position, stop: &Stop) -> Result<Action, Fault> {
        let settings = self.settings.clone().stop(stop);
        self.engine.decide(position, &settings).map_err(Fault::new)
    }

    fn act_among(
        &mut self,
        position: &Position,
        actions: Vec<Action>,
        stop: &Stop,
    ) -> Result<Action, Fault> {
        let plays: Vec<Play> = actions.iter().filter_map(Action::play).collect();
        if plays.is_empty() {
            return self.act(position, stop);
        }

        let settings = self.settings.clone().stop(stop);
        let ranked = self.engine.compare(position, &plays, &settings);
        Ok(Action::Play(ranked.map_err(Fault::new)?[0].play))
    }

    fn equity(&mut self, position: &Position, stop: &Stop) -> Result<f64, Fault> {
        let settings = self.settings.clone().cubeful(false).stop(stop);
        let evaluation = self.engine.evaluate(position, &settings);
        Ok(evaluation.map_err(Fault::new)?.equity)
    }
}

/// Plays at random, never doubles and always takes.
struct Random(DiceStream);

impl Random {
    fn new(seed: u64) -> Random {
        // No game's dice come from this stream.
        Random(DiceStream::new(seed, u64::MAX))
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> Option<T> {
        let index = self.0.below(choices.len() as u64);
        choices.get(index as usize).cloned()
    }
}

impl Player<Backgammon> for Random {
    fn new_game(&mut self, seed: u64, _: &Stop) -> Result<(), Fault> {
        *self = Random::new(seed);
        Ok(())
    }

    fn act(&mut self, position: &Position, _: &Stop) -> Result<Action, Fault> {
        Ok(match position.dice() {
            Some(dice) => {
                let plays = position.board().legal_plays(dice);
                Action::Play(self.pick(&plays).unwrap_or(Play::pass(dice)))
            }
            None if position.offer().is_some() => Action::Take,
            None => Action::Roll,
        })
    }

    fn act_among(&mut self, _: &Position, actions: Vec<Action>, _: &Stop) -> Result<Action, Fault> {
        self.pick(&actions)
            .ok_or_else(|| Fault::new("had no choice"))
    }
}
