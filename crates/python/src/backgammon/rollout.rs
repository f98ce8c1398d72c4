use oihan::backgammon::{self as rules, Rollout, RolloutSettings, Subject};
use pyo3::prelude::*;

use super::engine::{CubeValues, cube_values};
use super::position::{Play, Position};
use crate::convert::{Options, OrRaise};

pub fn read_options(
    position: &rules::Position,
    options: &Options<'_, '_>,
) -> PyResult<(Subject, RolloutSettings)> {
    let subject = match options.find("plays") {
        Some(plays) => Subject::Plays(
            plays
                .try_iter()?
                .map(|play| Play::from_object(position, &play?))
                .collect::<PyResult<_>>()?,
        ),
        None if options.flag("cube")? => Subject::Cube,
        None => Subject::Position,
    };
    let mut settings = RolloutSettings::trials(options.whole("trials")?.unwrap_or(0))
        .cubeful(options.flag("cubeful")?);
    (settings.seed, settings.first_trial) = (
        options.whole("seed")?.unwrap_or(1),
        options.whole("first_trial")?.unwrap_or(0),
    );
    (settings.plies, settings.truncate) = (
        options.whole("plies")?.unwrap_or(0),
        options.whole("truncate")?,
    );
    (settings.variance_reduction, settings.stop_at_database) = (
        options.flag("variance_reduction")?,
        options.flag("stop_at_database")?,
    );
    settings.target_error = options
        .find("target_error")
        .map(|error| error.extract())
        .transpose()?;
    settings.check().or_raise()?;
    Ok((subject, settings))
}

/// The equity, its error, the gap's error, the probabilities and the match-winning chance.
type Estimate = (f64, f64, f64, [f32; 5], Option<f64>);

#[pyclass(frozen, module = "oihan._native")]
pub struct RolloutData(Box<Rollout>);

impl From<Rollout> for RolloutData {
    fn from(rollout: Rollout) -> RolloutData {
        RolloutData(Box::new(rollout))
    }
}

#[pymethods]
impl RolloutData {
    #[new]
    fn new(data: &[u8]) -> PyResult<RolloutData> {
        Rollout::from_bytes(data).map(Into::into).or_raise()
    }

    fn to_bytes(&self) -> Vec<u8> {
        self.0.to_bytes()
    }

    fn merged(&self, other: &RolloutData) -> PyResult<RolloutData> {
        let mut sum = self.0.clone();
        sum.merge(&other.0).or_raise()?;
        Ok(RolloutData(sum))
    }

    fn position(&self) -> Position {
        (*self.0.position()).into()
    }

    fn trials(&self) -> u64 {
        self.0.trials()
    }

    fn plays(&self) -> Vec<Play> {
        let plays = if let Subject::Plays(plays) = self.0.subject() {
            &plays[..]
        } else {
            &[]
        };
        plays
            .iter()
            .map(|&play| Play::new(self.0.position(), play))
            .collect()
    }

    fn estimates(&self) -> Vec<Estimate> {
        let estimates = self.0.estimates().into_iter();
        estimates
            .map(|own| {
                (
                    own.equity,
                    own.std_error,
                    own.gap_std_error,
                    own.probabilities.to_array(),
                    own.match_winning_chance,
                )
            })
            .collect()
    }

    fn cube(&self) -> Option<CubeValues> {
        self.0.cube_decision().as_ref().map(cube_values)
    }
}
