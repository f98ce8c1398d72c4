//! A rollout's running totals. They are integers, so parts merge to the very same result in any order.

use std::ops::Range;

use oihan_backgammon::{Dice, Position};
use oihan_nn::archive::{Archive, Kind};

use super::trial::Outcome;
use super::{RolloutSettings, Subject};
use crate::cube::ladder::Ladder;
use crate::{CubeDecision, EngineOptions, Error, MatchEquityTable, Probabilities};

/// Totals count in steps of one over this. With equities clamped, a billion squares fit in 128 bits.
const SCALE: f64 = (1u64 << 28) as f64;
const MAX_EQUITY: f64 = 1e6;
const FILE: Kind = Kind {
    magic: *b"OIHAN-RO",
    version: 1,
    name: "rollouts",
    max_bytes: 64 << 20,
};

/// What a rollout found for one alternative, for the player on roll at the root.
#[derive(Clone, Copy, PartialEq, Debug)]
#[non_exhaustive]
pub struct Estimate {
    /// The mean equity, normalised as in [`Evaluation`](crate::Evaluation).
    pub equity: f64,
    /// Its standard error; infinite with fewer than two trials.
    pub std_error: f64,
    /// The standard error of its gap to the best alternative, which shared dice make smaller than the two suggest.
    pub gap_std_error: f64,
    /// The chances if the game is played to the end.
    pub probabilities: Probabilities,
    /// In a match, the equity as the chance of winning it.
    pub match_winning_chance: Option<f64>,
}

/// A finished or partial rollout.
#[derive(Clone, PartialEq, Debug)]
pub struct Rollout {
    position: Position,
    subject: Subject,
    table: MatchEquityTable,
    /// Everything else that decides a trial: the seed, plies, cube, truncation, flags and weights.
    method: [u64; 7],
    done: Vec<Range<u64>>,
    sums: Vec<[i128; 6]>,
    /// The sums of the products of each two alternatives' equities.
    products: Vec<i128>,
}

impl Rollout {
    pub(super) fn new(
        position: &Position,
        subject: &Subject,
        settings: &RolloutSettings,
        engine: &EngineOptions,
    ) -> Rollout {
        let method = [
            settings.seed,
            settings.plies.into(),
            settings.cubeful.into(),
            settings.truncate.map_or(u64::MAX, u64::from),
            settings.variance_reduction.into(),
            settings.stop_at_database.into(),
            engine.weights.checksum.into(),
        ];
        Rollout::empty(
            *position,
            subject.clone(),
            engine.match_equity_table.clone(),
            method,
        )
    }

    fn empty(
        position: Position,
        subject: Subject,
        table: MatchEquityTable,
        method: [u64; 7],
    ) -> Rollout {
        let arms = match &subject {
            Subject::Position => 1,
            Subject::Plays(plays) => plays.len(),
            Subject::Cube => 2,
        };
        Rollout {
            position,
            subject,
            table,
            method,
            done: vec![],
            sums: vec![[0; 6]; arms],
            products: vec![0; arms * arms],
        }
    }

    pub(super) fn add(&mut self, number: u64, outcomes: &[Outcome]) {
        let fixed = |value: f64| (value.clamp(-MAX_EQUITY, MAX_EQUITY) * SCALE).round() as i128;
        for (arm, outcome) in outcomes.iter().enumerate() {
            self.sums[arm]
                .iter_mut()
                .zip(outcome)
                .for_each(|(sum, &value)| *sum += fixed(value));
            for (product, other) in self.products[arm * outcomes.len()..]
                .iter_mut()
                .zip(outcomes)
            {
                *product += fixed(outcome[5]) * fixed(other[5]);
            }
        }
        Rollout::append(&mut self.done, number..number + 1);
    }

    fn append(done: &mut Vec<Range<u64>>, range: Range<u64>) {
        match done.last_mut() {
            Some(last) if last.end == range.start => last.end = range.end,
            _ => done.push(range),
        }
    }

    /// The position that was rolled out.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// What was rolled out.
    pub fn subject(&self) -> &Subject {
        &self.subject
    }

    /// The number of finished trials.
    pub fn trials(&self) -> u64 {
        self.done.iter().map(|range| range.end - range.start).sum()
    }

    fn ladder(&self) -> Ladder {
        let ladder = Ladder::new(
            self.position.stakes(),
            self.position.turn(),
            true,
            &self.table,
        );
        ladder.expect("the table was checked against the score when the rollout was made or read")
    }

    /// One estimate for the position, for each play in the order given, or for no double and then double and take.
    /// With no finished trial the equities are not a number.
    pub fn estimates(&self) -> Vec<Estimate> {
        let (arms, trials, ladder) = (self.sums.len(), self.trials() as f64, self.ladder());
        let mean = |sum: i128| sum as f64 / SCALE / trials;
        let error = |sum: i128, squares: f64| match trials {
            2.0.. => ((squares / SCALE / SCALE / trials - mean(sum).powi(2)).max(0.0)
                / (trials - 1.0))
                .sqrt(),
            _ => f64::INFINITY,
        };
        let product = |a: usize, b: usize| self.products[a * arms + b] as f64;
        let best = (0..arms).max_by_key(|&arm| self.sums[arm][5]).unwrap_or(0);
        let estimate = |(arm, sums): (usize, &[i128; 6])| Estimate {
            equity: mean(sums[5]),
            std_error: error(sums[5], product(arm, arm)),
            gap_std_error: error(
                sums[5].saturating_sub(self.sums[best][5]),
                product(arm, arm) + product(best, best) - 2.0 * product(arm, best),
            ),
            probabilities: Probabilities::from(std::array::from_fn(|part| mean(sums[part]) as f32))
                .tidied(),
            match_winning_chance: ladder.match_winning_chance(mean(sums[5])),
        };
        self.sums.iter().enumerate().map(estimate).collect()
    }

