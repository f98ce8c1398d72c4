//! Whether a game's optional methods agree with its rules, in one position.

use std::collections::HashSet;

use super::flaw::{Finding, FlawKind, require};
use crate::bounds::Bounds;
use crate::game::stuck_value;
use crate::{DiceGame, Game, Outcome, final_value, legal_moves, passes_turn};

pub fn inspect<G: Game>(game: &G, position: &G::Position) -> Result<(), Finding> {
    if let Some(outcome) = game.outcome(position) {
        return check_score(outcome, game.final_score(position), game.max_score());
    }

    let moves = legal_moves(game, position);
    if moves.is_empty() {
        // With a final score, the default outcome is only a stand-in.
        let score = stuck_value(game, position);
        check_score(Outcome::from_score(score), Some(score), game.max_score())?;

        let detail = "may_be_stuck gave false where there is no move";
        require(game.may_be_stuck(position), FlawKind::Hint, detail)?;
    }

    check_move_lists(game, position, &moves)?;
    check_move_ids(game, position, &moves)?;
    check_knowledge(game, position, &moves)
}

pub fn inspect_dice<G: DiceGame>(game: &G, position: &G::Position) -> Result<(), Finding> {
    let max_score = game.max_score();
    if let Some(outcome) = game.outcome(position) {
        return check_score(outcome, game.final_score(position), max_score);
    }

    let value = game.exact(position).unwrap_or(0.0);
    require(
        value.abs() <= f64::from(max_score),
        FlawKind::Knowledge,
        format_args!("exact gave {value}, but max_score is {max_score}"),
    )
}

fn check_score(outcome: Outcome, score: Option<i32>, max_score: i32) -> Result<(), Finding> {
    let Some(score) = score else {
        return Ok(());
    };
    require(
        Outcome::from_score(score) == outcome,
        FlawKind::Score,
        format_args!("final_score gave {score} where outcome gave {outcome:?}"),
    )?;
    require(
        (-max_score..=max_score).contains(&score),
        FlawKind::Score,
        format_args!("final_score gave {score}, but max_score is {max_score}"),
    )
}

fn check_move_lists<G: Game>(
    game: &G,
    position: &G::Position,
    moves: &[G::Move],
) -> Result<(), Finding> {
    let legal: HashSet<_> = moves.iter().collect();
    let are_legal = |some: &[G::Move]| some.iter().all(|mv| legal.contains(mv));

    let mut sensible = Vec::new();
    game.sensible_moves(position, &mut sensible);
    require(
        are_legal(&sensible),
        FlawKind::Hint,
        "sensible_moves gave an illegal move",
    )?;

    let mut noisy = Vec::new();
    game.noisy_moves(position, &mut noisy);
    require(
        are_legal(&noisy),
        FlawKind::Hint,
        "noisy_moves gave an illegal move",
    )?;

    let mut quiet = Vec::new();
    game.quiet_moves(position, &noisy, &mut quiet);
    let both: HashSet<_> = noisy.iter().chain(&quiet).collect();
    require(
        both == legal && noisy.len() + quiet.len() == moves.len(),
        FlawKind::Hint,
        "noisy_moves and quiet_moves do not give each legal move once",
    )
}

fn check_move_ids<G: Game>(
    game: &G,
    position: &G::Position,
    moves: &[G::Move],
) -> Result<(), Finding> {
    // The table can hold any ID, and a legal move's neighbour is the likeliest to slip through.
    let legal: HashSet<_> = moves.iter().collect();
    let ids = moves.iter().map(|&mv| game.move_id(mv));
    for id in ids.flat_map(|id| [id, id ^ 1]) {
        if let Some((mv, _)) = game.move_from_id(position, id) {
            require(
                legal.contains(&mv) && game.move_id(mv) == id,
                FlawKind::Hint,
                format_args!("move_from_id gave a move that is not the legal one with ID {id}"),
            )?;
        }
    }
    Ok(())
}

/// What the position claims must overlap what its children claim.
fn check_knowledge<G: Game>(
    game: &G,
    position: &G::Position,
    moves: &[G::Move],
) -> Result<(), Finding> {
    let claimed = claim(game, position);
    if claimed == Bounds::within(game.max_score()) {
        return Ok(());
    }

    let after = |&mv: &G::Move| {
        let child = game.play(position, mv);
        let bounds = match final_value(game, &child) {
            Some(score) => Bounds::point(score),
            None => claim(game, &child),
        };
        bounds.for_mover(passes_turn(game, position, &child))
    };
    let best = moves.iter().map(after).reduce(Bounds::best_of);
    let following = best.unwrap_or_else(|| Bounds::point(stuck_value(game, position)));

    let common = claimed.and(following);
    require(
        common.least <= common.most,
        FlawKind::Knowledge,
        format_args!(
            "bounds, exact or cutoff gave {} to {}, but what follows is worth {} to {}",
            claimed.least, claimed.most, following.least, following.most
        ),
    )
}

fn claim<G: Game>(game: &G, position: &G::Position) -> Bounds {
    /// Of the targets, this many are tried.
    const TARGETS: i32 = 16;

    let most = game.max_score();
    let mut bounds = Bounds::of_position(game, position);
    for target in (1 - most..=most).step_by((2 * most / TARGETS) as usize | 1) {
        if let Some(bound) = game.cutoff(position, target) {
            bounds = bounds.with_bound(bound, target);
        }
    }
    match game.exact(position) {
        Some(exact) => bounds.and(Bounds::point(exact.value)),
        None => bounds,
    }
}
