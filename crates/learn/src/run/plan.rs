//! The settings of a run, as they follow from the game and from the time given.
//!
//! Without a time limit nothing here reads the clock, so that a seed decides the whole run.

use std::sync::Arc;
use std::time::{Duration, Instant};

use oihan_nn::gated::{MAX_UNITS, WIDTHS};
use oihan_nn::optimiser::LEAST_WEIGHT_DECAY;
use oihan_search::Error;

use crate::Options;
use crate::probe::Profile;
use crate::task::{Experience, Task};
use crate::trainer::Regime;
use crate::value::ValueFunction;

const DEFAULT_TIME: Duration = Duration::from_secs(120);

/// A run has about this many rounds, unless they would be larger than this many positions.
const ROUNDS: f64 = 300.0;
const LARGEST_ROUND: f64 = 50_000.0;

/// A run is rated this often, if there are this many games between checkpoints to pay for a match.
const CHECKPOINTS: f64 = 16.0;
const FEWEST_GAMES: f64 = 1_000.0;
const FEWEST_CHECKPOINTS: f64 = 4.0;

/// A match has a pair of games for so many games of self-play.
const GAMES_PER_PAIR: u64 = 24;
const PAIRS: std::ops::RangeInclusive<u64> = 8..=5_000;

/// The last lessons and the last match may run over the time by this share of it.
const OVERTIME: f64 = 0.05;

/// The highest learning rate. An engine's lessons are fewer and noisier, and soon learnt by heart.
const RATE: f64 = 0.002;
const OWN_ENGINE_RATE: f64 = 0.001;
const OWN_ENGINE_REUSE: f64 = 6.0;

/// How often a position is learnt from, at least and at most. The least also holds for each image.
const LEAST_REUSE: f64 = 1.5;
const MOST_REUSE: f64 = 24.0;

/// Where lessons are scarcest, a target is only this much the result of the play that followed.
/// The rest is what the position looked worth, which is steadier.
const LEAST_LAMBDA: f64 = 0.7;

/// The rate falls in a straight line over this last share of the run.
const DECAY_SHARE: f64 = 0.7;

/// About what it takes to run the network once, and to learn from a lesson once.
const EVALUATION_SECONDS: f64 = 2e-7;
const DRAW_SECONDS: f64 = 1.5e-6;

/// An amount of learning.
#[derive(Clone, Copy, Default)]
pub struct Work {
    pub games: u64,
    pub positions: u64,
    /// The share of its run.
    pub share: f64,
}

pub struct Plan {
    seed: u64,
    seconds: Option<f64>,
    games: Option<u64>,
    width: Option<usize>,
    started: Instant,
    /// What had been learnt before the run, and the share of it that was done before `started`.
    earlier_positions: f64,
    earlier_share: f64,

    plies: f64,
    views: usize,
    has_cycles: bool,
    rate: f64,
    /// How often a position is learnt from, and in how many of its images.
    reuse: f64,
    images: usize,
    /// A first guess at the positions of the whole run.
    guessed_positions: f64,
}

