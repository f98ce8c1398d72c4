//! Self-play by MCTS, for those who train a network of their own.

use fastrand::Rng;
use oihan_search::any::{Board, Engine, State};
use oihan_search::{Error, Limits, combined_key};

use crate::descent::MAX_PLIES;

/// How [`self_play`] chooses its moves.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sampling {
    /// What ends each search; 200 simulations by default.
    pub limits: Limits,
    /// A move is drawn by its visits to the power of one over this; 1 by default. At 0 it is the
    /// best.
    pub temperature: f64,
    /// After this many moves it is always the best; 30 by default.
    pub temperature_plies: usize,
    /// A game is drawn after this many moves; 1,000 by default.
    pub max_plies: usize,
}

impl Default for Sampling {
    fn default() -> Sampling {
        Sampling {
            limits: Limits::new().nodes(200),
            temperature: 1.0,
            temperature_plies: 30,
            max_plies: MAX_PLIES,
        }
    }
}

/// A position of self-play. Its figures are for the side to move.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sample {
    /// The position, after its roll in a game with dice.
    pub state: State,
    /// In a game with dice, the state before the roll, and the action that was thrown there.
    pub roll: Option<(State, usize)>,
    /// The simulations that began with each of its moves.
    pub visits: Vec<u32>,
    /// The search's value.
    pub value: f64,
    /// The move that was played.
    pub action: usize,
    /// The final score of the game.
    pub outcome: f64,
}

/// Plays one game from `start`, with an MCTS `engine` on both sides. Give that some
/// [`root_noise`](oihan_search::mcts::Options::root_noise). A game that is stopped gives
/// [`Error::Interrupted`].
///
/// ```
#[doc = include_str!("stones.md")]
/// use oihan_learn::{Sampling, self_play};
/// use oihan_search::any::{AnyGame, Blind, Driver, State};
/// use oihan_search::mcts;
///
/// let start = State::without_notation(Stones, 9);
/// let game = AnyGame::from_parts("Stones", start, Stones.blind_drivers());
/// let mut engine = game.engine(Driver::Mcts(mcts::Options::default().root_noise(0.25)))?;
///
/// let samples = self_play(&game.board(), &mut engine, &Sampling::default(), 1)?;
/// assert_eq!((samples[0].visits.len(), samples[0].outcome), (3, 1.0));
/// # Ok::<(), oihan_search::Error>(())
/// ```
pub fn self_play(
    start: &Board,
    engine: &mut dyn Engine,
    sampling: &Sampling,
    seed: u64,
) -> Result<Vec<Sample>, Error> {
    if !(sampling.temperature >= 0.0 && sampling.temperature.is_finite()) {
        let why = format!(
            "the temperature must be zero or more, not {}",
            sampling.temperature
        );
        return Err(Error::InvalidOption(why));
    }

    let mut rng = Rng::with_seed(combined_key(seed, 0));
    let mut board = start.clone();
    let mut samples = Vec::new();
    engine.reset(rng.u64(..));

    while board.ending().is_none() && samples.len() < sampling.max_plies {
        board.roll(seed)?;
        let is_early = samples.len() < sampling.temperature_plies;
        let temperature = if is_early { sampling.temperature } else { 0.0 };

        let sample = search(&board, engine, &sampling.limits, temperature, &mut rng)?;
        board.push(sample.action)?;
        samples.push(sample);
    }

    let points = board.ending().map_or(0, |ending| ending.points);
    for sample in &mut samples {
        sample.outcome = [points, -points][sample.state.player()].into();
    }
    Ok(samples)
}

fn search(
    board: &Board,
    engine: &mut dyn Engine,
    limits: &Limits,
    temperature: f64,
    rng: &mut Rng,
) -> Result<Sample, Error> {
    let state = board.state().clone();
    let found = engine.think(board, limits, state.actions(), &mut |_| Ok(()))?;
    if limits.stop.as_ref().is_some_and(|stop| stop.is_stopped()) {
        return Err(Error::Interrupted);
    }

    let best = &found.lines[0];
    let mut visits = vec![0; state.actions()];
    for line in &found.lines {
        let why = "self-play needs the visits of an MCTS";
        visits[line.pv[0]] = line.visits.ok_or(Error::InvalidOption(why.into()))?;
    }

    // A proof ends the search before the visits have gone to the best move.
    let total: u32 = visits.iter().sum();
    if found.proved || total == 0 {
        visits.fill(0);
        visits[best.pv[0]] = total.max(1);
    }

    // The greatest of these is a draw by the powers of the visits, which cannot overflow.
    let merits = visits.iter().map(|&count| match count {
        0 => f64::NEG_INFINITY,
        _ => f64::from(count).ln() - temperature * (-rng.f64().ln()).ln(),
    });
    let drawn = merits.enumerate().max_by(|a, b| a.1.total_cmp(&b.1));

    let roll = board.states().iter().zip(board.actions()).next_back();
    Ok(Sample {
        action: drawn
            .filter(|_| temperature > 0.0)
            .map_or(best.pv[0], |it| it.0),
        value: best.value,
        outcome: 0.0,
        roll: roll
            .filter(|(before, _)| before.is_before_roll())
            .map(|(before, &roll)| (before.clone(), roll)),
        state,
        visits,
    })
}
