//! The players of any search game that can be described in text.

use std::sync::Arc;

use oihan_search::mcts::{self, Objective, Playouts};
use oihan_search::{Evaluator, Limits, MAX_DEPTH, alphabeta, expectiminimax};

use super::conditions::Conditions;
use super::{DiceReferee, DiceRules, Referee, Rules, Thinker};
use crate::protocols::ugi;
use crate::spec::Spec;
use crate::turns::Random;
use crate::{Entrant, Error, Fault, Game, Player, Roster};

pub fn alphabeta<G: Rules>(
    game: G,
    evaluator: impl Evaluator<G> + Sync + 'static,
    mut spec: Spec,
) -> Result<Entrant<Referee<G>>, Error> {
    let mut options = alphabeta::Options::default();
    options.threads = spec.take_or("threads", options.threads)?;
    options.table_mb = spec.take_or("hash", options.table_mb)?;

    thinker(spec, move || {
        alphabeta::Searcher::new(game.clone(), evaluator.clone(), options.clone())
    })
}

/// The entrant whose players search with what `make` makes, under the description's own limits.
fn thinker<G, S>(
    mut spec: Spec,
    make: impl Fn() -> Result<S, oihan_search::Error> + Send + Sync + 'static,
) -> Result<Entrant<G>, Error>
where
    G: Game,
    Thinker<S>: Player<G> + 'static,
{
    let limits = take_limits(&mut spec)?;
    spec.finish(move || {
        let searcher = make().map_err(Fault::new)?;
        Ok(Thinker::new(searcher).limits(limits.clone()))
    })
}

fn take_mcts_options(spec: &mut Spec, conditions: &Conditions) -> Result<mcts::Options, Error> {
    let mut options = mcts::Options::default();
    options.threads = spec.take_or("threads", options.threads)?;
    options.memory_mb = spec.take_or("hash", options.memory_mb)?;
    options.exploration = spec.take_or("exploration", options.exploration)?;

    if !conditions.is_for_points {
        options.objective = Objective::Win;
    }
    Ok(options)
}

/// A searcher's own limits. MCTS may call its nodes `simulations`.
fn take_limits(spec: &mut Spec) -> Result<Option<Limits>, Error> {
    let mut limits = spec.take_limits()?;
    if spec.kind == "mcts"
        && let Some(simulations) = spec.take("simulations")?
    {
        limits = Some(limits.unwrap_or_default().nodes(simulations));
    }

    // At depth 0, expectiminimax still evaluates each move.
    let least = u32::from(spec.kind != "expectiminimax");
    match limits.as_ref().and_then(|limits| limits.depth) {
        Some(depth) if !(least..=MAX_DEPTH).contains(&depth) => {
            Err(spec.invalid(format!("the depth must be from {least} to {MAX_DEPTH}")))
        }
        _ => Ok(limits),
    }
}

/// Each kind also takes `name=`, and each but `random` takes `time=`, `depth=` and `nodes=`.
///
/// - `alphabeta`, with `threads=` and `hash=` (MB)
/// - `mcts`, with `simulations=`, `exploration=`, `threads=` and `hash=` (MB)
/// - `ugi:COMMAND`, once the referee is [`with_notation`](Referee::with_notation)
/// - `random`
impl<G: Rules> Roster for Referee<G> {
    fn entrant(&self, description: &str) -> Result<Entrant<Self>, Error> {
        let mut spec = Spec::parse(description)?;
        let game = self.shared.game.clone();

        match spec.kind.as_str() {
            "alphabeta" => (self.alphabeta)(game, spec),
            "mcts" => {
                let options = take_mcts_options(&mut spec, &self.conditions)?;
                thinker(spec, move || {
                    mcts::Searcher::new(game.clone(), Playouts, options.clone())
                })
            }
            "random" => spec.finish(|| Ok(Random::default())),
            "ugi" if self.shared.vocabulary.is_some() => ugi::entrant(spec, None),
            "ugi" => Err(spec.invalid("another program needs a referee with the game's notation")),
            _ => Err(spec.invalid("the kinds of player are alphabeta, mcts, ugi and random")),
        }
    }
}

/// Each kind also takes `name=`, and each but `random` takes `time=`, `depth=` and `nodes=`.
///
/// - `expectiminimax`, with `threads=`
/// - `mcts`, with `simulations=`, `exploration=`, `threads=` and `hash=` (MB)
/// - `random`
impl<G: DiceRules> Roster for DiceReferee<G> {
    fn entrant(&self, description: &str) -> Result<Entrant<Self>, Error> {
        let mut spec = Spec::parse(description)?;
        let game = G::clone(&self.game);

        match spec.kind.as_str() {
            "expectiminimax" => {
                let mut options = expectiminimax::Options::default();
                options.threads = spec.take_or("threads", options.threads)?;

                let evaluate = Arc::clone(&self.evaluate);
                let evaluate = move |position: &G::Position| evaluate(position);
                thinker(spec, move || {
                    expectiminimax::DiceSearcher::new(
                        game.clone(),
                        evaluate.clone(),
                        options.clone(),
                    )
                })
            }
            "mcts" => {
                let options = take_mcts_options(&mut spec, &self.conditions)?;
                thinker(spec, move || {
                    mcts::DiceSearcher::new(game.clone(), Playouts, options.clone())
                })
            }
            "random" => spec.finish(|| Ok(Random::default())),
            _ => Err(spec.invalid("the kinds of player are expectiminimax, mcts and random")),
        }
    }
}
