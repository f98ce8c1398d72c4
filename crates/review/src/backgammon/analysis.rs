//! Putting every turn of a record to the engine.

use std::collections::HashMap;

use std::time::Duration;

use oihan_backgammon::{Action, Dice, Offer, Position};
use oihan_backgammon_engine::{CubeDecision, CubeResponse, Engine, Error, Level, Settings};
use oihan_records::backgammon::{Game, Match, Turn};
use oihan_search::Stop;
use serde::{Deserialize, Serialize};

use super::Judgement;
use super::cube::{self, CubeChoice};
use super::plays::Ranking;

/// The turns that each thread searches between two reports of progress. They differ so much in cost
/// that fewer would leave threads idle.
const SEARCHES_PER_THREAD: usize = 16;
/// At the deep level, that many would leave a progress bar still for too long.
const ROLLOUTS_PER_THREAD: usize = 2;

/// How hard a [`Review`](super::Review) looks.
///
/// The default judges every decision at 2-ply, and then looks again at each apparent error at the
/// deep level. [`Settings`] convert into a review with no second pass.
///
/// ```
/// use oihan_backgammon_engine::Settings;
/// use oihan_review::backgammon::ReviewSettings;
///
/// let quick = ReviewSettings::from(Settings::plies(0)).second_pass(Some(Settings::plies(2)));
/// assert!(quick.check().is_ok());
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReviewSettings {
    /// How every decision is judged. A time is for each decision.
    pub first_pass: Settings,
    /// How the errors and blunders of the first pass are judged again, if they are.
    pub second_pass: Option<Settings>,
}

impl Default for ReviewSettings {
    fn default() -> ReviewSettings {
        ReviewSettings::from(Settings::default()).second_pass(Some(Settings::deep()))
    }
}

impl From<Settings> for ReviewSettings {
    fn from(first_pass: Settings) -> ReviewSettings {
        ReviewSettings {
            first_pass,
            second_pass: None,
        }
    }
}

impl ReviewSettings {
    /// Whoever names a level or a time gets just that. Otherwise, apparent errors get a second,
    /// deep look.
    pub fn new(level: Option<Level>, time: Option<Duration>) -> ReviewSettings {
        match (level, time) {
            (None, None) => ReviewSettings::default(),
            _ => Settings::new(level, time).into(),
        }
    }

    /// Sets or removes the second pass. It takes `cubeful` and the stop handle from the first.
    #[must_use]
    pub fn second_pass(mut self, second_pass: Option<Settings>) -> ReviewSettings {
        self.second_pass = second_pass;
        self
    }

    /// Sets a stop handle.
    #[must_use]
    pub fn stop(mut self, stop: &Stop) -> ReviewSettings {
        self.first_pass.stop = Some(stop.clone());
        self
    }

    /// Checks the ranges without searching.
    pub fn check(&self) -> Result<(), Error> {
        self.first_pass.check()?;
        self.second_pass.as_ref().map_or(Ok(()), Settings::check)
    }

    pub(super) fn is_stopped(&self) -> bool {
        self.first_pass.stop.as_ref().is_some_and(Stop::is_stopped)
    }

    /// The second pass as it is run.
    fn second(&self) -> Option<Settings> {
        let mut second = self.second_pass.clone()?;
        second.cubeful = self.first_pass.cubeful;
        second.stop = self.first_pass.stop.clone();
        Some(second)
    }
}

/// Where a turn is in its record. Both numbers count from 0.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Place {
    pub game: usize,
    pub turn: usize,
}

/// All that the engine has to say of one decision. The rest of a review comes from the record.
#[derive(Serialize, Deserialize)]
pub(super) struct Finding {
    pub place: Place,
    pub judgement: Judgement,
    pub luck: Option<f64>,
}

/// One turn to be judged.
struct Question<'a> {
    place: Place,
    turn: &'a Turn,
    cube_choice: Option<CubeChoice>,
    is_opening_roll: bool,
}

impl Question<'_> {
    /// A double and its answer have the same one, so they share a search.
    fn cube_position(&self) -> Position {
        self.turn.position.with_dice(None)
    }

    fn has_a_choice_of_plays(&self) -> bool {
        let position = &self.turn.position;
        position.dice().is_some() && position.forced_play().is_none()
    }
}

type Cubes = HashMap<Position, CubeDecision>;

/// Judges each decision in order, calling `progress` with the turns done and their total. If the
/// settings' handle is stopped, only the turns that were finished are there.
pub(super) fn analyse(
    engine: &mut Engine,
    record: &Match,
    settings: &ReviewSettings,
    mut progress: impl FnMut(usize, usize),
) -> Result<Vec<Finding>, Error> {
    settings.check()?;
    let questions = questions(record);

    let turns_per_thread = if settings.first_pass.deep {
        ROLLOUTS_PER_THREAD
    } else {
        SEARCHES_PER_THREAD
    };
    let batch_size = turns_per_thread * engine.options().threads;

    let mut findings = Vec::new();
    let mut done = 0;
    for batch in questions.chunks(batch_size) {
        let found = analyse_batch(engine, batch, settings)?;
        if settings.is_stopped() {
            break;
        }

        findings.extend(found);
        done += batch.len();
        progress(done, questions.len());
    }
    Ok(findings)
}

fn questions(record: &Match) -> Vec<Question<'_>> {
    let mut questions = Vec::new();
    for (game_index, game) in record.games.iter().enumerate() {
        for (index, turn) in game.turns.iter().enumerate() {
            let place = Place {
                game: game_index,
                turn: index,
            };
            questions.push(Question {
                place,
                turn,
                cube_choice: cube_choice(game, index),
                is_opening_roll: is_opening_roll(game, index),
            });
        }
    }
    questions
}

