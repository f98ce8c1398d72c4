//! Walking written hops with the dice, to find the legal play that they mean or the rule that they
//! break.

use std::fmt::Display;

use oihan_text::quoted;
use smallvec::SmallVec;

use crate::error::trimmed;
use crate::movegen::Walk;
use crate::notation::{Hop, Hops, parse_hops};
use crate::side::HOME_POINTS;
use crate::{BAR, Board, Dice, Error, OFF, Play};

/// A legal play, and the board that it reaches.
#[derive(Clone, Copy)]
struct Meaning {
    play: Play,
    result: Board,
}

/// A broken rule, met part of the way through a play.
struct Fault {
    dice_left: usize,
    why: String,
}

/// Every way of walking some hops with some dice.
#[derive(Default)]
struct Routes {
    results: Vec<Board>,
    /// The fault met with the fewest dice left, which is most likely the one that the player
    /// missed.
    fault: Option<Fault>,
}

impl Routes {
    fn of(board: &Board, hops: &[Hop], dice: Dice) -> Routes {
        let mut routes = Routes::default();
        if dice.is_double() {
            routes.walk(board, hops, &[dice.high(); 4]);
        } else {
            routes.walk(board, hops, &[dice.high(), dice.low()]);
        }
        routes
    }

    fn walk(&mut self, board: &Board, hops: &[Hop], dice: &[u8]) {
        if hops.is_empty() {
            self.results.push(board.flipped());
        }

        for (hop_index, &hop) in hops.iter().enumerate() {
            for (die_index, &die) in dice.iter().enumerate() {
                let is_tried = dice[..die_index].contains(&die);
                if is_tried || !could_start(hop, die, dice) {
                    continue;
                }
                if let Some(why) = board.step_fault(hop.from, die) {
                    self.note_fault(dice.len(), why);
                    continue;
                }

                let mut hops_left = Hops::from_slice(hops);
                hops_left[hop_index].from = hop.from.saturating_sub(die);
                hops_left.retain(|hop| hop.from != hop.to);

                let mut dice_left = SmallVec::<[u8; 4]>::from_slice(dice);
                dice_left.remove(die_index);

                let next = Walk::new(board).step(hop.from, die).board;
                self.walk(&next, &hops_left, &dice_left);
            }
        }
    }

    fn note_fault(&mut self, dice_left: usize, why: String) {
        let is_further = |known: &Fault| dice_left < known.dice_left;
        if self.fault.as_ref().is_none_or(is_further) {
            self.fault = Some(Fault { dice_left, why });
        }
    }
}

/// Whether `die`, one of `dice`, neither overshoots the hop nor leaves too much of it.
fn could_start(hop: Hop, die: u8, dice: &[u8]) -> bool {
    let reached = hop.from.saturating_sub(die);
    let pips: u8 = dice.iter().sum();
    reached >= hop.to && hop.from - hop.to <= pips
}

fn read_hops(text: &str) -> Result<Hops, Error> {
    trimmed(text)
        .and_then(parse_hops)
        .map_err(Error::InvalidPlay)
}

impl Board {
    /// Reads a play in standard notation. Without dice, any roll that makes it legal will do.
    ///
    /// It accepts `8/5 6/5`, `24/18*/13`, `13/11(2)`, merged hops such as `24/13`, `bar` or `25`,
    /// and `off` or `0`, in any order and letter case, with or without `*`. A blocked roll is
    /// played as nothing, `pass` or `cannot move`.
    ///
    /// A merged hop that could hit on its way is the route that does not, as GNU Backgammon writes
    /// it. It is ambiguous if both routes hit, or if it has a `*` and that route hits nothing.
    pub fn parse_play(&self, text: &str, dice: Option<Dice>) -> Result<Play, Error> {
        let hops = read_hops(text)?;
        let marks_hit = text.contains('*');
        let meaning = self.resolve(&hops, dice, marks_hit, &oihan_text::trimmed(text))?;
        Ok(meaning.play)
    }

    /// The board after `play`, with the other player on roll. The play may come from another
    /// position, as long as its steps are a legal play here.
    pub fn after(&self, play: &Play) -> Result<Board, Error> {
        let steps = play.steps().iter();
        let hops: Hops = steps
            .map(|step| Hop {
                from: step.from,
                to: step.to,
            })
            .collect();

        let meaning = self.resolve(&hops, Some(play.dice()), false, play)?;
        Ok(meaning.result)
    }

    /// The board after moving checkers exactly as `text` says, whatever the dice and the rules,
    /// with the other player on roll. This is for records of illegal plays. It fails only if the
    /// moves are physically impossible.
    pub fn after_unchecked(&self, text: &str) -> Result<Board, Error> {
        self.after_hops(&read_hops(text)?).map_err(|why| {
            let text = quoted(oihan_text::trimmed(text));
            Error::IllegalPlay(format!("{text}: {why}"))
        })
    }

    /// The board after each checker is put straight on its hop's end, or why it cannot be.
    fn after_hops(&self, hops: &[Hop]) -> Result<Board, String> {
        // From back to front, so that a checker has arrived before it moves on.
        let mut hops = Hops::from_slice(hops);
        hops.sort_unstable_by(|a, b| b.cmp(a));

        let mut board = *self;
        for Hop { from, to } in hops {
            if board.mover.on(from) == 0 {
                return Err(format!("no checker is on {from}"));
            }
            if board.is_blocked(to) {
                return Err(format!("point {to} is blocked"));
            }
            board = Walk::new(&board).step(from, from - to).board;
        }
        Ok(board.flipped())
    }

