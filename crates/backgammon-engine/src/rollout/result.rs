//! What a rollout has found.

use oihan_backgammon::Position;

use super::settings::Method;
use super::totals::Totals;
use super::trial::Outcome;
use super::trial_set::TrialSet;
use super::{RolloutSettings, Subject};
use crate::cube::context::CubeContext;
use crate::custom::check_name;
use crate::{CubeDecision, Engine, Error, MatchEquityTable, Probabilities};

/// What a rollout found for one alternative, for the player on roll at the root.
#[derive(Clone, Copy, PartialEq, Debug)]
#[non_exhaustive]
pub struct Estimate {
    /// The mean equity, normalised as in [`Evaluation`](crate::Evaluation).
    pub equity: f64,
    /// Its standard error; infinite with fewer than two trials.
    pub std_error: f64,
    /// The standard error of its gap to the best alternative, from the trials that both played.
    /// With variance reduction and contact, expect about 1.4 times `std_error`.
    pub gap_std_error: f64,
    /// The chances if the game is played to the end.
    pub probabilities: Probabilities,
    /// In a match, the equity as the chance of winning it.
    pub match_winning_chance: Option<f64>,
    /// Its trials: fewer than the rollout's if it was dropped as hopeless.
    pub trials: u64,
}

/// A finished or partial rollout. See [`Engine::rollout`] for an example.
#[derive(Clone, PartialEq, Debug)]
pub struct Rollout {
    pub(super) position: Position,
    pub(super) subject: Subject,
    pub(super) table: MatchEquityTable,
    pub(super) method: Method,
    pub(super) evaluator_name: Option<String>,
    pub(super) done: TrialSet,
    pub(super) totals: Totals,
}

impl Rollout {
    /// A rollout of no trials.
    pub(crate) fn new(
        engine: &Engine,
        position: &Position,
        subject: &Subject,
        settings: &RolloutSettings,
    ) -> Result<Rollout, Error> {
        settings.check()?;
        subject.check()?;
        engine.searcher.context(position, true)?;

        Ok(Rollout {
            position: *position,
            subject: subject.clone(),
            table: engine.options().match_equity_table.clone(),
            method: Method::new(subject, settings, engine.options()),
            evaluator_name: engine.options().evaluator_name().map(str::to_owned),
            done: TrialSet::default(),
            totals: Totals::new(subject.alternatives()),
        })
    }

    /// Adds a run of trials that it lacks, numbered from `first`.
    pub(super) fn add(&mut self, first: u64, trials: &[Vec<Option<Outcome>>]) {
        for outcomes in trials {
            self.totals.add(outcomes);
        }

        let added = first..first + trials.len() as u64;
        self.done = TrialSet::new(self.done.ranges().chain([added])).expect("the trials are new");
    }

    /// The position that was rolled out.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// What was rolled out.
    pub fn subject(&self) -> &Subject {
        &self.subject
    }

    /// The name of the evaluator that played it, if that was one of your own and had a name.
    pub fn evaluator_name(&self) -> Option<&str> {
        self.evaluator_name.as_deref()
    }

    /// Declares that the evaluator which played it without a name is the one now called `name`, so
    /// that it can be extended and merged. It fails if the rollout already knows what played it.
    pub fn with_evaluator_name(self, name: &str) -> Result<Rollout, Error> {
        check_name(name)?;
        if !self.has_unnamed_evaluator() && self.evaluator_name() != Some(name) {
            return Err(Error::InvalidOption(
                "the rollout was played with weights, or by an evaluator of another name".into(),
            ));
        }

        Ok(Rollout {
            evaluator_name: Some(name.to_owned()),
            ..self
        })
    }

    pub(super) fn has_unnamed_evaluator(&self) -> bool {
        self.method.has_own_evaluator() && self.evaluator_name.is_none()
    }

    /// The number of finished trials.
    pub fn trials(&self) -> u64 {
        self.done.count()
    }

    /// Settings that play these same trials. Raise their `trials`, and give them to
    /// [`Engine::resume_rollout`], to extend it.
    pub fn settings(&self) -> RolloutSettings {
        RolloutSettings {
            trials: self.trials(),
            first_trial: self.done.ranges().next().map_or(0, |range| range.start),
            ..self.method.settings()
        }
    }

    pub(super) fn context(&self) -> CubeContext {
        CubeContext::new(&self.position, true, &self.table)
            .expect("the table was checked against the score when the rollout was made or read")
    }

    /// One estimate for the position, for each play in the order given, or for no double and then
    /// double and take. With no finished trial, the equities and chances are not numbers.
    pub fn estimates(&self) -> Vec<Estimate> {
        let context = self.context();
        let best = self.totals.best();

        let equities = self.totals.equities.iter().enumerate();
        equities
            .map(|(index, equity)| Estimate {
                equity: equity.mean(),
                std_error: equity.std_error(),
                gap_std_error: self.totals.gap(best, index).std_error(),
                probabilities: self.totals.probabilities(index),
                match_winning_chance: context.match_winning_chance(equity.mean()),
                trials: equity.count as u64,
            })
            .collect()
    }

    /// The largest standard error of any alternative.
    pub fn largest_error(&self) -> f64 {
        let errors = self.totals.equities.iter().map(|own| own.std_error());
        errors.fold(0.0, f64::max)
    }

    /// The verdict, if the subject is the cube and a trial has been finished.
    pub fn cube_decision(&self) -> Option<CubeDecision> {
        if self.subject != Subject::Cube || self.trials() == 0 {
            return None;
        }

        let [no_double, double_take] = self.estimates().try_into().ok()?;

        // Noise must not make a sure cash look too good to double.
        let context = self.context();
        let ceiling = context.most_without_doubling(&no_double.probabilities);
        let verdict = CubeDecision::new(
            &context,
            no_double.equity.min(ceiling),
            double_take.equity,
            no_double.probabilities,
            self.settings().plies,
        );
        Some(CubeDecision {
            no_double_std_error: Some(no_double.std_error),
            double_take_std_error: Some(double_take.std_error),
            trials: self.trials(),
            ..verdict
        })
    }

    /// Adds the trials of another part of the same rollout. It fails, changing nothing, if the two
    /// differ in position, settings or engine, or share a trial, or if an evaluator without a name
    /// played either.
    pub fn merge(&mut self, other: &Rollout) -> Result<(), Error> {
        if self.has_unnamed_evaluator() || other.has_unnamed_evaluator() {
            return Err(Error::UnnamedRollout);
        }
        self.add_part(other)
    }

    pub(super) fn add_part(&mut self, other: &Rollout) -> Result<(), Error> {
        if let Some(name) = self.difference(other) {
            return Err(Error::InvalidOption(format!(
                "the rollouts differ in their {name}"
            )));
        }

        self.done = TrialSet::new(self.done.ranges().chain(other.done.ranges()))
            .map_err(|both| Error::InvalidOption(format!("both rollouts include trial {both}")))?;
        self.totals.merge(&other.totals);
        Ok(())
    }

    /// What keeps the two from being parts of one rollout, if anything does.
    pub(super) fn difference(&self, other: &Rollout) -> Option<&'static str> {
        // A stored rollout keeps its position as an XGID.
        if self.position.xgid() != other.position.xgid() {
            Some("position")
        } else if self.subject != other.subject {
            Some("alternatives")
        } else if self.table.checksum() != other.table.checksum() {
            Some("match equity table")
        } else if self.evaluator_name != other.evaluator_name {
            Some("weights or evaluator")
        } else {
            self.method.difference(&other.method)
        }
    }
}
