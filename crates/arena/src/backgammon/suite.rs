//! Scoring a player on positions whose answers are known.

use std::path::Path;
use std::time::Duration;

use oihan_backgammon::{Board, Position};
use oihan_files::quoted;
use oihan_search::Stop;

use super::{Action, Backgammon};
use crate::stats::{Interval, Sample};
use crate::{Entrant, Error, Fault, Seats};

enum Answer {
    /// The loss of each play, by the board that it reaches.
    Plays(Vec<(Board, f64)>),
    /// The equities of no double, double and take, and double and pass.
    Cube([f64; 3]),
}

/// Positions with the cost of each answer, one to a line, in columns separated by tabs, spaces or commas. A checker play is an
/// ID, the dice, and `resultID=loss` for every legal play. A cube decision is an ID and the equities of no double,
/// double/take and double/pass; anything after them is ignored. Lines that start with `#` are skipped.
pub struct Suite(Vec<(usize, Position, Answer)>);

/// How a player did on a [`Suite`].
#[derive(Clone, PartialEq, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct SuiteScore {
    /// The player's name.
    pub player: String,
    /// The positions answered.
    pub positions: usize,
    /// How many of them cost anything.
    pub mistakes: usize,
    /// The mean equity given up. A cube position costs the doubler's error plus the taker's.
    pub loss: Interval,
    /// The mean time for a decision.
    pub seconds_per_decision: f64,
}

fn number(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|number: &f64| number.is_finite())
        .ok_or_else(|| format!("{} is not a number", quoted(text)))
}

fn parse_row(line: &str) -> Result<(Position, Answer), String> {
    let rule = |error: oihan_backgammon::Error| error.to_string();
    let words: Vec<&str> = line
        .split(|c: char| c.is_whitespace() || "\",;".contains(c))
        .filter(|word| !word.is_empty())
        .collect();
    let [id, second, rest @ ..] = &words[..] else {
        return Err("a row has an ID and at least two more columns".into());
    };
    let position: Position = id.parse().map_err(rule)?;
    match rest {
        [first, ..] if first.contains('=') => {
            let entry = |word: &&str| {
                let (id, loss) = word
                    .rsplit_once('=')
                    .ok_or_else(|| format!("{} is not resultID=loss", quoted(word)))?;
                Ok((Board::from_position_id(id).map_err(rule)?, number(loss)?))
            };
            let (dice, losses) = (
                second.parse().map_err(rule)?,
                rest.iter().map(entry).collect::<Result<Vec<_>, String>>()?,
            );
            match position
                .board()
                .plays_with_results(dice)
                .iter()
                .find(|(_, result)| losses.iter().all(|loss| loss.0 != *result))
            {
                Some((play, _)) => Err(format!("the legal play {play} has no loss")),
                None => Ok((position.with_dice(Some(dice)), Answer::Plays(losses))),
            }
        }
        [take, pass, ..] => {
            position
                .with_dice(None)
                .with_double_offered()
                .map_err(rule)?;
            Ok((
                position.with_dice(None),
                Answer::Cube([number(second)?, number(take)?, number(pass)?]),
            ))
        }
        _ => Err("a row has dice and resultID=loss entries, or three equities".into()),
    }
}

fn cost(seats: &mut Seats<Backgammon>, position: &Position, answer: &Answer) -> Result<f64, Fault> {
    let mut ask = |position: &Position| {
        let (action, mut game) = (seats.ask(0, position)?.0, (*position).into());
        action
            .apply(&mut game)
            .map(|()| (action, *game.position().board()))
            .map_err(Fault::new)
    };
    match *answer {
        Answer::Plays(ref losses) => {
            let (_, result) = ask(position)?;
            Ok(losses
                .iter()
                .find(|loss| loss.0 == result)
                .map_or(0.0, |loss| loss.1))
        }
        Answer::Cube([no_double, take, pass]) => {
            let (doubled, offered) = (
                take.min(pass),
                position.with_double_offered().map_err(Fault::new)?,
            );
            let chosen = if ask(position)?.0 == Action::Double {
                doubled
            } else {
                no_double
            };
            let conceded = if ask(&offered)?.0 == Action::Pass {
                pass
            } else {
                take
            };
            Ok((no_double.max(doubled) - chosen) + (conceded - doubled))
        }
    }
}

impl Suite {
    /// Reads a file of up to 64 MB.
    pub fn load(path: impl AsRef<Path>) -> Result<Suite, Error> {
        Ok(oihan_files::load(path.as_ref(), 64 << 20, |bytes| {
            let text = oihan_files::decode(bytes);
            let lines = oihan_files::numbered_lines(&text)
                .filter(|(_, line)| !line.trim().is_empty() && !line.trim_start().starts_with('#'));
            let row = |(line, text)| {
                parse_row(text)
                    .map(|(position, answer)| (line, position, answer))
                    .map_err(|why| format!("line {line}: {why}"))
            };
            let rows: Vec<_> = lines.map(row).collect::<Result<_, _>>()?;
            if rows.is_empty() {
                Err("it has no positions".to_owned())
            } else {
                Ok(Suite(rows))
            }
        })?)
    }

    /// The positions, in order.
    pub fn positions(&self) -> impl ExactSizeIterator<Item = &Position> {
        self.0.iter().map(|row| &row.1)
    }

    /// Asks one player about each position in turn, calling `progress` with the number done. A player that fails or
    /// answers illegally is an error. If stopped, the score covers the positions that were answered.
    pub fn score(
        &self,
        entrant: &Entrant<Backgammon>,
        stop: &Stop,
        mut progress: impl FnMut(usize),
    ) -> Result<SuiteScore, Error> {
        let failed = |place: &str, fault: Fault| {
            Error::Player(format!("player {}{place}: {fault}", quoted(entrant.name())))
        };
        let mut player = entrant.start().map_err(|fault| failed("", fault))?;
        let mut seats = Seats {
            players: [Ok(&mut player), Err(Fault::new("empty"))],
            stop,
            moves: [0; 2],
            time: [Duration::ZERO; 2],
        };
        let (mut losses, mut positions, mut mistakes) = (Sample::default(), 0, 0);
        for (line, position, answer) in &self.0 {
            let cost = cost(&mut seats, position, answer);
            if stop.is_stopped() {
                break;
            }
            let cost = cost.map_err(|fault| failed(&format!(" on line {line}"), fault))?;
            losses.add(cost);
            (positions, mistakes) = (positions + 1, mistakes + usize::from(cost > 0.0));
            progress(positions);
        }
        let loss = losses
            .interval()
            .ok_or_else(|| failed("", Fault::new("stopped before the first answer")))?;
        let seconds_per_decision = seats.time[0].as_secs_f64() / seats.moves[0] as f64;
        Ok(SuiteScore {
            player: entrant.name().into(),
            positions,
            mistakes,
            loss,
            seconds_per_decision,
        })
    }
}

impl std::fmt::Display for SuiteScore {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let SuiteScore {
            positions,
            mistakes,
            loss,
            ..
        } = self;
        let (name, time) = (
            oihan_files::printable(&self.player),
            1e3 * self.seconds_per_decision,
        );
        write!(
            f,
            "{name}: loss {:.5} ± {:.5}, {mistakes} mistakes in {positions} positions, {time:.3} ms a decision",
            loss.mean,
            loss.high - loss.mean
        )
    }
}
