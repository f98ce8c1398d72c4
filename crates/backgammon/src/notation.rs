//! Reading plays: the text becomes hops, and the hops are walked with the dice to find the legal play they mean.

use smallvec::SmallVec;

use oihan_text::quoted;

use crate::error::trimmed;
use crate::movegen::Walk;
use crate::{BAR, Board, Dice, Error, OFF, Play};

/// `(from, to)` pairs, each covering one die or several.
type Hops = SmallVec<[(u8, u8); 4]>;

fn parse_point(word: &str) -> Result<u8, String> {
    match word.trim_end_matches('*') {
        "bar" | "b" => Ok(BAR),
        "off" | "o" => Ok(OFF),
        digits => (digits.parse().ok())
            .filter(|&point| point <= BAR && !digits.starts_with('+'))
            .ok_or_else(|| format!("{} is not a point (1 to 24, bar or off)", quoted(word))),
    }
}

fn parse_hops(text: &str) -> Result<Hops, String> {
    let words: Vec<&str> = text
        .split(|c: char| c.is_whitespace() || c == ',')
        .filter(|w| !w.is_empty())
        .collect();
    let text = words
        .join(" ")
        .to_ascii_lowercase()
        .replace(" (", "(")
        .replace(" /", "/")
        .replace("/ ", "/");
    let mut hops = Hops::new();
    if matches!(text.as_str(), "" | "cannot move" | "can't move" | "pass") {
        return Ok(hops);
    }
    for word in text.split(' ') {
        let (path, repeats) = match word.split_once('(') {
            None => (word, 1),
            Some((path, count)) => match count.trim_end_matches('*').as_bytes() {
                [digit @ b'1'..=b'4', b')'] => (path, digit - b'0'),
                _ => return Err(format!("{} needs a count from (1) to (4)", quoted(word))),
            },
        };
        let points = path
            .split('/')
            .map(parse_point)
            .collect::<Result<Vec<_>, _>>()?;
        if points.len() < 2 {
            return Err(format!(
                "{} needs a start and an end, as in 8/5",
                quoted(word)
            ));
        }
        for pair in points.windows(2) {
            if pair[0] <= pair[1] {
                return Err(format!("{} does not move towards point 1", quoted(word)));
            }
            hops.extend((0..repeats).map(|_| (pair[0], pair[1])));
        }
        if hops.len() > 8 {
            return Err(format!("{} has too many steps", quoted(&text)));
        }
    }
    Ok(hops)
}

/// Every way of walking some hops with some dice.
#[derive(Default)]
struct Routes {
    results: Vec<Board>,
    /// The broken rule met with the fewest dice left, which is most likely the one that the player missed.
    fault: Option<(usize, String)>,
}

impl Routes {
    fn walk(&mut self, board: &Board, hops: &[(u8, u8)], dice: &[u8]) {
        if hops.is_empty() {
            self.results.push(board.flipped());
        }
        for (hop_index, &(from, to)) in hops.iter().enumerate() {
            for (die_index, &die) in dice.iter().enumerate() {
                let reached = from.saturating_sub(die);
                let too_short = reached > to
                    && usize::from(from - to) > dice.iter().map(|&d| usize::from(d)).sum();
                if reached < to || too_short || dice[..die_index].contains(&die) {
                    continue;
                }
                if let Some(fault) = board.step_fault(from, die) {
                    if self
                        .fault
                        .as_ref()
                        .is_none_or(|(left, _)| dice.len() < *left)
                    {
                        self.fault = Some((dice.len(), fault));
                    }
                    continue;
                }
                let (mut hops, mut dice) = (
                    Hops::from_slice(hops),
                    SmallVec::<[u8; 4]>::from_slice(dice),
                );
                hops[hop_index].0 = reached;
                hops.retain(|hop| hop.0 != hop.1);
                dice.remove(die_index);
                self.walk(&Walk::new(board).step(from, die).board, &hops, &dice);
            }
        }
    }

    fn of(board: &Board, hops: &[(u8, u8)], dice: Dice) -> Routes {
        let mut routes = Routes::default();
        let numbers = [dice.high(), dice.low(), dice.high(), dice.low()];
        routes.walk(
            board,
            hops,
            &numbers[..if dice.is_double() { 4 } else { 2 }],
        );
        routes
    }
}

