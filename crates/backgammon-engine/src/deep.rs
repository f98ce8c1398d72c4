//! The deep level: a search finds what is in doubt, and truncated rollouts settle it.
//!
//! With variance reduction, a trial of a few turns measures how far the network's values drift from
//! its own look-ahead along one line of play. That drift is small, so a few hundred trials see
//! further than a 4-ply search, in about the same time. Trials come in rounds, and after each the
//! alternatives that can no longer matter sit out.

use std::time::{Duration, Instant};

use oihan_backgammon::Position;

use crate::model::rounded;
use crate::plays::Choices;
use crate::rollout::{MAX_PLAYS, Plan};
use crate::searcher::Progress;
use crate::{
    CubeAction, CubeDecision, CubeResponse, Engine, Error, Estimate, Evaluation, RankedPlay,
    Rollout, RolloutSettings, Settings, Subject,
};

/// The plays that the search takes to its full depth, and so the most that are rolled out unasked.
const SHORTLIST: usize = 5;

/// A play this far behind in the search is out of the running: about four of its typical errors.
const PLAY_MARGIN: f64 = 0.06;

/// The same for a cube decision. It compares whole equities, whose errors do not cancel, and a take
/// doubles them.
const CUBE_MARGIN: f64 = 0.15;

/// Trials between decisions to go on. Each throw comes once on each of the first three rolls.
const ROUND: u64 = 36;

/// Every pair of first and second throws. What is still in doubt by then hardly matters.
const MAX_TRIALS: u64 = 1296;

/// A doubt is settled when its other side would be a surprise of this many standard errors.
const SURPRISE: f64 = 2.5;

/// A loss this small is not worth more trials. Truncation leaves errors of the same size.
const INDIFFERENCE: f64 = 0.003;

/// A lone equity is refined to this standard error.
const TARGET_ERROR: f64 = 0.0025;

/// A standard error this small is only rounding: every trial comes out the same.
const NO_ERROR: f64 = 1e-6;

/// The dice differ from those of a rollout with the default seed, which may be used as a check.
const SEED: u64 = 0;

/// How each trial is played.
#[derive(Clone, Copy)]
struct Effort {
    /// A trial's bias falls with its length, while its cost and its variance both rise in step.
    turns: u32,
    /// The turns played at 2-ply. The first costs only 21 searches however many trials there are.
    searched_turns: u32,
    /// The standard error that a cube decision's equities are refined to. Players read them, and
    /// not only the verdict.
    cube_error: f64,
}

impl Effort {
    /// For an obvious decision, or less time than a few searches take.
    const GLANCE: Effort = Effort {
        turns: 6,
        searched_turns: 0,
        cube_error: 0.02,
    };
    const STANDARD: Effort = Effort {
        turns: 10,
        searched_turns: 1,
        cube_error: 0.01,
    };
    /// For so much time that bias, not noise, would be most of the standard effort's error.
    const THOROUGH: Effort = Effort {
        turns: 20,
        searched_turns: 2,
        ..Effort::STANDARD
    };

    const TIME_FOR_STANDARD: Duration = Duration::from_millis(500);
    const TIME_FOR_THOROUGH: Duration = Duration::from_secs(10);

    fn choose(settings: &Settings, is_obvious: bool) -> Effort {
        match settings.time {
            None if is_obvious => Effort::GLANCE,
            None => Effort::STANDARD,
            Some(time) if time < Effort::TIME_FOR_STANDARD => Effort::GLANCE,
            Some(time) if time < Effort::TIME_FOR_THOROUGH => Effort::STANDARD,
            Some(_) => Effort::THOROUGH,
        }
    }
}

/// One question at the deep level.
struct DeepSearch<'a> {
    position: &'a Position,
    settings: &'a Settings,
    deadline: Option<Instant>,
}

