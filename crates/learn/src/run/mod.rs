//! The loop: play, learn, compare, keep.

mod plan;
mod store;

use std::sync::Arc;
use std::thread::available_parallelism;
use std::time::{Duration, Instant};

use fastrand::Rng;
use oihan_nn::gated::{self, Network};
use oihan_search::any::Progress as Listener;
use oihan_search::{Error as SearchError, combined_key};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::curve::{Checkpoint, Lead};
use crate::probe::Profile;
use crate::task::{Experience, Task};
use crate::trainer::Trainer;
use crate::value::ValueFunction;
use crate::{Error, Learnable, Model, Options, Progress};
use plan::{Plan, Work};
use store::{Store, Unfinished};

/// A kill loses no more than this.
const SAVE_EVERY: Duration = Duration::from_secs(10);

/// Progress is reported at each checkpoint, and this often between them.
const REPORT_EVERY: Duration = Duration::from_secs(1);

/// A network replaces one from its own run unless it trails by this many standard errors, since
/// more learning nearly always helps. To replace a model that it was given, it must lead by so many.
const MOST_DEFICIT: f64 = 1.0;
const LEAST_LEAD: f64 = 1.5;

pub struct Run<'a> {
    workers: Workers<'a>,
    plan: Plan,
    trainer: Trainer,
    store: Option<Store>,
    /// The best so far.
    model: Model,
    /// Whether that is from before this run.
    is_inherited: bool,
    /// What had been done before this run, in it, and in it by the last checkpoint.
    before: Work,
    done: Work,
    rated: Work,
}

impl<'a> Run<'a> {
    pub fn start(game: &'a Learnable, options: &'a Options) -> Result<Run<'a>, Error> {
        options.check()?;
        let started = Instant::now();
        let workers = Workers::new(game, options)?;

        let store = options.file.as_deref().map(Store::open).transpose()?;
        let (stored, unfinished) = store
            .as_ref()
            .map(Store::read)
            .transpose()?
            .unwrap_or_default();
        let given = stored.or_else(|| options.model.clone());

        let fingerprint = match &given {
            Some(model) => game.check(model).map(|()| model.fingerprint)?,
            None => game.0.fingerprint()?,
        };
        let mut profile = game.0.probe(&options.stop)?;

        let state = unfinished.or_else(|| given.as_ref().map(Unfinished::after));
        let state = state.map(|state| state.continued_with(options));
        let (before, done) = state
            .as_ref()
            .map(|it| (it.before, it.done))
            .unwrap_or_default();

        let latest = state.as_ref().map(|state| &*state.latest);
        if let Some(latest) = latest {
            profile.encoding = latest.encoding.clone();
            profile.views = latest.network.views().clone();
        }
        let plan = Plan::new(&profile, options, workers.threads, before, done, started);

        let mut rng = Rng::with_seed(combined_key(options.seed, before.games + done.games));
        let trainer = new_trainer(latest, profile, &plan, &mut rng)?;

