//! Judging each turn of a record with the engine.

use oihan_backgammon::{Dice, Position};
use oihan_backgammon_engine::{
    CubeAction, CubeDecision, CubeResponse, Engine, Error, RankedPlay, Settings,
};
use oihan_records::backgammon::{Action, Match, Turn};
use oihan_search::Stop;

use super::{Decision, Kind, Review};
use crate::Grade;

/// Not doubling counts as a decision only when doubling would have cost less than this.
const CLOSE_CUBE: f64 = 0.2;
/// A roll counts only when its best and worst plays differ by at least this.
const MEANINGFUL: f64 = 0.001;

#[derive(Clone, Copy)]
struct Place<'a> {
    record: &'a Match,
    game: usize,
    index: usize,
}

impl<'a> Place<'a> {
    fn turn(&self) -> &'a Turn {
        &self.record.games[self.game].turns[self.index]
    }

    /// The position of the cube decision that this turn made, if it made one.
    fn cube_position(&self) -> Option<Position> {
        let (turn, position) = (self.turn(), self.turn().position.with_dice(None));
        let could_double = self.index > 0 && position.stakes().has_live_cube(turn.player);
        match turn.action {
            Action::Double | Action::Take | Action::Pass | Action::Beaver => Some(position),
            Action::Play(_) | Action::IllegalPlay(_) | Action::Roll(_) if could_double => {
                Some(position)
            }
            _ => None,
        }
    }

    /// `choices` are best first.
    fn decision(
        &self,
        kind: Kind,
        played: (String, f64),
        choices: Vec<(String, f64)>,
        plies: u32,
    ) -> Decision {
        let (turn, (best, best_equity)) = (self.turn(), choices[0].clone());
        let loss = (best_equity - played.1).max(0.0);
        Decision {
            game: self.game + 1,
            turn: self.index + 1,
            line: turn.line,
            player: turn.player,
            name: self.record.players[turn.player.index()].clone(),
            kind,
            position: if kind == Kind::Double {
                turn.position.with_dice(None)
            } else {
                turn.position
            },
            dice: turn
                .position
                .dice()
                .filter(|_| kind == Kind::Checker)
                .map(|dice| dice.to_string()),
            played: played.0,
            best,
            played_equity: played.1,
            best_equity,
            loss,
            grade: Grade::of_equity_loss(loss),
            counted: true,
            illegal: false,
            luck: None,
            match_winning_chance: None,
            plies,
            comment: if kind == Kind::Checker || turn.position.dice().is_none() {
                turn.comment.clone()
            } else {
                String::new()
            },
            plays: None,
            choices,
        }
    }

    fn judge_cube(&self, cube: &CubeDecision) -> Decision {
        let answer = |response: CubeResponse| (response.to_string(), -cube.equity_if(response));
        let response = match self.turn().action {
            Action::Take => CubeResponse::Take,
            Action::Pass => CubeResponse::Pass,
            Action::Beaver => CubeResponse::Beaver,
            _ => {
                let (double, no_double) = (
                    ("double".to_owned(), cube.equity_if(cube.response)),
                    ("no double".to_owned(), cube.no_double),
                );
                let (doubled, margin) =
                    (self.turn().action == Action::Double, no_double.1 - double.1);
                let played = if doubled {
                    double.clone()
                } else {
                    no_double.clone()
                };
                let choices = if cube.action == CubeAction::Double {
                    vec![double, no_double]
                } else {
                    vec![no_double, double]
                };
                return Decision {
                    counted: doubled || margin < CLOSE_CUBE,
                    ..self.decision(Kind::Double, played, choices, cube.plies)
                };
            }
        };
        let others = [CubeResponse::Take, CubeResponse::Pass]
            .into_iter()
            .filter(|&other| other != cube.response);
        self.decision(
            Kind::Take,
            answer(response),
            [cube.response]
                .into_iter()
                .chain(others)
                .map(answer)
                .collect(),
            cube.plies,
        )
    }

    fn judge_play(
        &self,
        engine: &mut Engine,
        mut ranked: Vec<RankedPlay>,
        settings: &Settings,
    ) -> Result<Decision, Error> {
        let Turn {
            position, action, ..
        } = self.turn();
        let spread = ranked
            .first()
            .zip(ranked.last())
            .map_or(0.0, |(best, worst)| {
                best.evaluation.equity - worst.evaluation.equity
            });
        let depth = ranked
            .first()
            .map_or(settings.plies, |best| best.evaluation.plies);
        ranked.retain(|candidate| candidate.evaluation.plies == depth);
        let played = if let Action::Play(play) = action {
            Some(*play)
        } else {
            None
        };
        // A play that a filter dropped is searched as deep as the best, so that the two can be compared.
        let blocked = position
            .dice()
            .filter(|_| ranked.is_empty())
            .map(oihan_backgammon::Play::pass);
        if let Some(play) = played
            .or(blocked)
            .filter(|play| ranked.iter().all(|candidate| candidate.play != *play))
        {
            ranked.extend(engine.compare(position, &[play], settings)?);
            ranked.sort_by(|a, b| b.evaluation.equity.total_cmp(&a.evaluation.equity));
        }
        let made = ranked
            .iter()
            .find(|candidate| Some(candidate.play) == played)
            .unwrap_or(&ranked[0]);
        let text = match action {
            Action::IllegalPlay(play) => play
                .text
                .clone()
                .unwrap_or_else(|| "an illegal play".into()),
            _ => played.map_or_else(|| "not played".into(), |play| play.to_string()),
        };
        let shown = ranked
            .iter()
            .enumerate()
            .filter(|(place, candidate)| *place < 4 || candidate.play == made.play);
        let choices = shown
            .map(|(_, candidate)| (candidate.play.to_string(), candidate.evaluation.equity))
            .collect();
        let roll = position
            .dice()
            .and_then(|dice| Dice::ALL.binary_search(&dice).ok())
            .unwrap_or(0);
        Ok(Decision {
            counted: played.is_some()
                && (spread.abs() >= MEANINGFUL
                    || ranked[0].evaluation.equity - made.evaluation.equity >= MEANINGFUL),
            illegal: matches!(action, Action::IllegalPlay(_)),
            luck: Some(engine.luck(position, settings.cubeful)?[roll]),
            plays: played.map(|play| [play, ranked[0].play]),
            ..self.decision(
                Kind::Checker,
                (text, made.evaluation.equity),
                choices,
                depth,
            )
        })
    }
}

