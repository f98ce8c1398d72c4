//! The first turns are the same in many trials, so what is worked out for them is shared.

use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;
use oihan_backgammon::{Board, Dice};

use crate::Error;

/// Two rolls lead to at most 441 boards, which trials meet again and again. Three lead to 9,261.
const MAX_ROLLS: u32 = 2;

/// The first two rolls of nine alternatives, and about 10 MB of the largest answers.
const MAX_ANSWERS: usize = 4096;

/// A question that comes up in a trial.
#[derive(PartialEq, Eq, Hash)]
pub struct Question {
    pub board: Board,
    /// The key of the context.
    pub context: u64,
    pub turn: u32,
    pub dice: Option<Dice>,
}

/// Answers that depend on their question alone, so that sharing them changes no result.
pub struct Memo<T>(Mutex<HashMap<Question, T>>);

impl<T> Default for Memo<T> {
    fn default() -> Memo<T> {
        Memo(Mutex::default())
    }
}

impl<T: Clone> Memo<T> {
    /// The answer that an earlier trial found, or else the result of `work`.
    pub fn answer(
        &self,
        question: Question,
        work: impl FnOnce() -> Result<T, Error>,
    ) -> Result<T, Error> {
        let rolls = question.turn + u32::from(question.dice.is_some());
        if rolls > MAX_ROLLS {
            return work();
        }
        if let Some(known) = self.answers().get(&question) {
            return Ok(known.clone());
        }

        let answer = work()?;
        let mut answers = self.answers();
        if answers.len() < MAX_ANSWERS {
            answers.insert(question, answer.clone());
        }
        Ok(answer)
    }

    fn answers(&self) -> MutexGuard<'_, HashMap<Question, T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
