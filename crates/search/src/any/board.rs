//! A game in progress.

use std::cmp::Ordering;

use super::{AnyGame, State};
use crate::Error;
use crate::hashing::tagged;

/// How a game ended.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Ending {
    /// The final score of the player who starts a game.
    pub points: i32,
    /// Such as `won by 6`, `repetition`, or the game's own words.
    pub reason: String,
}

impl Ending {
    /// The player who won, or `None` for a draw.
    pub fn winner(&self) -> Option<usize> {
        match self.points.cmp(&0) {
            Ordering::Greater => Some(0),
            Ordering::Equal => None,
            Ordering::Less => Some(1),
        }
    }
}

/// A game in progress: a starting state, and the rolls and moves since.
#[derive(Clone, Debug)]
pub struct Board {
    game: AnyGame,
    /// The start, and then the state after each action.
    states: Vec<State>,
    actions: Vec<usize>,
    earlier: Vec<u64>,
    is_set_up: bool,
}

/// Boards are equal if their games' names, their starts and their actions are.
impl PartialEq for Board {
    fn eq(&self, other: &Board) -> bool {
        self.game.name() == other.game.name()
            && self.actions == other.actions
            && self.states[0].to_string() == other.states[0].to_string()
    }
}

impl AnyGame {
    /// A game from the usual start.
    pub fn board(&self) -> Board {
        Board {
            is_set_up: false,
            ..self.board_at(self.start().clone())
        }
    }

    /// A game from `start`, which must be one of this game's states.
    pub fn board_at(&self, start: State) -> Board {
        Board {
            game: self.clone(),
            states: vec![start],
            actions: Vec::new(),
            earlier: Vec::new(),
            is_set_up: true,
        }
    }

    /// The game that a [`Board::transcript`] tells of.
    pub fn parse_transcript(&self, text: &str) -> Result<Board, Error> {
        let words: Vec<&str> = text.split_whitespace().collect();
        let mut parts = words.splitn(2, |&word| word == "moves");

        let mut board = match parts.next().unwrap_or_default() {
            ["startpos"] => self.board(),
            ["fen", fen @ ..] => self.board_at(self.parse_position(&fen.join(" "))?),
            _ => {
                let why = "expected startpos or fen, and then moves";
                return Err(Error::InvalidText(why.into()));
            }
        };
        for word in parts.next().unwrap_or_default() {
            board.push_word(word)?;
        }
        Ok(board)
    }
}

impl Board {
    /// Tells a board that has no actions yet the keys of the positions before its start, oldest
    /// first.
    #[must_use]
    pub fn with_earlier(mut self, keys: impl IntoIterator<Item = u64>) -> Board {
        self.earlier.splice(..0, keys);
        self
    }

    /// The game that is played.
    pub fn game(&self) -> &AnyGame {
        &self.game
    }

    /// The current state.
    pub fn state(&self) -> &State {
        &self.states[self.actions.len()]
    }

    /// The start, and then the state after each action.
    pub fn states(&self) -> &[State] {
        &self.states
    }

    /// The rolls and moves that have been made, each as an action of the state before it.
    pub fn actions(&self) -> &[usize] {
        &self.actions
    }

    /// The same in words.
    pub fn words(&self) -> impl Iterator<Item = String> {
        let made = self.states.iter().zip(&self.actions);
        made.map(|(state, &action)| state.write(action))
    }

    /// The number of the move in progress, from 1. It rises when player 0 follows player 1.
    pub fn move_number(&self) -> u64 {
        let opens_move = |pair: &&[State]| pair[0].player() > pair[1].player();
        1 + self.states.windows(2).filter(opens_move).count() as u64
    }

    /// Whether it began from a given state, and not from the game's usual start.
    pub fn is_set_up(&self) -> bool {
        self.is_set_up
    }

    /// The key of each position before the current one, oldest first, as the searchers take them.
    pub fn earlier(&self) -> &[u64] {
        &self.earlier
    }

    /// Makes a roll or a move. It plays on after a draw by repetition, which a referee with other
    /// rules may not have called.
    pub fn push(&mut self, action: usize) -> Result<(), Error> {
        let state = self.state().clone();
        match state.actions() {
            0 => return state.check().and(Err(Error::GameOver)),
            count if action >= count => return Err(Error::InvalidText("illegal move".into())),
            _ => {}
        }

        let next = state.after(action);
        next.check()?;
        if !state.is_before_roll() {
            self.earlier.push(state.key());
        }
        self.states.push(next);
        self.actions.push(action);
        Ok(())
    }

    /// [`Board::push`] for the action that `word` names.
    pub fn push_word(&mut self, word: &str) -> Result<(), Error> {
        self.push(self.state().parse(word)?)
    }

    /// Throws the dice if that is due, and says whether it was. With one `seed` for a whole game,
    /// taking a move back does not change the rolls.
    pub fn roll(&mut self, seed: u64) -> Result<bool, Error> {
        let seed = tagged(seed, self.actions.len() as u64);
        match self.state().draw_roll(seed) {
            Some(roll) => self.push(roll).map(|()| true),
            None => Ok(false),
        }
    }

    /// Takes back the last action, if there is one.
    pub fn pop(&mut self) -> Option<usize> {
        let action = self.actions.pop()?;
        self.states.pop();
        if !self.state().is_before_roll() {
            self.earlier.pop();
        }
        Some(action)
    }

    /// The result, or `None` while play goes on.
    pub fn ending(&self) -> Option<Ending> {
        let state = self.state();
        let Some(score) = state.final_score() else {
            return self.is_drawn_by_repetition().then(|| Ending {
                points: 0,
                reason: "repetition".into(),
            });
        };

        let reason = state.node().ending_reason();
        Some(Ending {
            points: if state.player() == 0 { score } else { -score },
            reason: reason.unwrap_or_else(|| match score.abs() {
                0 => "drawn".into(),
                1 => "won".into(),
                margin => format!("won by {margin}"),
            }),
        })
    }

    /// `startpos` or `fen …`, and then `moves …`, as the engine protocols have it. Without a
    /// notation, a position is `key …`.
    pub fn transcript(&self) -> String {
        let start = &self.states[0];
        let mut text = match (self.is_set_up, self.game.has_notation()) {
            (false, _) => "startpos".into(),
            (true, true) => format!("fen {start}"),
            (true, false) => format!("key {start}"),
        };

        if !self.actions.is_empty() {
            text += " moves";
        }
        for word in self.words() {
            text.extend([" ", &word]);
        }
        text
    }

    fn is_drawn_by_repetition(&self) -> bool {
        let node = self.state().node();
        let Some(needed) = node.traits().repetitions_to_draw else {
            return false;
        };

        let key = node.key();
        let recent = self.earlier.iter().rev().take(node.reversible_plies());
        let before = recent.filter(|&&earlier| earlier == key).count();
        before > 0 && before + 1 >= needed as usize
    }
}