fn is_opening_roll(game: &Game, index: usize) -> bool {
    index == 0 && game.has_opening_roll()
}

/// The cube decision that a turn made, if it made one. Redoubles after a beaver are not judged.
fn cube_choice(game: &Game, index: usize) -> Option<CubeChoice> {
    let turn = &game.turns[index];
    if turn.position.offer() == Some(Offer::Double) {
        return match turn.action {
            Action::Take => Some(CubeChoice::Answer(CubeResponse::Take)),
            Action::Pass => Some(CubeChoice::Answer(CubeResponse::Pass)),
            Action::Beaver => Some(CubeChoice::Answer(CubeResponse::Beaver)),
            _ => None,
        };
    }
    if turn.action == Action::Double {
        return Some(CubeChoice::Double);
    }

    let has_cube = turn.position.stakes().has_live_cube(turn.player);
    let could_double = has_cube && !is_opening_roll(game, index);
    (could_double && turn.position.dice().is_some()).then_some(CubeChoice::NoDouble)
}

fn analyse_batch(
    engine: &mut Engine,
    batch: &[Question],
    settings: &ReviewSettings,
) -> Result<Vec<Finding>, Error> {
    let cubes = analyse_cubes(engine, batch, settings)?;
    let mut rankings = rank_plays(engine, batch, settings)?.into_iter();

    let mut findings = Vec::new();
    for question in batch {
        let place = question.place;
        if let Some(choice) = question.cube_choice {
            findings.push(Finding {
                place,
                judgement: cube::judge(&cubes[&question.cube_position()], choice),
                luck: None,
            });
        }

        if let Some(dice) = question.turn.position.dice() {
            let ranking = rankings.next().expect("each roll has a ranking");
            findings.push(Finding {
                place,
                judgement: ranking.judgement(),
                luck: Some(luck(engine, question, dice, settings.first_pass.cubeful)?),
            });
        }
    }
    Ok(findings)
}

fn analyse_cubes(
    engine: &mut Engine,
    batch: &[Question],
    settings: &ReviewSettings,
) -> Result<Cubes, Error> {
    let asked = batch
        .iter()
        .filter(|question| question.cube_choice.is_some());
    let mut cubes = search_cubes(engine, asked.clone(), &settings.first_pass)?;

    if let Some(second_pass) = settings.second() {
        let looks_wrong = |question: &&Question| {
            let cube = &cubes[&question.cube_position()];
            let judgement = question.cube_choice.map(|choice| cube::judge(cube, choice));
            judgement.is_some_and(|judgement| judgement.grade.is_mistake())
        };
        let reconsidered = search_cubes(engine, asked.filter(looks_wrong), &second_pass)?;
        cubes.extend(reconsidered);
    }
    Ok(cubes)
}

fn search_cubes<'a>(
    engine: &mut Engine,
    questions: impl Iterator<Item = &'a Question<'a>>,
    settings: &Settings,
) -> Result<Cubes, Error> {
    let mut positions: Vec<Position> = questions.map(Question::cube_position).collect();
    positions.dedup();

    let decisions = engine.cube_many(&positions, settings)?;
    Ok(positions.into_iter().zip(decisions).collect())
}

/// A complete ranking for each turn that has dice.
fn rank_plays(
    engine: &mut Engine,
    batch: &[Question],
    settings: &ReviewSettings,
) -> Result<Vec<Ranking>, Error> {
    let unforced = batch
        .iter()
        .filter(|question| question.has_a_choice_of_plays());
    let positions: Vec<Position> = unforced.map(|question| question.turn.position).collect();
    let analysed = engine.analyse_many(&positions, &settings.first_pass)?;
    let analysed: HashMap<_, _> = positions.into_iter().zip(analysed).collect();

    let mut rankings = Vec::new();
    for Question { turn, .. } in batch {
        if turn.position.dice().is_none() {
            continue;
        }
        let played = match turn.action {
            Action::Play(play) => Some(play),
            _ => None,
        };
        let plays = analysed.get(&turn.position).cloned().unwrap_or_default();

        let mut ranking = Ranking::new(turn.position, played, plays)?;
        ranking.complete(engine, &settings.first_pass)?;
        if let Some(second_pass) = settings.second()
            && ranking.judgement().grade.is_mistake()
        {
            ranking.second_pass(engine, &second_pass)?;
        }
        rankings.push(ranking);
    }
    Ok(rankings)
}

/// How much better `dice` are than the mean of the rolls that could have come.
fn luck(engine: &mut Engine, question: &Question, dice: Dice, cubeful: bool) -> Result<f64, Error> {
    let by_roll = engine.luck(&question.turn.position, cubeful)?;
    let roll = Dice::ALL
        .binary_search(&dice)
        .expect("every roll is listed");
    if !question.is_opening_roll || dice.is_double() {
        return Ok(by_roll[roll]);
    }

    // A game cannot open with a double, and beside doubles nearly every roll would look unlucky.
    let rolls = Dice::ALL.iter().zip(by_roll);
    let possible = rolls.filter(|(dice, _)| !dice.is_double());
    let possible: Vec<f64> = possible.map(|(_, luck)| luck).collect();

    let mean = possible.iter().sum::<f64>() / possible.len() as f64;
    Ok(by_roll[roll] - mean)
}