impl Plan {
    pub fn new(
        profile: &Profile,
        options: &Options,
        threads: usize,
        before: Work,
        done: Work,
        started: Instant,
    ) -> Plan {
        /// How much more a child costs where the rules are interpreted.
        const INTERPRETED: f64 = 50.0;

        let time = (options.time).or(options.games.is_none().then_some(DEFAULT_TIME));
        let seconds = time.map(|time| time.as_secs_f64());

        // Playing and learning take about the same time.
        let slowness = if profile.is_interpreted {
            INTERPRETED
        } else {
            1.0
        };
        let balanced = profile.children * slowness * EVALUATION_SECONDS / DRAW_SECONDS;
        let (rate, reuse) = match profile.has_own_engine {
            true => (OWN_ENGINE_RATE, OWN_ENGINE_REUSE),
            false => (RATE, balanced.clamp(LEAST_REUSE, MOST_REUSE)),
        };

        let child_seconds = EVALUATION_SECONDS + profile.seconds_per_ply / 8.0;
        let position_seconds = profile.children * child_seconds + reuse * DRAW_SECONDS;
        let by_time = seconds.map(|seconds| seconds * threads as f64 / position_seconds);
        let by_games = options.games.map(|games| games as f64 * profile.plies);

        Plan {
            seed: options.seed,
            seconds,
            games: options.games,
            width: options.width,
            started,
            earlier_positions: before.positions as f64,
            earlier_share: done.share,
            plies: profile.plies,
            views: profile.views.count(),
            has_cycles: profile.has_cycles,
            rate,
            reuse,
            images: (profile.images / profile.views.count())
                .min((reuse / LEAST_REUSE).round() as usize)
                .max(1),
            guessed_positions: by_time.into_iter().chain(by_games).fold(f64::MAX, f64::min),
        }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// The share of the nearer limit that has been used.
    pub fn share(&self, games: u64) -> f64 {
        let of_games = self.games.map_or(0.0, |most| games as f64 / most as f64);
        of_games.max(self.share_of_time()).min(1.0)
    }

    fn share_of_time(&self) -> f64 {
        let share = |seconds| self.earlier_share + self.elapsed().as_secs_f64() / seconds;
        self.seconds.map_or(0.0, share)
    }

    fn seconds_until(&self, share: f64) -> f64 {
        let left = |seconds| (share - self.share_of_time()) * seconds;
        self.seconds.map_or(f64::INFINITY, left)
    }

    pub fn is_overdue(&self) -> bool {
        self.share_of_time() > 1.0 + OVERTIME
    }

    /// A wider network learns more in the end, but needs more lessons and plays more slowly.
    pub fn width(&self, inputs: usize) -> Result<usize, Error> {
        /// The first layer has no more weights than this, unless the caller chose its width.
        const MOST_WEIGHTS: usize = 1 << 21;
        /// More would slow a search by more than they teach it.
        const MOST_UNITS: usize = 1024;
        /// With so many views, the weights that they share learn fast enough for twice the units.
        const MANY_VIEWS: usize = 4;

        let units = match self.earlier_positions + self.guessed_positions {
            ..2e6 => 128,
            ..1e8 => 256,
            ..5e8 => 512,
            _ => MOST_UNITS,
        };
        let units = if self.views < MANY_VIEWS {
            units
        } else {
            MOST_UNITS.min(2 * units)
        };
        let views = self.views;
        let fits = |&width: &usize| width * views <= units.min(MOST_WEIGHTS / inputs);
        let width = (self.width).unwrap_or(WIDTHS.into_iter().rfind(fits).unwrap_or(WIDTHS[0]));

        if width * views > MAX_UNITS {
            let why = format!("a width of {width} is too large for {views} images of a position");
            return Err(Error::InvalidOption(why));
        }
        Ok(width)
    }

    /// The positions of the whole run, going by what has been `done`.
    fn positions(&self, done: Work) -> f64 {
        const TELLING_SHARE: f64 = 0.02;
        match done.share {
            share @ TELLING_SHARE.. => done.positions as f64 / share,
            _ => self.guessed_positions,
        }
    }

    fn positions_per_game(&self, done: Work) -> f64 {
        (done.positions as f64 + self.plies) / (done.games + 1) as f64
    }

    fn round_positions(&self, done: Work) -> f64 {
        (self.positions(done) / ROUNDS).min(LARGEST_ROUND)
    }

    /// The next round's games, which are numbered from `first`.
    pub fn self_play(&self, player: Arc<ValueFunction>, first: u64, done: Work) -> Task {
        const MOST_OPENING_PLIES: f64 = 30.0;

        let wanted = (self.round_positions(done) / self.positions_per_game(done)).ceil() as u64;
        let scarcity = (self.reuse - LEAST_REUSE) / (MOST_REUSE - LEAST_REUSE);
        let left = self
            .games
            .map_or(u64::MAX, |most| most.saturating_sub(done.games));
        Task {
            player,
            rival: None,
            seed: self.seed,
            games: first..first + wanted.max(1).min(left),
            opening_plies: (self.plies / 2.0).min(MOST_OPENING_PLIES) as u32,
            images: self.images,
            lambda: (1.0 - scarcity * (1.0 - LEAST_LAMBDA)) as f32,
            has_cycles: self.has_cycles,
            seconds: self.seconds_until(1.0),
        }
    }

    /// A match after this many `games`, of which some were played `since` the last.
    pub fn duel(
        &self,
        player: Arc<ValueFunction>,
        rival: Arc<ValueFunction>,
        games: u64,
        since: u64,
    ) -> Task {
        let pairs = (since / GAMES_PER_PAIR).clamp(*PAIRS.start(), *PAIRS.end());
        Task {
            rival: Some(rival),
            seed: !self.seed,
            games: games..games + pairs,
            opening_plies: (self.plies / 4.0).clamp(2.0, 12.0) as u32,
            seconds: self.seconds_until(1.0 + OVERTIME),
            ..self.self_play(player, 0, Work::default())
        }
    }

    pub fn is_checkpoint(&self, done: Work, rated: Work) -> bool {
        let games = self.positions(done) / self.positions_per_game(done);
        let count = (games / FEWEST_GAMES)
            .clamp(FEWEST_CHECKPOINTS, CHECKPOINTS)
            .floor();

        // One just before the end would leave the last match too few games.
        let is_due = done.share - rated.share >= 1.0 / count && done.share < 1.0 - 0.5 / count;
        is_due || done.share >= 1.0
    }

    /// A longer run has both more steps and larger ones. Each view of a lesson adds to a gradient, so
    /// with more of them a smaller batch is as steady.
    pub fn batch(&self, done: Work) -> usize {
        let batch =
            (self.positions(done) * self.reuse).sqrt() / 4.0 / (self.views as f64).sqrt().sqrt();
        (batch.clamp(64.0, 4096.0) as usize).next_multiple_of(64)
    }

    /// How to study `experience`.
    pub fn regime(&self, done: Work, experience: &Experience) -> Regime {
        const MOST_LESSONS: f64 = 1e6;
        /// These are shares of the run's positions so far.
        const WINDOW_PER_REUSE: f64 = 0.033;
        const WIDEST_WINDOW: f64 = 0.3;

        let positions = self.positions(done);

        // A short run has too few lessons to put back what a high rate shakes out of a good model.
        let novelty = (positions / (positions + self.earlier_positions)).sqrt();
        let decay = ((1.0 - done.share) / DECAY_SHARE).clamp(0.01, 1.0);

        // Old lessons come from a weaker network, but a few that are used often are learnt by heart.
        let recent = done.positions as f64 * (WINDOW_PER_REUSE * self.reuse).min(WIDEST_WINDOW);
        let window = (recent + 2.0 * self.round_positions(done)) * self.images as f64;

        // The more often lessons are used, the faster their noise must be forgotten.
        let forgetting = self.reuse / LEAST_REUSE * RATE / self.rate;

        Regime {
            rate: (self.rate * novelty * decay) as f32,
            weight_decay: LEAST_WEIGHT_DECAY * forgetting as f32,
            batch: self.batch(done),
            draws: experience.positions as f64 * self.reuse,
            window: (window.min(MOST_LESSONS) as usize).max(experience.lessons.len()),
        }
    }
}