    /// The board part of the way through a play, after one die is played from `from`; the same
    /// player is on roll. It does not check that the rest of the roll can still be played.
    pub fn after_step(&self, from: u8, die: u8) -> Result<Board, Error> {
        Dice::new(die, die)?;
        if !(1..=BAR).contains(&from) {
            return Err(Error::InvalidPlay(format!(
                "a checker moves from 1 to 25, not {from}"
            )));
        }

        match self.step_fault(from, die) {
            Some(why) => Err(Error::IllegalPlay(why)),
            None => Ok(Walk::new(self).step(from, die).board),
        }
    }

    /// The one legal play that the hops can mean. `written` is how an error shows them.
    fn resolve(
        &self,
        hops: &[Hop],
        dice: Option<Dice>,
        marks_hit: bool,
        written: &dyn Display,
    ) -> Result<Meaning, Error> {
        if self.is_over() {
            return Err(Error::GameOver);
        }

        let meanings = match dice {
            Some(dice) => self.meanings(hops, &[dice]),
            None => {
                // Where several rolls fit, `8/5 6/5` is better read as 31 than as 11.
                let mut rolls = Dice::ALL;
                rolls.sort_by_key(|roll| roll.is_double());
                self.meanings(hops, &rolls)
            }
        };
        if let [only] = meanings[..] {
            return Ok(only);
        }
        if let Some(direct) = self.direct_meaning(hops, &meanings, marks_hit) {
            return Ok(direct);
        }

        let written = quoted(&written.to_string());
        if let [first, second, ..] = &meanings[..] {
            let [first, second] = [first, second].map(|one| describe(&one.play));
            return Err(Error::AmbiguousPlay(format!(
                "{written} could be {first} or {second}"
            )));
        }

        let why = match dice {
            Some(dice) => self.why_illegal_with(hops, dice),
            None => self.why_illegal_with_any_roll(hops),
        };
        Err(Error::IllegalPlay(format!("{written}: {why}")))
    }

    /// The one of `meanings` that hits nowhere but on the written points.
    fn direct_meaning(
        &self,
        hops: &[Hop],
        meanings: &[Meaning],
        marks_hit: bool,
    ) -> Option<Meaning> {
        let result = self.after_hops(hops).ok()?;
        let direct = meanings.iter().find(|meaning| meaning.result == result)?;

        let hits = direct.play.steps().iter().any(|step| step.hit);
        (hits || !marks_hit).then_some(*direct)
    }

    /// The legal plays that the hops could be, one for each board reached.
    fn meanings(&self, hops: &[Hop], rolls: &[Dice]) -> Vec<Meaning> {
        let mut meanings: Vec<Meaning> = Vec::new();
        for &roll in rolls {
            let reached = Routes::of(self, hops, roll).results;
            if reached.is_empty() {
                continue;
            }

            let mut legal = self.plays_with_results(roll);
            if legal.is_empty() {
                legal.push((Play::pass(roll), self.flipped()));
            }
            for (play, result) in legal {
                let is_known = meanings.iter().any(|known| known.result == result);
                if reached.contains(&result) && !is_known {
                    meanings.push(Meaning { play, result });
                }
            }
        }
        meanings
    }

    fn why_illegal_with(&self, hops: &[Hop], dice: Dice) -> String {
        let routes = Routes::of(self, hops, dice);
        if routes.results.is_empty() {
            return match routes.fault {
                Some(fault) => fault.why,
                None => format!("it does not fit the roll {dice}"),
            };
        }

        // Every step is allowed, so the fault is in what was left unplayed.
        let legal = self.legal_plays(dice);
        let is_one_die_only = legal.first().is_some_and(|play| play.steps().len() == 1);
        if is_one_die_only && !hops.is_empty() {
            "the larger die must be played".into()
        } else {
            format!("{dice} can be played further, and so it must be")
        }
    }

    fn why_illegal_with_any_roll(&self, hops: &[Hop]) -> String {
        for &Hop { from, to } in hops {
            let starts_empty = self.mover.on(from) == 0 && hops.iter().all(|hop| hop.to != from);
            if (starts_empty || self.is_blocked(to))
                && let Some(why) = self.step_fault(from, from - to)
            {
                return why;
            }
        }
        "no roll allows it".into()
    }

    fn is_blocked(&self, point: u8) -> bool {
        point != OFF && self.opponent.on(BAR - point) > 1
    }

    /// Says why one die cannot be played from `from`, or `None` if that single step is allowed.
    fn step_fault(&self, from: u8, die: u8) -> Option<String> {
        if Walk::new(self).sources(die) >> from & 1 != 0 {
            return None;
        }

        let to = from.saturating_sub(die);
        let why = if from == BAR && self.mover.bar() == 0 {
            "no checker is on the bar".into()
        } else if self.mover.on(from) == 0 {
            format!("no checker is on point {from}")
        } else if from != BAR && self.mover.bar() > 0 {
            "the checker on the bar must enter first".into()
        } else if to != OFF {
            format!("point {to} is blocked")
        } else if self.mover.rearmost() > HOME_POINTS {
            "every checker must be home before bearing off".into()
        } else {
            format!("a {die} cannot bear off from point {from} while a higher point is occupied")
        };
        Some(why)
    }
}

fn describe(play: &Play) -> String {
    format!("{play} with {}", play.dice())
}
