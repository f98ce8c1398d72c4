//! What some random games show of a game, and whether its features can be learnt from.

mod images;
mod symmetry;
mod viewpoint;

use std::time::Instant;

use fastrand::Rng;
use oihan_nn::gated::Views;
use oihan_search::support::{Rules, players_differ};
use oihan_search::{Error, FeatureSet, Features, List, Stop, combined_key};

use crate::descent::MAX_PLIES;
use crate::duel::throw;
use crate::value::{Encoding, Scale, Vocabulary};
use images::Images;
use viewpoint::Viewpoint;

/// Random games are played until they have this many plies between them.
const PLIES: usize = 20_000;
const INTERPRETED_PLIES: usize = 2_000;

/// Even a run that is stopped at once plays these, or it would misjudge the features.
const FEWEST_GAMES: usize = 3;

/// Margins are squashed by this many times their typical size in random games.
const MARGIN_REACH: f64 = 1.5;

pub struct Profile {
    pub encoding: Encoding,
    pub views: Views,
    /// The mean length of a random game.
    pub plies: f64,
    /// The mean number of a position's children, over all its rolls.
    pub children: f64,
    /// The most images that a position has, with itself.
    pub images: usize,
    pub has_cycles: bool,
    pub is_interpreted: bool,
    pub has_own_engine: bool,
    pub seconds_per_ply: f64,
}

/// What the random games have shown so far.
#[derive(Default)]
struct Survey {
    vocabulary: Vocabulary,
    viewpoint: Viewpoint,
    scores: Vec<f64>,
    games: usize,
    plies: usize,
    children: usize,
    has_cycles: bool,
}

pub fn probe<G: Features<Dice>, Dice>(
    game: &G,
    start: &G::Position,
    stop: &Stop,
) -> Result<Profile, Error> {
    let profile = profile(game, start, stop);
    game.as_rules().failure().map_or(profile, Err)
}

fn profile<G: Features<Dice>, Dice>(
    game: &G,
    start: &G::Position,
    stop: &Stop,
) -> Result<Profile, Error> {
    let rules = game.as_rules();
    let is_interpreted = game.is_interpreted();
    let enough = if is_interpreted {
        INTERPRETED_PLIES
    } else {
        PLIES
    };

    let started = Instant::now();
    let mut rng = Rng::with_seed(1);
    let mut survey = Survey::default();
    let mut lines = Vec::new();
    while survey.plies < enough && !(stop.is_stopped() && survey.games >= FEWEST_GAMES) {
        let line = survey.random_game(game, start, &mut rng)?;
        if line.is_empty() {
            return Err(Error::GameOver);
        }
        lines.push(line);
    }
    let seconds_per_ply = started.elapsed().as_secs_f64() / survey.plies as f64;

    let mut images = Images::default();
    let mut endgames = Vec::new();
    for line in lines {
        line.iter().try_for_each(|it| images.observe(game, it))?;
        endgames.extend(line.into_iter().rev().take(symmetry::DEPTH).enumerate());
    }

    let mut encoding = Encoding {
        scale: scale(&survey.scores, &rules),
        turn_feature: survey.viewpoint.turn_feature()?,
        vocabulary: survey.vocabulary,
    };
    Ok(Profile {
        views: images.views(&mut encoding).unwrap_or_default(),
        encoding,
        plies: survey.plies as f64 / survey.games as f64,
        children: survey.children as f64 / survey.plies as f64,
        images: symmetry::check(game, endgames, enough)?,
        has_cycles: survey.has_cycles,
        is_interpreted,
        has_own_engine: false,
        seconds_per_ply,
    })
}

