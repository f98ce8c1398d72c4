//! Reading what a person types. Besides the usual notation there is quick entry, one die at a time:
//! a point's letter and then the die. `a` is the 1 point, `x` the 24 and `y` the bar.

use oihan::backgammon::{Action, BAR, Phase, Play, Position, Redouble};

use super::partial::{Partial, QuickStep};
use crate::Result;

/// What an entry means.
pub enum Entry {
    Action(Action),
    /// Some of a play's steps, with more to come.
    Unfinished(Partial),
}

pub fn letter(point: u8) -> char {
    char::from(b'a' + point - 1)
}

pub fn point(key: u8) -> Option<u8> {
    let key = char::from(key.to_ascii_lowercase());
    (1..=BAR).find(|&point| letter(point) == key)
}

/// Some steps as a quick entry.
pub fn quick_entry(steps: &[QuickStep]) -> String {
    let keys = steps
        .iter()
        .map(|step| format!("{}{}", letter(step.from), step.die));
    keys.collect()
}

/// The steps of a quick entry such as `h3` or `h3 f1`, if it is one.
pub fn quick_steps(text: &str) -> Option<Vec<QuickStep>> {
    let keys: Vec<u8> = text
        .bytes()
        .filter(|key| !key.is_ascii_whitespace())
        .collect();
    if keys.is_empty() {
        return None;
    }
    keys.chunks(2).map(quick_step).collect()
}

fn quick_step(keys: &[u8]) -> Option<QuickStep> {
    let &[letter, digit @ b'0'..=b'9'] = keys else {
        return None;
    };
    Some(QuickStep {
        from: point(letter)?,
        die: digit - b'0',
    })
}

/// Reads `text`, which is in lower case. `partial` is the roll being played, if there is one.
pub fn read(text: &str, position: &Position, partial: Option<Partial>) -> Result<Entry> {
    match partial {
        Some(partial) => read_play(text, position, partial),
        None if position.phase() == Phase::Answer => read_answer(text, position).map(Entry::Action),
        None => read_roll_or_double(text).map(Entry::Action),
    }
}

pub fn read_roll_or_double(text: &str) -> Result<Action> {
    match text {
        "" | "r" | "roll" => Ok(Action::Roll),
        "d" | "double" => Ok(Action::Double),
        _ => Err("the dice are not rolled yet: press Enter to roll, or type double".into()),
    }
}

/// Whether a resignation is accepted.
pub fn read_acceptance(text: &str) -> Result<bool> {
    match text {
        "a" | "accept" | "y" | "yes" => Ok(true),
        "r" | "reject" | "decline" | "n" | "no" => Ok(false),
        _ => Err("the resignation needs an answer: accept or reject".into()),
    }
}

fn read_answer(text: &str, position: &Position) -> Result<Action> {
    match text {
        "t" | "take" => Ok(Action::Take),
        "p" | "pass" | "drop" => Ok(Action::Pass),
        "b" | "beaver" if position.may_beaver() => Ok(Action::Beaver),
        _ => Err("the double needs an answer: take or pass".into()),
    }
}

pub fn answers_to(redouble: Redouble) -> &'static str {
    if redouble.may_raccoon {
        "take, raccoon or pass"
    } else {
        "take or pass"
    }
}

pub fn read_redouble_answer(text: &str, redouble: Redouble) -> Result<Action> {
    match text {
        "" | "t" | "take" => Ok(Action::Take),
        "p" | "pass" | "drop" => Ok(Action::Pass),
        "raccoon" if redouble.may_raccoon => Ok(Action::Raccoon),
        _ => Err(format!("the redouble needs an answer: {}", answers_to(redouble)).into()),
    }
}

fn read_play(text: &str, position: &Position, partial: Partial) -> Result<Entry> {
    if let Some(steps) = quick_steps(text) {
        return make_steps(partial, &steps);
    }

    let play = match text {
        "" if partial.is_blocked() => Play::pass(partial.roll),
        "" => return Err("you can move, so you must".into()),
        "d" | "double" => {
            let why = "you cannot double now: a double needs the cube, and comes before the roll";
            return Err(why.into());
        }
        _ if partial.has_begun => {
            return Err("finish the play with a letter and a die, or undo".into());
        }
        _ => position.board().parse_play(text, Some(partial.roll))?,
    };
    Ok(Entry::Action(Action::Play(play)))
}

fn make_steps(mut partial: Partial, steps: &[QuickStep]) -> Result<Entry> {
    for &step in steps {
        partial = partial.after(step)?;
    }

    Ok(match partial.finished() {
        Some(play) => Entry::Action(Action::Play(play)),
        None => Entry::Unfinished(partial),
    })
}
