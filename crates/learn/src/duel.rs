//! Quick games between two networks, in which each makes the move that looks best.

use fastrand::Rng;
use oihan_search::support::{Rules, draw_roll, players_differ};
use oihan_search::{Error, Features, List};

use crate::descent::{MAX_PLIES, best_by};
use crate::evaluator::Evaluator;

/// The roll of an unfinished position, in a game with dice.
pub fn throw<R: Rules>(
    rules: &R,
    position: &R::Position,
    rng: &mut Rng,
) -> Result<Option<R::Roll>, Error> {
    let mut rolls = List::new();
    rules.rolls(position, &mut rolls)?;
    Ok(R::HAS_DICE.then(|| draw_roll(&rolls, rng)))
}

/// The position after up to `plies` random moves that leave the game unfinished.
pub fn random_opening<R: Rules<Position: Clone>>(
    rules: &R,
    start: &R::Position,
    plies: u32,
    rng: &mut Rng,
) -> Result<R::Position, Error> {
    let mut buffer = R::Buffer::default();
    let mut position = start.clone();

    for _ in 0..plies {
        let moves = rules.moves(&position, throw(rules, &position, rng)?, &mut buffer);
        if moves.is_empty() {
            break;
        }
        let child = rules.play(&position, moves[rng.u32(..moves.len() as u32) as usize]);
        if rules.ending(&child).is_none() {
            position = child;
        }
    }
    Ok(position)
}

/// Plays one game from `position`, and gives the half points of `players[first]`, who starts. It
/// gives none if there was no time to finish.
pub fn play<G: Features<Dice>, Dice>(
    game: &G,
    players: &mut [Evaluator<G, Dice>; 2],
    first: usize,
    mut position: G::Position,
    mut rng: Rng,
    is_over: &dyn Fn() -> bool,
) -> Result<Option<u8>, Error> {
    const DRAW: u8 = 1;

    let rules = game.as_rules();
    let mut buffer = Default::default();
    let mut keys = Vec::new();
    let mut mover = first;

    let half_points = |score: i32, mover: usize| {
        let result = if mover == first { score } else { -score };
        DRAW.saturating_add_signed(result.signum() as i8)
    };

    for _ in 0..MAX_PLIES {
        if let Some(score) = rules.ending(&position) {
            return Ok(Some(half_points(score, mover)));
        }
        if is_over() {
            return Ok(None);
        }

        let moves = rules.moves(&position, throw(&rules, &position, &mut rng)?, &mut buffer);
        if moves.is_empty() {
            return Ok(Some(half_points(rules.stuck(&position)?, mover)));
        }
        if rules.reversible_plies(&position) > 0 {
            keys.push(rules.key(&position));
        }

        // A repetition is a draw, which the player who is ahead must see and avoid.
        let repeats = |child: &G::Position| {
            rules.reversible_plies(child) > 0 && keys.contains(&rules.key(child))
        };
        let best = best_by(moves, |&mv| match players[mover].child(&position, mv) {
            child if !child.is_settled && repeats(&child.position) => 0.0,
            child => child.value,
        });

        let child = rules.play(&position, moves[best]);
        if rules.ending(&child).is_none() && repeats(&child) {
            break;
        }
        let turn_passed = players_differ(rules.player(&position), rules.player(&child));
        mover ^= usize::from(turn_passed);
        position = child;
    }
    Ok(Some(DRAW))
}
