//! Quick entry, one die at a time: a point's letter and then the die. `a` is the 1 point, `x` the 24 and `y` the bar.

use oihan::backgammon::{BAR, Board, Dice, Play};

use crate::Result;

pub fn letter(point: u8) -> char {
    char::from(b'a' + point - 1)
}

pub fn point(letter: u8) -> Option<u8> {
    (1..=BAR).find(|&point| self::letter(point) == char::from(letter.to_ascii_lowercase()))
}

/// The points and dice of an entry such as `h3` or `h3 f1`, if it is one.
pub fn parse(text: &str) -> Option<Vec<(u8, u8)>> {
    let keys: Vec<u8> = text
        .bytes()
        .filter(|key| !key.is_ascii_whitespace())
        .collect();
    let step = |pair: &[u8]| {
        Some((
            point(pair[0])?,
            pair.get(1).filter(|die| die.is_ascii_digit())? - b'0',
        ))
    };
    keys.chunks(2)
        .map(step)
        .collect::<Option<Vec<_>>>()
        .filter(|steps| !steps.is_empty())
}

/// A roll part of the way through being played.
#[derive(Clone)]
pub struct Partial {
    pub board: Board,
    /// The dice left, the higher first.
    pub dice: Vec<u8>,
    pub has_begun: bool,
    legal: Vec<(Play, Board)>,
}

impl Partial {
    pub fn new(board: &Board, dice: Dice) -> Partial {
        let numbers = if dice.is_double() {
            vec![dice.high(); 4]
        } else {
            vec![dice.high(), dice.low()]
        };
        Partial {
            board: *board,
            dice: numbers,
            has_begun: false,
            legal: board.plays_with_results(dice),
        }
    }

    pub fn is_blocked(&self) -> bool {
        self.legal.is_empty()
    }

    /// The play, once the steps so far make one.
    pub fn finished(&self) -> Option<Play> {
        self.legal
            .iter()
            .find(|(_, result)| *result == self.board.flipped())
            .map(|legal| legal.0)
    }

    fn can_finish(&self, board: &Board, dice: &[u8]) -> bool {
        let then = |index: usize| {
            let rest = [&dice[..index], &dice[index + 1..]].concat();
            (1..=BAR).any(|from| {
                board
                    .after_step(from, dice[index])
                    .is_ok_and(|next| self.can_finish(&next, &rest))
            })
        };
        self.legal
            .iter()
            .any(|(_, result)| *result == board.flipped())
            || (0..dice.len().min(2)).any(then)
    }

    pub fn after(&self, from: u8, die: u8) -> Result<Partial> {
        let index = self
            .dice
            .iter()
            .position(|&left| left == die)
            .ok_or(format!("you have no {die} to play"))?;
        let mut next = Partial {
            board: self.board.after_step(from, die)?,
            has_begun: true,
            ..self.clone()
        };
        next.dice.remove(index);
        if !next.can_finish(&next.board, &next.dice) {
            return Err(
                "illegal play: you must play both dice if you can, and otherwise the larger".into(),
            );
        }
        Ok(next)
    }

    /// The dice that can be played from a point, the higher first.
    pub fn dice_from(&self, from: u8) -> Vec<u8> {
        self.dice
            .iter()
            .copied()
            .filter(|&die| self.after(from, die).is_ok())
            .collect()
    }
}
