//! Turns questions about a position into searches, and their values into answers.

use oihan_backgammon::{Board, Dice, Play, Position};
use oihan_search::expectiminimax::{Candidate, Filter, Options, Searcher, Selection};

use crate::cube::ladder::{Ladder, TAKEN};
use crate::evaluator::Phase;
use crate::model::{Backgammon, Networks, Value};
use crate::{CubeDecision, EngineOptions, Error, MatchEquityTable, Probabilities, Settings};

/// The most plays that go from each depth to the next, and how far behind the best they may be.
const FILTERS: [(usize, f64); 4] = [(12, 0.16), (5, 0.05), (3, 0.025), (2, 0.015)];

/// What a position is worth to one player.
#[derive(Clone, Copy, PartialEq, Debug)]
#[non_exhaustive]
pub struct Evaluation {
    /// The chances if the game is played to the end.
    pub probabilities: Probabilities,
    /// The equity for each unit on the cube. In a match it is normalised, so that a single win is 1 and a single loss -1.
    pub equity: f64,
    /// In a match, the equity as the chance of winning it.
    pub match_winning_chance: Option<f64>,
    /// The depth that it was searched to.
    pub plies: u32,
}

impl Evaluation {
    fn new(ladder: &Ladder, value: &Value, equity: f64, plies: u32) -> Evaluation {
        Evaluation {
            probabilities: value.probabilities.tidied(),
            equity,
            match_winning_chance: ladder.match_winning_chance(equity),
            plies,
        }
    }
}

/// A play with its worth to the player who makes it.
#[derive(Clone, Copy, PartialEq, Debug)]
#[non_exhaustive]
pub struct RankedPlay {
    /// The play.
    pub play: Play,
    /// Its worth, cubeful or cubeless as asked.
    pub evaluation: Evaluation,
}

type Progress<'a> = &'a mut dyn FnMut(&[RankedPlay]);

pub struct Thinker {
    pub searcher: Searcher<Backgammon, Networks>,
    table: MatchEquityTable,
}

fn dice_of(position: &Position) -> Result<Dice, Error> {
    let missing = || {
        oihan_backgammon::Error::InvalidDice("the position has no dice, and none were given".into())
    };
    Ok(position.dice().ok_or_else(missing)?)
}

/// The legal plays, the most natural first so that it wins ties: more checkers off, then nearer to bearing off.
fn natural_order(board: &Board, dice: Dice) -> (Vec<Play>, Vec<Board>) {
    let mut plays = board.plays_with_results(dice);
    plays.sort_by_cached_key(|(_, result)| {
        let counts = result.opponent().counts().iter().zip(0u16..);
        let crossovers: u16 = counts
            .map(|(&count, point)| u16::from(count) * point.div_ceil(6))
            .sum();
        (
            std::cmp::Reverse(result.opponent().off()),
            crossovers,
            result.opponent().pips(),
        )
    });
    plays.into_iter().unzip()
}

/// Whether, in a race, `result` has every checker at least as far on as `other` has, and is not the same.
fn is_ahead_of(result: &Board, other: &Board) -> bool {
    let from_the_rear = result
        .opponent()
        .counts()
        .iter()
        .zip(other.opponent().counts())
        .skip(1)
        .rev();
    let mut lags = from_the_rear.scan(0, |lag, (&own, &others)| {
        *lag += i32::from(own) - i32::from(others);
        Some(*lag)
    });
    lags.all(|lag| lag <= 0)
        && result != other
        && result.mover() == other.mover()
        && !other.has_contact()
}

/// The network's noise can put a play that wastes pips above one that is plainly no worse. They then change places.
fn prefer_progress(candidates: &mut [Candidate<Value>], results: &[Board]) {
    for equally_deep in candidates.chunk_by_mut(|a, b| a.depth == b.depth) {
        for (upper, lower) in (0..equally_deep.len())
            .flat_map(|upper| (upper + 1..results.len()).map(move |lower| (upper, lower)))
        {
            if let Ok([upper, lower]) = equally_deep.get_disjoint_mut([upper, lower])
                && is_ahead_of(&results[lower.index], &results[upper.index])
            {
                std::mem::swap(&mut upper.index, &mut lower.index);
            }
        }
    }
}

impl Thinker {
    pub fn new(
        options: &EngineOptions,
        threads: usize,
        cache_entries: usize,
    ) -> Result<Thinker, Error> {
        let search = Options::default()
            .threads(threads)
            .cache_entries(cache_entries)
            .selection(Selection::Greedy);
        let searcher = Searcher::new(Backgammon, Networks(options.weights.clone()), search)?;
        Ok(Thinker {
            searcher,
            table: options.match_equity_table.clone(),
        })
    }

    pub fn ladder(&self, position: &Position, cubeful: bool) -> Result<Ladder, Error> {
        if position.board().is_over() {
            return Err(oihan_backgammon::Error::GameOver.into());
        }
        Ladder::new(position.stakes(), position.turn(), cubeful, &self.table)
    }

    /// The value before the roll, and the depth reached. An exact value counts as being as deep as was asked.
    pub fn value(
        &mut self,
        ladder: &Ladder,
        board: &Board,
        settings: &Settings,
    ) -> Result<(Value, u32), Error> {
        use oihan_search::expectiminimax::Model;
        let report = self
            .searcher
            .value(ladder, board, &settings.limits()?, |_| {})?;
        Ok((
            report.result,
            if self.searcher.model().is_exact(ladder, board) {
                settings.plies
            } else {
                report.depth
            },
        ))
    }