impl Board {
    /// Reads a play in standard notation. Without dice, any roll that makes it legal will do.
    ///
    /// It accepts `8/5 6/5`, `24/18*/13`, `13/11(2)`, merged hops such as `24/13`, `bar` or `25`, and `off` or `0`, in
    /// any order and letter case, with or without `*`. A blocked roll is played as nothing, `pass` or `cannot move`.
    pub fn parse_play(&self, text: &str, dice: Option<Dice>) -> Result<Play, Error> {
        let text = trimmed(text).map_err(Error::InvalidPlay)?;
        let hops = parse_hops(text).map_err(Error::InvalidPlay)?;
        self.resolve(&hops, dice, text).map(|(play, _)| play)
    }

    /// The board after moving checkers exactly as `text` says, whatever the dice and the rules, with the other player on
    /// roll. This is for records of illegal plays. It fails only if the moves are physically impossible.
    pub fn after_unchecked(&self, text: &str) -> Result<Board, Error> {
        let text = trimmed(text).map_err(Error::InvalidPlay)?;
        let (mut hops, mut board) = (parse_hops(text).map_err(Error::InvalidPlay)?, *self);
        hops.sort_unstable_by(|a, b| b.cmp(a));
        for (from, to) in hops {
            if board.mover.on(from) == 0 || (to != OFF && board.opponent.on(BAR - to) > 1) {
                let fault = if board.mover.on(from) == 0 {
                    format!("no checker is on {from}")
                } else {
                    format!("point {to} is blocked")
                };
                return Err(Error::IllegalPlay(format!("{}: {fault}", quoted(text))));
            }
            board = Walk::new(&board).step(from, from - to).board;
        }
        Ok(board.flipped())
    }

    /// The board part of the way through a play, after one die is played from `from`; the same player is on roll. It
    /// does not check that the rest of the roll can still be played.
    pub fn after_step(&self, from: u8, die: u8) -> Result<Board, Error> {
        Dice::new(die, die)?;
        if !(1..=BAR).contains(&from) {
            return Err(Error::InvalidPlay(format!(
                "a checker moves from 1 to 25, not {from}"
            )));
        }
        self.step_fault(from, die).map_or_else(
            || Ok(Walk::new(self).step(from, die).board),
            |fault| Err(Error::IllegalPlay(fault)),
        )
    }

    pub(crate) fn resolve(
        &self,
        hops: &[(u8, u8)],
        dice: Option<Dice>,
        text: &str,
    ) -> Result<(Play, Board), Error> {
        if self.is_over() {
            return Err(Error::GameOver);
        }
        let mut meant: Vec<(Play, Board)> = Vec::new();
        // Where several rolls fit, `8/5 6/5` is better read as 31 than as 11.
        let mut any_roll = Dice::ALL;
        any_roll.sort_by_key(|roll| roll.is_double());
        for &roll in dice.as_ref().map_or(&any_roll[..], std::slice::from_ref) {
            let routes = Routes::of(self, hops, roll);
            if routes.results.is_empty() {
                continue;
            }
            let mut legal = self.plays_with_results(roll);
            if legal.is_empty() {
                legal.push((Play::pass(roll), self.flipped()));
            }
            for (play, result) in legal {
                if routes.results.contains(&result)
                    && meant.iter().all(|(_, known)| *known != result)
                {
                    meant.push((play, result));
                }
            }
        }
        match meant.as_slice() {
            [only] => Ok(*only),
            [] => Err(Error::IllegalPlay(format!(
                "{}: {}",
                quoted(text),
                self.why_illegal(hops, dice)
            ))),
            [(first, _), (second, _), ..] => Err(Error::AmbiguousPlay(format!(
                "{} could be {first} with {} or {second} with {}",
                quoted(text),
                first.dice(),
                second.dice()
            ))),
        }
    }

    fn why_illegal(&self, hops: &[(u8, u8)], dice: Option<Dice>) -> String {
        let Some(dice) = dice else {
            let fault = hops.iter().find_map(|&(from, to)| {
                let starts_empty = self.mover.on(from) == 0 && hops.iter().all(|hop| hop.1 != from);
                let blocked = to != OFF && self.opponent.on(BAR - to) > 1;
                (starts_empty || blocked)
                    .then(|| self.step_fault(from, from - to))
                    .flatten()
            });
            return fault.unwrap_or_else(|| "no roll allows it".into());
        };
        let routes = Routes::of(self, hops, dice);
        let steps_required = self
            .legal_plays(dice)
            .first()
            .map_or(0, |play| play.steps().len());
        match (routes.results.is_empty(), routes.fault) {
            (false, _) if steps_required == 1 && !hops.is_empty() => {
                "the larger die must be played".into()
            }
            (false, _) => format!("{dice} can be played further, and so it must be"),
            (true, Some((_, fault))) => fault,
            (true, None) => format!("it does not fit the roll {dice}"),
        }
    }
}
