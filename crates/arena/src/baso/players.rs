//! The players of Baso Xake that can be described in text.

use std::path::PathBuf;

use oihan_baso::variant::Variant;
use oihan_baso::{Board, Move};
use oihan_baso_engine::{Engine, EngineOptions, Evaluation, Level};
use oihan_search::{Limits, Stop};

use super::{BasoXake, Turn};
use crate::protocols::ugi;
use crate::spec::{Assignment, Spec};
use crate::time_control::limits_for_move;
use crate::turns::{Random, as_number};
use crate::{Entrant, Error, Fault, Player, Roster};

/// A player from its description. Each kind also takes `name=`.
///
/// - `oihan`, with `time=` (seconds), `depth=`, `nodes=`, `level=`, `threads=`, `hash=` (MB),
///   `eval=handmade` or `weights=PATH`
/// - `ugi:COMMAND`, or with `time=`, `depth=`, `nodes=`, `timeout=` and `option.NAME=VALUE` before
///   a final `cmd=COMMAND`
/// - `random`
///
/// ```
/// use oihan_arena::baso::entrant;
///
/// assert_eq!(entrant("oihan:nodes=5000,eval=handmade,name=old")?.name(), "old");
/// assert!(entrant("oihan:dept=3").is_err());
/// # Ok::<(), oihan_arena::Error>(())
/// ```
pub fn entrant(description: &str) -> Result<Entrant<BasoXake>, Error> {
    BasoXake::default().entrant(description)
}

impl Roster for BasoXake {
    fn entrant(&self, description: &str) -> Result<Entrant<Self>, Error> {
        let spec = Spec::parse(description)?;
        match spec.kind.as_str() {
            "oihan" => built_in(spec, self.openings.variant().clone()),
            "ugi" => {
                let variant = self.variant_text().map(|value| Assignment {
                    key: ugi::VARIANT_OPTION.into(),
                    value,
                });
                ugi::entrant(spec, variant)
            }
            "random" => spec.finish(|| Ok(Random::default())),
            _ => Err(spec.invalid("the kinds of Baso Xake player are oihan, ugi and random")),
        }
    }
}

struct BuiltIn {
    engine: Engine,
    limits: Option<Limits>,
    level: Option<Level>,
    seed: u64,
    last_score: Option<i32>,
}

impl Player<BasoXake> for BuiltIn {
    fn new_game(&mut self, seed: u64, _: &Stop) -> Result<(), Fault> {
        self.engine.clear();
        self.seed = seed;
        Ok(())
    }

    fn act(&mut self, turn: &Turn, stop: &Stop) -> Result<Move, Fault> {
        let limits = limits_for_move(self.limits.as_ref(), &turn.limits).stop(stop);
        if self.level.is_some() {
            let chosen = self
                .engine
                .choose(&turn.board, self.level, self.seed, &limits, |_| {});
            return chosen.map_err(Fault::new);
        }

        let line = self.engine.play(&turn.board, &limits).map_err(Fault::new)?;
        self.last_score = Some(as_number(line.score));
        Ok(line.first_move())
    }

    fn last_score(&self) -> Option<i32> {
        self.last_score
    }
}

fn take_evaluation(spec: &mut Spec) -> Result<Evaluation, Error> {
    let kind = spec.take_or("eval", String::from("network"))?;
    let path: Option<PathBuf> = spec.take("weights")?;

    let evaluation = match (kind.as_str(), path) {
        ("handmade", None) => Evaluation::HandMade,
        ("network", None) => Evaluation::default(),
        ("network", Some(path)) => Evaluation::load(path).map_err(|error| spec.invalid(error))?,
        _ => {
            let why = "eval is network or handmade, and only the network takes weights";
            return Err(spec.invalid(why));
        }
    };

    match &evaluation {
        Evaluation::Network(weights) => spec.identify_weights(weights.checksum()),
        Evaluation::Variant(weights) => spec.identify_weights(weights.checksum()),
        _ => {}
    }
    Ok(evaluation)
}

fn built_in(mut spec: Spec, variant: Variant) -> Result<Entrant<BasoXake>, Error> {
    let mut options = EngineOptions::new(take_evaluation(&mut spec)?);
    options.threads = spec.take_or("threads", options.threads)?;
    options.table_mb = spec.take_or("hash", options.table_mb)?;

    let level = spec.take("level")?.map(Level::new).transpose();
    let level = level.map_err(|error| spec.invalid(error))?;
    // A level brings its own limits, which the game's must not cut short.
    let limits = spec.take_limits()?.or(level.map(|_| Limits::new()));

    // An engine that refuses these would otherwise forfeit every game.
    let trial = limits.clone().unwrap_or_default().nodes(1);
    Engine::new(options.clone())
        .and_then(|mut engine| engine.play(&Board::of(&variant), &trial))
        .map_err(|error| spec.invalid(error))?;

    spec.finish(move || {
        let mut engine = Engine::new(options.clone()).map_err(Fault::new)?;
        engine.prepare(&variant).map_err(Fault::new)?;

        Ok(BuiltIn {
            engine,
            limits: limits.clone(),
            level,
            seed: 0,
            last_score: None,
        })
    })
}
