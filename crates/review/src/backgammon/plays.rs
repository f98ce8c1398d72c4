//! Judging checker plays.

use oihan_backgammon::{Play, Position};
use oihan_backgammon_engine::{Engine, Error, RankedPlay, Settings};

use super::judgement::level;
use super::{Candidate, Judgement, Kind};

/// The best plays that a judgement lists, besides the one that was made.
const SHOWN_PLAYS: usize = 5;

/// The best plays that a second pass compares with the one that was made. Each costs a rollout.
const SECOND_PASS_PLAYS: usize = 3;

/// A play is no decision if the best and the worst are closer than this. eXtreme Gammon's help says
/// 0.001, but the plays that its files mark as counted go down to a tenth of that.
const LEAST_SPREAD: f64 = 0.0001;

pub(super) fn judge(
    engine: &mut Engine,
    position: &Position,
    play: Play,
    settings: &Settings,
) -> Result<Judgement, Error> {
    let position = position.with_dice(position.dice().or(Some(play.dice())));
    let mut ranking = Ranking::new(position, Some(play), engine.analyse(&position, settings)?)?;

    ranking.complete(engine, settings)?;
    Ok(ranking.judgement())
}

/// The engine's ranking of a roll's plays, with the one that was made.
pub(super) struct Ranking {
    position: Position,
    /// `None` if no legal play was made.
    played: Option<Play>,
    plays: Vec<RankedPlay>,
    /// The difference between the best play and the worst.
    spread: f64,
}

impl Ranking {
    /// `position` must have dice. `plays` are as the engine ranked them, or empty if the play is
    /// forced.
    pub fn new(
        position: Position,
        played: Option<Play>,
        plays: Vec<RankedPlay>,
    ) -> Result<Ranking, Error> {
        // One play can be written in several ways, and only the engine's can be found in its list.
        let played = played.map(|play| as_listed(&position, play)).transpose()?;

        let equities = plays.iter().map(|ranked| ranked.evaluation.equity);
        let highest = equities.clone().fold(f64::NEG_INFINITY, f64::max);
        let lowest = equities.fold(f64::INFINITY, f64::min);
        Ok(Ranking {
            position,
            played,
            plays,
            spread: highest - lowest,
        })
    }

    /// Sees to it that there is a best play, and that the one made was looked at as deeply.
    pub fn complete(&mut self, engine: &mut Engine, settings: &Settings) -> Result<(), Error> {
        let Some(best) = self.plays.first() else {
            // There is nothing to decide, so it is worth no rollout.
            let mut search = settings.clone();
            search.deep = false;

            let forced = self.position.forced_play();
            self.plays = engine.compare(&self.position, forced.as_slice(), &search)?;
            return Ok(());
        };

        let is_deepest = |ranked: &&RankedPlay| ranked.evaluation.plies == best.evaluation.plies;
        let deepest = self.plays.iter().take_while(is_deepest);
        let deepest: Vec<Play> = deepest.map(|ranked| ranked.play).collect();
        match self.played {
            Some(played) if !deepest.contains(&played) => self.compare(engine, deepest, settings),
            _ => Ok(()),
        }
    }

    /// Looks again at the best few plays and the one that was made.
    pub fn second_pass(&mut self, engine: &mut Engine, settings: &Settings) -> Result<(), Error> {
        let best_few = self.plays.iter().take(SECOND_PASS_PLAYS);
        self.compare(
            engine,
            best_few.map(|ranked| ranked.play).collect(),
            settings,
        )
    }

    /// Values `plays` and the one that was made all in one way, and ranks them above the others.
    fn compare(
        &mut self,
        engine: &mut Engine,
        mut plays: Vec<Play>,
        settings: &Settings,
    ) -> Result<(), Error> {
        plays.extend(self.played.filter(|played| !plays.contains(played)));
        let settings = settings.clone().candidates(plays.len());
        let compared = engine.compare(&self.position, &plays, &settings)?;

        self.plays.retain(|ranked| !plays.contains(&ranked.play));
        self.plays.splice(..0, compared);
        Ok(())
    }

    /// The ranking must have been [completed](Ranking::complete).
    pub fn judgement(&self) -> Judgement {
        let mut candidates = Vec::new();
        for (place, ranked) in self.plays.iter().enumerate() {
            let is_played = self.played == Some(ranked.play);
            if place < SHOWN_PLAYS || is_played {
                candidates.push(candidate(ranked, is_played));
            }
        }

        let plies = self.plays[0].evaluation.plies;
        let judgement = Judgement::among(Kind::Checker, candidates, plies);
        let choice_matters = self.spread.max(judgement.loss) >= LEAST_SPREAD;
        Judgement {
            counted: self.played.is_some() && choice_matters,
            ..judgement
        }
    }
}

/// The legal play that reaches the same position as `play`.
fn as_listed(position: &Position, play: Play) -> Result<Play, Error> {
    let reached = *position.after(&play)?.board();
    let dice = position.dice().unwrap_or(play.dice());

    let mut legal = position.board().plays_with_results(dice).into_iter();
    let listed = legal.find(|(_, result)| *result == reached);
    Ok(listed.map_or(play, |(listed, _)| listed))
}

fn candidate(ranked: &RankedPlay, is_played: bool) -> Candidate {
    let evaluation = &ranked.evaluation;
    Candidate {
        choice: ranked.play.to_string(),
        is_played,
        equity: evaluation.equity,
        loss: 0.0,
        level: level(evaluation.plies, evaluation.trials).to_string(),
        probabilities: evaluation.probabilities,
    }
}
