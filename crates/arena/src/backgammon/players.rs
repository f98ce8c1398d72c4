use std::path::PathBuf;
use std::time::Duration;

use oihan_backgammon::{DiceStream, Play, Position};
use oihan_backgammon_engine::{CubeAction, CubeResponse, Engine, EngineOptions, Settings, Weights};
use oihan_search::Stop;

use super::external::{External, GnubgOptions, find_gnubg};
use super::{Action, Backgammon};
use crate::spec::Spec;
use crate::{Entrant, Error, Fault, Player};

/// What the engine does in a position: a play, a double or roll, or the answer to a double.
pub fn choose(
    engine: &mut Engine,
    position: &Position,
    settings: &Settings,
) -> Result<Action, oihan_backgammon_engine::Error> {
    if position.dice().is_some() {
        return Ok(Action::Play(engine.best_play(position, settings)?));
    }
    if position.offer().is_none() && !position.stakes().has_live_cube(position.turn()) {
        return Ok(Action::Roll);
    }
    let decision = engine.cube(position, settings)?;
    let taker = position.turn().other();
    Ok(match (position.offer(), decision.response) {
        (None, _) if decision.action == CubeAction::Double => Action::Double,
        (None, _) => Action::Roll,
        (Some(_), CubeResponse::Pass) => Action::Pass,
        (Some(_), CubeResponse::Beaver) if position.stakes().doubled(taker).may_double(taker) => {
            Action::Beaver
        }
        (Some(_), _) => Action::Take,
    })
}

struct BuiltIn(Engine, Settings);

impl Player<Backgammon> for BuiltIn {
    fn act(&mut self, position: &Position, stop: &Stop) -> Result<Action, Fault> {
        choose(&mut self.0, position, &self.1.clone().stop(stop)).map_err(Fault::new)
    }
}

/// Plays at random, never doubles and always takes.
struct Random(DiceStream);

impl Player<Backgammon> for Random {
    fn new_game(&mut self, seed: u64, _: &Stop) -> Result<(), Fault> {
        self.0 = DiceStream::new(seed, u64::MAX);
        Ok(())
    }

    fn act(&mut self, position: &Position, _: &Stop) -> Result<Action, Fault> {
        let Some(dice) = position.dice() else {
            return Ok(if position.offer().is_some() {
                Action::Take
            } else {
                Action::Roll
            });
        };
        let plays = position.board().legal_plays(dice);
        Ok(Action::Play(
            plays
                .get(self.0.below(plays.len() as u64) as usize)
                .copied()
                .unwrap_or(Play::pass(dice)),
        ))
    }
}

fn search_settings(spec: &mut Spec) -> Result<Settings, Error> {
    let settings = Settings::plies(spec.take("plies")?.unwrap_or(2))
        .cubeful(spec.take("cubeful")?.unwrap_or(true));
    settings.check().map_err(|error| spec.invalid(error))?;
    Ok(settings)
}

fn timeout(spec: &mut Spec) -> Result<Duration, Error> {
    Ok(spec
        .take_seconds("timeout")?
        .unwrap_or(Duration::from_secs(60)))
}

/// A player from its description. Each kind also takes `name=`.
///
/// - `oihan`, with `plies=` (2), `cubeful=` (true), `threads=` or `weights=PATH`, as in `oihan:plies=0,cubeful=false`
/// - `gnubg`, with `plies=`, `cubeful=`, `timeout=` (seconds) and a final `cmd=PROGRAM` if it is not found by itself
/// - `external:address=HOST:PORT`, with `timeout=`: anything that listens for GNU Backgammon's external protocol
/// - `random`
pub fn entrant(description: &str) -> Result<Entrant<Backgammon>, Error> {
    let mut spec = Spec::parse(description)?;
    match spec.kind.as_str() {
        "oihan" => {
            let settings = search_settings(&mut spec)?;
            let weights = spec
                .take::<PathBuf>("weights")?
                .map(Weights::load)
                .transpose()
                .map_err(|error| spec.invalid(error))?;
            let options = EngineOptions::default()
                .weights(weights.unwrap_or_default())
                .threads(spec.take("threads")?.unwrap_or(1));
            let checksum = options.weights.checksum();
            let start = move || {
                Ok(BuiltIn(
                    Engine::new(options.clone()).map_err(Fault::new)?,
                    settings.clone(),
                ))
            };
            spec.finish(Entrant::new("", start), Some(checksum))
        }
        "gnubg" => {
            let (Settings { plies, cubeful, .. }, timeout) =
                (search_settings(&mut spec)?, timeout(&mut spec)?);
            let command = spec
                .take_command()?
                .or_else(|| Some(vec![find_gnubg()?.to_str()?.to_owned()]));
            let command = command.ok_or_else(|| {
                spec.invalid("gnubg is not installed; install it, or give cmd=PROGRAM")
            })?;
            let options = GnubgOptions {
                command,
                plies,
                cubeful,
                timeout,
            };
            spec.finish(
                Entrant::new("", move || External::start_gnubg(&options)),
                None,
            )
        }
        "external" => {
            let address: String = spec
                .take("address")?
                .ok_or_else(|| spec.invalid("it needs address=HOST:PORT"))?;
            let timeout = timeout(&mut spec)?;
            spec.finish(
                Entrant::new("", move || External::connect(&address, timeout)),
                None,
            )
        }
        "random" => spec.finish(Entrant::new("", || Ok(Random(DiceStream::new(0, 0)))), None),
        _ => {
            Err(spec
                .invalid("the kinds of backgammon player are oihan, gnubg, external and random"))
        }
    }
}
