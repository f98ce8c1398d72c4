//! Finding false symmetries. Near the end of a game, a shallow search tells positions apart that
//! are not alike.

use oihan_search::support::{Rules, players_differ};
use oihan_search::{Error, Features};

use super::chances;

/// The last so many positions of a game are searched to its end.
pub const DEPTH: usize = 3;

/// Each position is given with the plies that were played after its own. Returns the most images
/// that one has, with itself.
pub fn check<G: Features<Dice>, Dice>(
    game: &G,
    mut endgames: Vec<(usize, G::Position)>,
    plies: usize,
) -> Result<usize, Error> {
    const NODES_PER_PLY: usize = 10;
    const TOLERANCE: f64 = 1e-9;

    let mut nodes_left = NODES_PER_PLY * plies;
    let mut most_images = 1;
    endgames.sort_by_key(|&(later_plies, _)| later_plies);

    for (later_plies, position) in endgames {
        let mut images = Vec::new();
        game.symmetries(&position, &mut images);
        most_images = most_images.max(images.len() + 1);

        let depth = later_plies + 1;
        let mut expected = None;
        for (number, image) in (1..).zip(&images) {
            let mut search = |position| minimax(game, position, depth, &mut nodes_left);
            let expected = match expected {
                Some(value) => value,
                None => *expected.insert(search(&position)?),
            };
            let found = search(image)?;

            if nodes_left == 0 {
                return Ok(most_images);
            }
            if (found - expected).abs() > TOLERANCE {
                return Err(Error::BrokenGame(format!(
                    "symmetries gave a position that is not worth the same: at depth {depth}, one \
                     position is worth {expected} to the side to move, and its image number \
                     {number} is worth {found}"
                )));
            }
        }
    }
    Ok(most_images)
}

/// The value where an unfinished game counts as a draw. It means nothing once no nodes are left.
fn minimax<G: Features<Dice>, Dice>(
    game: &G,
    position: &G::Position,
    depth: usize,
    nodes_left: &mut usize,
) -> Result<f64, Error> {
    let rules = game.as_rules();
    *nodes_left = nodes_left.saturating_sub(1);
    if let Some(score) = rules.ending(position) {
        return Ok(game.unrounded_score(position, score));
    }
    if depth == 0 || *nodes_left == 0 {
        return Ok(0.0);
    }

    let mut buffer = Default::default();
    let mut value = 0.0;
    for (roll, chance) in chances(&rules, position)? {
        let mut best = None;
        for &mv in rules.moves(position, roll, &mut buffer) {
            let child = rules.play(position, mv);
            let worth = match minimax(game, &child, depth - 1, nodes_left)? {
                worth if players_differ(rules.player(position), rules.player(&child)) => {
                    0.0 - worth
                }
                worth => worth,
            };
            best = Some(best.map_or(worth, |best: f64| best.max(worth)));
        }

        value += match best {
            Some(best) => chance * best,
            None => game.unrounded_score(position, rules.stuck(position)?),
        };
    }
    Ok(value)
}