impl Review {
    /// Judges every decision of `record` on the engine's threads, calling `progress` with the turns done and their total.
    /// If the settings' handle is stopped, the review covers the turns that were finished.
    pub fn new(
        engine: &mut Engine,
        record: &Match,
        settings: &Settings,
        mut progress: impl FnMut(usize, usize),
    ) -> Result<Review, Error> {
        settings.check()?;
        let settings = &settings.clone().candidates(1);
        let games = record.games.iter().enumerate();
        let places: Vec<Place> = games
            .flat_map(|(game, own)| {
                (0..own.turns.len()).map(move |index| Place {
                    record,
                    game,
                    index,
                })
            })
            .collect();
        let (mut decisions, mut done) = (Vec::new(), 0);
        for batch in places.chunks(16 * engine.options().threads) {
            let cube_positions: Vec<Position> =
                batch.iter().filter_map(Place::cube_position).collect();
            let rolled: Vec<Position> = batch
                .iter()
                .map(|place| place.turn().position)
                .filter(|position| position.dice().is_some())
                .collect();
            let (mut cubes, mut rankings) = (
                engine.cube_many(&cube_positions, settings)?.into_iter(),
                engine.analyse_many(&rolled, settings)?.into_iter(),
            );
            let mut judged = Vec::new();
            for place in batch {
                judged.extend(
                    place
                        .cube_position()
                        .and_then(|_| cubes.next())
                        .map(|cube| place.judge_cube(&cube)),
                );
                if let Some(ranked) = place.turn().position.dice().and_then(|_| rankings.next()) {
                    judged.push(place.judge_play(engine, ranked, settings)?);
                }
            }
            if settings.stop.as_ref().is_some_and(Stop::is_stopped) {
                break;
            }
            decisions.append(&mut judged);
            done += batch.len();
            progress(done, places.len());
        }
        for decision in &mut decisions {
            let (stakes, table) = (
                decision.position.stakes(),
                &engine.options().match_equity_table,
            );
            let after = |sign: i64| {
                table
                    .chance_after(
                        stakes,
                        decision.player,
                        sign * i64::from(stakes.cube().value()),
                    )
                    .ok()
            };
            decision.match_winning_chance = after(1).zip(after(-1)).map(|(won, lost)| {
                (lost + (won - lost) * (decision.played_equity + 1.0) / 2.0).clamp(0.0, 1.0)
            });
        }
        Ok(Review::summarise(record, settings.plies, decisions))
    }
}