impl Survey {
    /// Returns the positions in which a move was made.
    fn random_game<G: Features<Dice>, Dice>(
        &mut self,
        game: &G,
        start: &G::Position,
        rng: &mut Rng,
    ) -> Result<Vec<G::Position>, Error> {
        let rules = game.as_rules();
        let mut buffer = Default::default();
        let mut rolls = List::new();
        let mut line = Vec::new();
        let mut position = start.clone();
        let mut player = 0;

        let score = loop {
            if let Some(score) = rules.ending(&position) {
                break Some(score);
            }
            let moves = rules.moves(&position, throw(&rules, &position, rng)?, &mut buffer);
            if moves.is_empty() {
                break Some(rules.stuck(&position)?);
            }
            if line.len() == MAX_PLIES {
                break None;
            }

            let features = Vec::from_iter(FeatureSet::of(game, &position)?.iter());
            features.iter().for_each(|&each| self.vocabulary.add(each));
            self.viewpoint.observe(features, player, line.len());

            rules.rolls(&position, &mut rolls)?;
            self.children += moves.len() * rolls.len().max(1);
            self.has_cycles |= rules.reversible_plies(&position) > 0;

            let child = rules.play(&position, moves[rng.u32(..moves.len() as u32) as usize]);
            player ^= usize::from(players_differ(
                rules.player(&position),
                rules.player(&child),
            ));
            line.push(std::mem::replace(&mut position, child));
        };

        (self.scores).extend(score.map(|score| game.unrounded_score(&position, score).abs()));
        self.games += 1;
        self.plies += line.len();
        Ok(line)
    }
}

/// The scale that suits these sizes of final scores.
fn scale<R: Rules>(scores: &[f64], _: &R) -> Scale {
    let largest = scores.iter().copied().fold(0.0, f64::max);
    let has_margins = scores.iter().any(|&score| score != 0.0 && score != largest);

    if largest == 0.0 {
        Scale::Linear(1.0)
    } else if R::HAS_DICE || !has_margins {
        Scale::Linear(largest as f32)
    } else {
        let squares: f64 = scores.iter().map(|score| score * score).sum();
        Scale::Squashed((MARGIN_REACH * (squares / scores.len() as f64).sqrt()) as f32)
    }
}

/// Each of an unfinished position's rolls, or `None` without dice, with its chance.
type Chances<Roll> = Vec<(Option<Roll>, f64)>;

fn chances<R: Rules>(rules: &R, position: &R::Position) -> Result<Chances<R::Roll>, Error> {
    let mut rolls = List::new();
    rules.rolls(position, &mut rolls)?;
    let total: f64 = rolls.iter().map(|(_, weight)| weight).sum();

    let chances = rolls
        .iter()
        .map(|&(roll, weight)| (Some(roll), weight / total));
    Ok(chances
        .chain((!R::HAS_DICE).then_some((None, 1.0)))
        .collect())
}

/// A hash of the features of `start` and of the positions soon after it. The order of the moves
/// does not matter, since in Python it can change from one run to the next.
pub fn fingerprint<G: Features<Dice>, Dice>(game: &G, start: &G::Position) -> Result<u64, Error> {
    /// It looks a ply farther while a ply has fewer positions than this.
    const FEW: usize = 100;
    const MOST_PLIES: u64 = 6;

    let rules = game.as_rules();
    let mut buffer = Default::default();
    let mut positions = vec![start.clone()];
    let mut sum: u64 = 0;

    for ply in 0..=MOST_PLIES {
        let goes_on = positions.len() < FEW && ply < MOST_PLIES;
        for position in std::mem::take(&mut positions) {
            if rules.ending(&position).is_some() {
                continue;
            }
            let features = FeatureSet::of(game, &position)?;
            let hash = (features.iter()).fold(ply, |hash, it| combined_key(hash, it as u64 + 1));
            sum = sum.wrapping_add(combined_key(hash, 0));

            for (roll, _) in chances(&rules, &position)?.into_iter().filter(|_| goes_on) {
                let moves = rules.moves(&position, roll, &mut buffer);
                positions.extend(moves.iter().map(|&mv| rules.play(&position, mv)));
            }
        }
    }
    rules.failure().map_or(Ok(sum), Err)
}