    pub fn evaluate(
        &mut self,
        position: &Position,
        settings: &Settings,
    ) -> Result<Evaluation, Error> {
        let ladder = self.ladder(position, settings.cubeful)?;
        let (value, plies) = self.value(&ladder, position.board(), settings)?;
        Ok(Evaluation::new(
            &ladder,
            &value,
            ladder.decide(&value.equities)[0].into(),
            plies,
        ))
    }

    pub fn cube(
        &mut self,
        position: &Position,
        settings: &Settings,
    ) -> Result<CubeDecision, Error> {
        let (ladder, stakes) = (self.ladder(position, true)?, position.stakes());
        let (value, plies) = self.value(&ladder, position.board(), settings)?;
        let double_take = if ladder.can_double() {
            f64::from(value.equities[TAKEN])
        } else if stakes.may_double(position.turn()) {
            // Pointless at this score, but legal, and so it may have to be answered.
            let taken = self.ladder(
                &position.with_stakes(stakes.doubled(position.turn().other())),
                true,
            )?;
            ladder.normalised(
                taken
                    .absolute(self.value(&taken, position.board(), settings)?.0.equities[0].into()),
            )
        } else {
            value.equities[0].into()
        };
        let (owned, equities) = (
            stakes.cube().owner() == Some(position.turn()),
            [value.equities[0].into(), double_take],
        );
        Ok(CubeDecision::new(
            &ladder,
            owned,
            equities,
            value.probabilities.tidied(),
            plies,
        ))
    }

    fn set_filters(&mut self, least: usize) {
        self.searcher
            .set_filters(&FILTERS.map(|(most, margin)| Filter::new(least, most, margin)));
    }

    pub fn analyse(
        &mut self,
        position: &Position,
        only: Option<&[Play]>,
        settings: &Settings,
        mut progress: Option<Progress>,
    ) -> Result<Vec<RankedPlay>, Error> {
        let (ladder, limits, board) = (
            self.ladder(position, settings.cubeful)?,
            settings.limits()?,
            position.board(),
        );
        let (plays, results) = match only {
            None => natural_order(board, dice_of(position)?),
            Some(plays) => {
                let results = plays.iter().map(|play| Ok(*position.after(play)?.board()));
                (plays.to_vec(), results.collect::<Result<_, Error>>()?)
            }
        };
        if plays.is_empty() {
            return Ok(Vec::new());
        }
        self.set_filters(if only.is_some() {
            plays.len()
        } else {
            settings.candidates
        });
        let ranked = |candidates: &[Candidate<Value>]| -> Vec<RankedPlay> {
            let mut candidates = candidates.to_vec();
            if Phase::of(board) == Phase::Race && board.mover().rearmost() <= 6 {
                prefer_progress(&mut candidates, &results);
            }
            let evaluation = |candidate: &Candidate<Value>| {
                Evaluation::new(
                    &ladder,
                    &candidate.value,
                    candidate.value.equity(),
                    candidate.depth,
                )
            };
            candidates
                .iter()
                .map(|candidate| RankedPlay {
                    play: plays[candidate.index],
                    evaluation: evaluation(candidate),
                })
                .collect()
        };
        let report = self
            .searcher
            .rank(&ladder, board, &results, &limits, |report| {
                progress
                    .iter_mut()
                    .for_each(|progress| progress(&ranked(&report.result)));
            })?;
        Ok(ranked(&report.result))
    }

    pub fn choose(
        &mut self,
        ladder: &Ladder,
        board: &Board,
        dice: Dice,
        settings: &Settings,
    ) -> Result<(Play, Board), Error> {
        let (limits, (plays, results)) = (settings.limits()?, natural_order(board, dice));
        self.set_filters(1);
        let best = if plays.len() > 1 {
            self.searcher
                .choose(ladder, board, &results, &limits)?
                .index
        } else {
            0
        };
        let index = results
            .iter()
            .position(|result| is_ahead_of(result, &results[best]))
            .unwrap_or(best);
        Ok(plays
            .get(index)
            .map_or((Play::pass(dice), board.flipped()), |&play| {
                (play, results[index])
            }))
    }

    pub fn best_play(&mut self, position: &Position, settings: &Settings) -> Result<Play, Error> {
        let ladder = self.ladder(position, settings.cubeful)?;
        Ok(self
            .choose(&ladder, position.board(), dice_of(position)?, settings)?
            .0)
    }

    pub fn luck(&mut self, position: &Position, cubeful: bool) -> Result<[f64; 21], Error> {
        let (ladder, mut values) = (self.ladder(position, cubeful)?, Vec::with_capacity(21));
        self.searcher.best_choices(
            [&ladder, &ladder.other_side()],
            position.board(),
            |dice, _, value| {
                values.push((value, f64::from(dice.ways())));
            },
        );
        let mean = values
            .iter()
            .map(|(value, ways)| ways * f64::from(value.equities[0]))
            .sum::<f64>()
            / 36.0;
        Ok(std::array::from_fn(|roll| {
            f64::from(values[roll].0.equities[0]) - mean
        }))
    }
}
