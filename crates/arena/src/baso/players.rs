use std::path::PathBuf;

use oihan_baso::{Board, Move};
use oihan_baso_engine::{Engine, EngineOptions, Evaluation, Level, Weights};
use oihan_search::{Limits, Stop};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_xoshiro::SplitMix64;

use super::ugi_client::{UgiOptions, UgiPlayer};
use super::{BasoXake, Turn};
use crate::spec::Spec;
use crate::{Entrant, Error, Fault, Player};

struct Random(SplitMix64);

impl Player<BasoXake> for Random {
    fn new_game(&mut self, seed: u64, _: &Stop) -> Result<(), Fault> {
        self.0 = SplitMix64::seed_from_u64(seed);
        Ok(())
    }

    fn act(&mut self, turn: &Turn, _: &Stop) -> Result<Move, Fault> {
        turn.board
            .legal_moves()
            .choose(&mut self.0)
            .copied()
            .ok_or_else(|| Fault::new("had no move"))
    }
}

struct BuiltIn {
    engine: Engine,
    limits: Option<Limits>,
    level: Option<Level>,
    seed: u64,
}

impl Player<BasoXake> for BuiltIn {
    fn new_game(&mut self, seed: u64, _: &Stop) -> Result<(), Fault> {
        self.engine.clear();
        self.seed = seed;
        Ok(())
    }

    fn act(&mut self, turn: &Turn, stop: &Stop) -> Result<Move, Fault> {
        let mut limits = self
            .limits
            .as_ref()
            .unwrap_or(&turn.limits)
            .clone()
            .stop(stop);
        limits.clock = turn.limits.clock;
        match self.level {
            Some(level) => self.engine.play_at(&turn.board, level, self.seed, &limits),
            None => self
                .engine
                .play(&turn.board, &limits)
                .map(|line| line.first_move()),
        }
        .map_err(Fault::new)
    }
}

fn own_limits(spec: &mut Spec) -> Result<Option<Limits>, Error> {
    let mut limits = Limits::new();
    (limits.time, limits.depth, limits.nodes) = (
        spec.take_seconds("time")?,
        spec.take("depth")?,
        spec.take("nodes")?,
    );
    Ok(
        (limits.time.is_some() || limits.depth.is_some() || limits.nodes.is_some())
            .then_some(limits),
    )
}

fn built_in(mut spec: Spec) -> Result<Entrant<BasoXake>, Error> {
    let evaluation = match (
        spec.take::<String>("eval")?.as_deref(),
        spec.take::<PathBuf>("weights")?,
    ) {
        (Some("handmade"), None) => Evaluation::HandMade,
        (Some("network") | None, None) => Evaluation::default(),
        (Some("network") | None, Some(path)) => {
            Evaluation::Network(Weights::load(path).map_err(|error| spec.invalid(error))?)
        }
        _ => {
            return Err(
                spec.invalid("eval is network or handmade, and only the network takes weights")
            );
        }
    };
    let checksum = if let Evaluation::Network(weights) = &evaluation {
        Some(weights.checksum())
    } else {
        None
    };
    let options = EngineOptions::new(evaluation)
        .threads(spec.take("threads")?.unwrap_or(1))
        .table_mb(spec.take("hash")?.unwrap_or(16));
    let level = spec
        .take("level")?
        .map(Level::new)
        .transpose()
        .map_err(|error| spec.invalid(error))?;
    let limits = own_limits(&mut spec)?.or(level.map(|_| Limits::new()));
    // An engine that refuses these would otherwise forfeit every game.
    let trial = limits.clone().unwrap_or_default().nodes(1);
    Engine::new(options.clone())
        .and_then(|mut engine| engine.play(&Board::default(), &trial))
        .map_err(|error| spec.invalid(error))?;
    let start = move || {
        Ok(BuiltIn {
            engine: Engine::new(options.clone()).map_err(Fault::new)?,
            limits: limits.clone(),
            level,
            seed: 0,
        })
    };
    spec.finish(Entrant::new("", start), checksum)
}

/// A player from its description. Each kind also takes `name=`.
///
/// - `oihan`, with `time=` (seconds), `depth=`, `nodes=`, `level=`, `threads=`, `hash=` (MB), `eval=handmade` or
///   `weights=PATH`, as in `oihan:nodes=5000,eval=handmade`
/// - `ugi:COMMAND`, or with `time=`, `depth=`, `nodes=`, `timeout=` and `option.NAME=VALUE` before a final `cmd=COMMAND`
/// - `random`
pub fn entrant(description: &str) -> Result<Entrant<BasoXake>, Error> {
    let mut spec = Spec::parse(description)?;
    match spec.kind.as_str() {
        "oihan" => built_in(spec),
        "random" => spec.finish(
            Entrant::new("", || Ok(Random(SplitMix64::seed_from_u64(0)))),
            None,
        ),
        "ugi" => {
            let options = UgiOptions {
                command: spec
                    .take_command()?
                    .ok_or_else(|| spec.invalid("it needs cmd=COMMAND"))?,
                settings: spec.take_prefixed("option."),
                limits: own_limits(&mut spec)?,
                timeout: spec.take_seconds("timeout")?,
            };
            spec.finish(
                Entrant::new("", move || UgiPlayer::start(options.clone())),
                None,
            )
        }
        _ => Err(spec.invalid("the kinds of Baso Xake player are oihan, ugi and random")),
    }
}