impl<'a> DeepSearch<'a> {
    /// Starts the clock.
    fn begin(position: &'a Position, settings: &'a Settings) -> DeepSearch<'a> {
        let deadline = settings
            .time
            .and_then(|time| Instant::now().checked_add(time));
        DeepSearch {
            position,
            settings,
            deadline,
        }
    }

    /// Plays rounds for as long as `in_doubt` names an alternative, and tells `report` of each.
    /// The rollout is `None` if the first round was interrupted.
    fn roll_out(
        &self,
        engine: &mut Engine,
        subject: &Subject,
        effort: Effort,
        in_doubt: impl Fn(&Rollout) -> Vec<bool>,
        mut report: impl FnMut(&Rollout),
    ) -> Result<Option<Rollout>, Error> {
        let settings = RolloutSettings {
            seed: SEED,
            cubeful: self.settings.cubeful,
            truncate: Some(effort.turns),
            first_turns: effort.searched_turns,
            ..RolloutSettings::default()
        };
        let mut rollout = Rollout::new(engine, self.position, subject, &settings)?;
        let plan = Plan::new(&rollout, self.settings.stop.clone(), self.deadline)?;

        let mut playing = vec![true; subject.alternatives()];
        while playing.contains(&true) && rollout.trials() + ROUND <= self.most_trials() {
            let numbers = rollout.trials()..rollout.trials() + ROUND;
            let round = plan.play(engine, numbers, &playing)?;
            if !round.is_whole {
                break;
            }

            round.add_to(&mut rollout);
            report(&rollout);
            playing = in_doubt(&rollout);
        }
        Ok(Some(rollout).filter(|rollout| rollout.trials() > 0))
    }

    fn most_trials(&self) -> u64 {
        match self.settings.time {
            Some(_) => RolloutSettings::MAX_TRIALS,
            None => MAX_TRIALS,
        }
    }

    /// Whether an equity's error is above `target`. With time to spend, any error is.
    fn is_rough(&self, rollout: &Rollout, target: f64) -> bool {
        let enough = match self.settings.time {
            Some(_) => NO_ERROR,
            None => target,
        };
        rollout.largest_error() > enough
    }

    /// For each play, whether it is worth more trials.
    fn plays_in_doubt(&self, rollout: &Rollout, is_alone: bool) -> Vec<bool> {
        let mut contenders = rollout.contenders(SURPRISE, INDIFFERENCE);
        let has_a_rival = contenders.iter().filter(|&&contends| contends).count() > 1;
        if has_a_rival {
            return contenders;
        }

        // The choice is made. A lone play, or a budget of time, calls for sharper equities too.
        let wants_more = is_alone || self.settings.time.is_some();
        contenders.fill(false);
        if wants_more && self.is_rough(rollout, TARGET_ERROR) {
            for &index in best_first(&rollout.estimates()).iter().take(2) {
                contenders[index] = true;
            }
        }
        contenders
    }

    fn is_cube_in_doubt(&self, rollout: &Rollout, effort: Effort) -> bool {
        if self.is_rough(rollout, effort.cube_error) {
            return true;
        }
        let Some(decision) = rollout.cube_decision() else {
            return true;
        };

        let estimates = rollout.estimates();
        let no_double = &estimates[0];
        let double_take = &estimates[1];
        let doubling_error = match decision.response {
            CubeResponse::Pass => no_double.std_error,
            _ => no_double.gap_std_error.max(double_take.gap_std_error),
        };

        let is_in_doubt = |margin: f64, error: f64| margin + INDIFFERENCE <= SURPRISE * error;
        is_in_doubt(doubling_margin(&decision), doubling_error)
            || is_in_doubt(
                answering_margin(&decision, self.position),
                double_take.std_error,
            )
    }
}

pub fn evaluate(
    engine: &mut Engine,
    position: &Position,
    settings: &Settings,
) -> Result<Evaluation, Error> {
    let search = DeepSearch::begin(position, settings);
    let searched = engine.searcher.evaluate(position, settings)?;

    let effort = Effort::choose(settings, false);
    let in_doubt = |rollout: &Rollout| vec![search.is_rough(rollout, TARGET_ERROR)];
    let rollout = search.roll_out(engine, &Subject::Position, effort, in_doubt, |_| {})?;
    Ok(rollout.map_or(searched, |done| evaluation(&done.estimates()[0], effort)))
}

pub fn cube(
    engine: &mut Engine,
    position: &Position,
    settings: &Settings,
) -> Result<CubeDecision, Error> {
    let search = DeepSearch::begin(position, settings);
    let searched = engine.searcher.cube(position, settings)?;
    if searched.action == CubeAction::Unavailable && position.offer().is_none() {
        return Ok(searched);
    }

    let margin = doubling_margin(&searched).min(answering_margin(&searched, position));
    let effort = Effort::choose(settings, margin > CUBE_MARGIN);
    let in_doubt = |rollout: &Rollout| vec![search.is_cube_in_doubt(rollout, effort); 2];
    let rollout = search.roll_out(engine, &Subject::Cube, effort, in_doubt, |_| {})?;

    let rolled_out = rollout.as_ref().and_then(Rollout::cube_decision);
    Ok(rolled_out.map_or(searched, |decision| CubeDecision {
        plies: effort.turns,
        ..decision
    }))
}