    /// The largest standard error of any alternative.
    pub fn largest_error(&self) -> f64 {
        self.estimates()
            .iter()
            .map(|estimate| estimate.std_error)
            .fold(0.0, f64::max)
    }

    /// The verdict, if the subject is the cube.
    pub fn cube_decision(&self) -> Option<CubeDecision> {
        (self.subject == Subject::Cube).then(|| {
            let (estimates, owned) = (
                self.estimates(),
                self.position.stakes().cube().owner().is_some(),
            );
            let equities = [estimates[0].equity, estimates[1].equity];
            CubeDecision::new(
                &self.ladder(),
                owned,
                equities,
                estimates[0].probabilities,
                self.method[1] as u32,
            )
        })
    }

    /// Adds the trials of another part of the same rollout. It fails, changing nothing, if the two differ in position,
    /// settings or engine, or share a trial.
    pub fn merge(&mut self, other: &Rollout) -> Result<(), Error> {
        let identity = |part: &Rollout| (part.position, part.method, part.table.checksum());
        if identity(self) != identity(other) || self.subject != other.subject {
            return Err(Error::InvalidOption(
                "the rollouts differ in position, settings or engine".into(),
            ));
        }
        let mut ranges = [&self.done[..], &other.done].concat();
        ranges.sort_by_key(|range| range.start);
        if let Some(pair) = ranges.windows(2).find(|pair| pair[1].start < pair[0].end) {
            return Err(Error::InvalidOption(format!(
                "both rollouts include trial {}",
                pair[1].start
            )));
        }
        self.done.clear();
        ranges
            .into_iter()
            .for_each(|range| Rollout::append(&mut self.done, range));
        let own = self
            .sums
            .as_flattened_mut()
            .iter_mut()
            .chain(&mut self.products);
        own.zip(other.sums.as_flattened().iter().chain(&other.products))
            .for_each(|(sum, part)| *sum = sum.saturating_add(*part));
        Ok(())
    }

    /// The whole rollout in a versioned, checksummed form, to store or to send to another machine.
    pub fn to_bytes(&self) -> Vec<u8> {
        let subject = match &self.subject {
            Subject::Position => "position".to_owned(),
            Subject::Cube => "cube".to_owned(),
            Subject::Plays(plays) => plays
                .iter()
                .map(|play| format!("{} {play}\n", play.dice()))
                .collect(),
        };
        let mut archive = Archive::default();
        archive.put("position", self.position.xgid().as_bytes());
        archive.put("subject", subject.as_bytes());
        archive.put("method", &self.method);
        archive.put(
            "done",
            &self
                .done
                .iter()
                .map(|range| [range.start, range.end])
                .collect::<Vec<_>>(),
        );
        archive.put("sums", &self.sums);
        archive.put("products", &self.products);
        archive.put("pre-crawford", &self.table.pre_crawford().concat());
        archive.put("post-crawford", self.table.post_crawford());
        archive.to_bytes(&FILE)
    }

    /// Reads what [`Rollout::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Rollout, Error> {
        let archive = Archive::from_bytes(bytes, &FILE)?;
        let text = |name| {
            archive
                .get(name)
                .map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
        };
        let position: Position = text("position")?.parse()?;
        let play = |line: &str| {
            let (dice, play) = line.split_once(' ').unwrap_or((line, ""));
            position
                .board()
                .parse_play(play, Some(dice.parse::<Dice>()?))
        };
        let subject = match text("subject")?.as_str() {
            "position" => Subject::Position,
            "cube" => Subject::Cube,
            plays => Subject::Plays(plays.lines().take(64).map(play).collect::<Result<_, _>>()?),
        };
        let pre_crawford = archive.get::<f64>("pre-crawford")?;
        let rows = pre_crawford
            .chunks(pre_crawford.len().isqrt().max(1))
            .map(<[f64]>::to_vec)
            .collect();
        let table = MatchEquityTable::new(rows, archive.get("post-crawford")?)?;
        Ladder::new(position.stakes(), position.turn(), true, &table)?;

        let mut rollout = Rollout::empty(position, subject, table, [0; 7]);
        archive.get_into("method", &mut rollout.method)?;
        archive.get_into("sums", &mut rollout.sums)?;
        archive.get_into("products", &mut rollout.products)?;
        let done = archive.get::<[u64; 2]>("done")?;
        if !done
            .as_flattened()
            .iter()
            .chain(&[RolloutSettings::MAX_TRIALS])
            .is_sorted()
        {
            return Err(Error::InvalidData(
                "the rollout's trial numbers are out of order".into(),
            ));
        }
        rollout.done = done.into_iter().map(|[start, end]| start..end).collect();
        Ok(rollout)
    }
}