        Ok(Run {
            model: given
                .unwrap_or_else(|| Model::new(&game.0.name(), fingerprint, trainer.function())),
            is_inherited: state.is_some_and(|state| state.is_inherited),
            workers,
            plan,
            trainer,
            store,
            before,
            done,
            rated: done,
        })
    }

    pub fn finish(mut self, progress: Listener<Progress>) -> Result<Model, Error> {
        let learnt = self.learn(progress);

        // Whatever ended the run, what it has learnt is kept.
        let saved = self.save();
        learnt.and(saved).map(|()| self.model)
    }

    fn learn(&mut self, progress: Listener<Progress>) -> Result<(), Error> {
        let mut saved_at = Instant::now();
        let mut reported_at = Instant::now();
        let mut unstudied = Experience::default();

        while self.done.share < 1.0 && !self.workers.is_stopped() {
            unstudied = self.round(unstudied)?;
            if self.done.share >= 1.0 {
                let last = std::mem::take(&mut unstudied);
                let regime = self.plan.regime(self.done, &last);
                let trainer = &mut self.trainer;
                (self.workers.pool).install(|| trainer.study(last.lessons, regime, &|| false));
            }

            let is_due = self.plan.is_checkpoint(self.done, self.rated);
            if is_due {
                self.compare()?;
            } else if self.model.curve.is_empty() {
                self.model.function = self.trainer.function();
            }
            if self.done.share < 1.0 && (is_due || saved_at.elapsed() > SAVE_EVERY) {
                self.save()?;
                saved_at = Instant::now();
            }

            if !is_due && reported_at.elapsed() < REPORT_EVERY {
                continue;
            }
            reported_at = Instant::now();
            progress(&Progress {
                share: self.done.share,
                games: self.done.games,
                elapsed: self.plan.elapsed(),
                model: self.model.clone(),
            })?;
        }
        Ok(())
    }

    /// Plays some games while it studies the last ones.
    fn round(&mut self, unstudied: Experience) -> Result<Experience, Error> {
        let first = self.before.games + self.done.games;
        let task = self
            .plan
            .self_play(self.trainer.function(), first, self.done);

        let regime = self.plan.regime(self.done, &unstudied);
        let is_over = || self.workers.is_stopped() || self.plan.is_overdue();
        let study = || self.trainer.study(unstudied.lessons, regime, &is_over);
        let experience = self.workers.play_beside(&task, study)?;

        self.done.games += experience.games;
        self.done.positions += experience.positions;
        self.done.share = self.plan.share(self.done.games);
        Ok(experience)
    }

    /// Rates the network as it stands, and keeps it unless it is weaker.
    fn compare(&mut self) -> Result<(), Error> {
        let latest = self.trainer.function();
        let games = self.before.games + self.done.games;

        let checkpoint = if self.model.curve.is_empty() {
            Checkpoint::first(games)
        } else {
            let rival = Arc::clone(&self.model.function);
            let since = self.done.games - self.rated.games;
            let task = self.plan.duel(Arc::clone(&latest), rival, games, since);
            let lead = Lead::of(&self.workers.play_beside(&task, || {})?.pairs);
            if self.workers.is_stopped() {
                return Ok(());
            }

            let needed = if self.is_inherited {
                LEAST_LEAD
            } else {
                -MOST_DEFICIT
            };
            let is_kept = lead.elo >= needed * lead.standard_error;
            self.model.latest_kept().followed_by(lead, games, is_kept)
        };

        if checkpoint.is_kept {
            self.model.function = latest;
            self.model.positions = self.before.positions + self.done.positions;
            self.is_inherited = false;
        }
        self.model.curve = [&self.model.curve[..], &[checkpoint]].concat().into();
        self.rated = self.done;
        Ok(())
    }

    fn save(&mut self) -> Result<(), Error> {
        let Some(store) = self.store.as_mut().filter(|_| self.done.games > 0) else {
            return Ok(());
        };
        let unfinished = (self.rated.share < 1.0).then(|| Unfinished {
            latest: self.trainer.function(),
            request: store::request(self.workers.options),
            is_inherited: self.is_inherited,
            before: self.before,
            done: self.done,
        });
        store.write(&self.model, unfinished)
    }
}

fn new_trainer(
    latest: Option<&ValueFunction>,
    profile: Profile,
    plan: &Plan,
    rng: &mut Rng,
) -> Result<Trainer, SearchError> {
    let Profile {
        encoding, views, ..
    } = profile;
    let inputs = encoding.vocabulary.input_count();
    let width = plan.width(inputs)?;

    let network = match latest.map(|latest| Network::to_floats(&latest.network)) {
        Some(old) if old.layers[0].width < width => gated::widened(&old, width, rng),
        Some(old) => old,
        None => gated::random(inputs, width, &views, rng),
    };
    let batch = plan.batch(Work::default());
    Ok(Trainer::new(encoding, views, network, batch, rng.fork()))
}

/// Where the games are played.
struct Workers<'a> {
    game: &'a Learnable,
    options: &'a Options,
    threads: usize,
    pool: ThreadPool,
}

impl<'a> Workers<'a> {
    fn new(game: &'a Learnable, options: &'a Options) -> Result<Workers<'a>, SearchError> {
        let cores = || available_parallelism().map_or(1, usize::from);
        let threads = options.threads.unwrap_or_else(cores);
        let pool = ThreadPoolBuilder::new().num_threads(threads).build();
        Ok(Workers {
            game,
            options,
            threads,
            pool: pool.map_err(|error| SearchError::InvalidOption(error.to_string()))?,
        })
    }

    fn is_stopped(&self) -> bool {
        self.options.stop.is_stopped()
    }

    /// Plays the task's games, and does the `other` work at the same time if there are threads for
    /// both.
    fn play_beside(&self, task: &Task, other: impl FnOnce() + Send) -> Result<Experience, Error> {
        /// Small tasks keep every thread busy to the end of a round.
        const TASKS_PER_THREAD: usize = 8;

        let started = Instant::now();
        let Some(executor) = &self.options.executor else {
            let perform = |mut task: Task| {
                task.seconds -= started.elapsed().as_secs_f64();
                self.game.0.perform(&task, &self.options.stop)
            };
            let tasks = task
                .divided(TASKS_PER_THREAD * self.threads)
                .into_par_iter();
            let play = || tasks.with_max_len(1).map(perform).collect::<Result<_, _>>();
            return Ok(Experience::joined(self.pool.join(other, play).1?));
        };

        let tasks = task
            .divided(executor.tasks())
            .iter()
            .map(Task::to_bytes)
            .collect();
        let answers = if self.threads == 1 {
            self.pool.install(other);
            executor.run(tasks)
        } else {
            self.pool.in_place_scope(|scope| {
                scope.spawn(|_| other());
                executor.run(tasks)
            })
        };

        let parts: Result<_, _> = answers?.iter().map(|it| Experience::parse(it)).collect();
        Ok(Experience::joined(parts?))
    }
}