/// What the wrong choice between doubling and not would cost.
fn doubling_margin(decision: &CubeDecision) -> f64 {
    (decision.equity_if(decision.response) - decision.no_double).abs()
}

/// What the second-best answer to a double would cost.
fn answering_margin(decision: &CubeDecision, position: &Position) -> f64 {
    let from_a_pass = (decision.double_take - decision.double_pass).abs();
    if position.stakes().may_beaver(position.turn().other()) {
        from_a_pass.min(decision.double_take.abs())
    } else {
        from_a_pass
    }
}

pub fn rank(
    engine: &mut Engine,
    position: &Position,
    choices: &Choices,
    settings: &Settings,
    progress: &mut Progress,
) -> Result<Vec<RankedPlay>, Error> {
    let search = DeepSearch::begin(position, settings);
    let searched = search_widely(engine, position, choices, settings, progress)?;
    if searched.is_empty() {
        return Ok(searched);
    }

    // One play that is not forced can only have been asked about for the sake of its equity.
    let dice = searched[0].play.dice();
    let is_alone = searched.len() == 1 && position.board().legal_plays(dice).len() > 1;

    let close = close_plays(&searched);
    let effort = Effort::choose(settings, close == 1 && !is_alone);
    let count = close.max(settings.candidates).min(MAX_PLAYS);
    let plays = searched.iter().take(count).map(|ranked| ranked.play);

    let ranking = |rollout: &Rollout| {
        let mut ranking = reranked(&searched, &rollout.estimates(), effort);
        choices.prefer_progress(position.board(), &mut ranking);
        ranking
    };
    let report = |rollout: &Rollout| {
        if let Some(progress) = progress {
            progress(&ranking(rollout));
        }
    };

    let subject = Subject::Plays(plays.collect());
    let in_doubt = |rollout: &Rollout| search.plays_in_doubt(rollout, is_alone);
    match search.roll_out(engine, &subject, effort, in_doubt, report)? {
        Some(rollout) => Ok(ranking(&rollout)),
        None => Ok(searched),
    }
}

/// The search that chooses plays to roll out. The usual one drops, at 0-ply or 1-ply, too many that
/// turn out to be best.
pub fn search_widely(
    engine: &mut Engine,
    position: &Position,
    choices: &Choices,
    settings: &Settings,
    progress: &mut Progress,
) -> Result<Vec<RankedPlay>, Error> {
    let wider = settings
        .clone()
        .candidates(settings.candidates.max(SHORTLIST));
    engine.searcher.rank(position, choices, &wider, progress)
}

/// How many of a search's first plays are in the running.
pub fn close_plays(searched: &[RankedPlay]) -> usize {
    let floor = searched[0].evaluation.equity - PLAY_MARGIN;
    let shortlist = searched.iter().take(SHORTLIST);
    shortlist
        .take_while(|ranked| ranked.evaluation.equity >= floor)
        .count()
}

/// A search's ranking, with its first plays valued and ordered by their `estimates`.
fn reranked(searched: &[RankedPlay], estimates: &[Estimate], effort: Effort) -> Vec<RankedPlay> {
    let rolled_out = best_first(estimates).into_iter().map(|index| RankedPlay {
        play: searched[index].play,
        evaluation: evaluation(&estimates[index], effort),
        gap_std_error: Some(estimates[index].gap_std_error),
    });

    let rest = searched[estimates.len()..].iter().copied();
    rolled_out.chain(rest).collect()
}

/// The indices of the estimates. Equals keep their order, which is that of the search.
fn best_first(estimates: &[Estimate]) -> Vec<usize> {
    let equity = |index: &usize| rounded(estimates[*index].equity as f32);

    let mut indices: Vec<usize> = (0..estimates.len()).collect();
    indices.sort_by(|a, b| equity(b).total_cmp(&equity(a)));
    indices
}

fn evaluation(estimate: &Estimate, effort: Effort) -> Evaluation {
    Evaluation {
        probabilities: estimate.probabilities,
        equity: rounded(estimate.equity as f32),
        match_winning_chance: estimate.match_winning_chance,
        plies: effort.turns,
        std_error: Some(estimate.std_error),
        trials: estimate.trials,
    }
}
