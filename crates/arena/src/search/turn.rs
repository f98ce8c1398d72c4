//! A game without dice, in progress.

use std::sync::Arc;
use std::sync::mpsc::Sender;

use oihan_files::quoted;
use oihan_search::{Clock, Limits, final_value, legal_moves, passes_turn};

use super::conditions::verdict_of;
use super::notation::Vocabulary;
use super::{Rules, Thought};
use crate::protocols::ugi::Spoken;
use crate::turns::InProgress;
use crate::{Fault, Verdict};

/// What every game under one referee shares.
#[derive(Clone)]
pub struct Shared<G: Rules> {
    pub game: G,
    /// What `startpos` means.
    pub start: G::Position,
    pub vocabulary: Option<Arc<Vocabulary<G>>>,
}

/// What a player of a [`Referee`](super::Referee)'s game sees on its turn.
#[derive(Clone)]
#[non_exhaustive]
pub struct Turn<G: Rules> {
    /// The position.
    pub position: G::Position,
    /// Its legal moves, of which there is at least one.
    pub moves: Vec<G::Move>,
    /// The key of each position before it, oldest first, as the searchers take them.
    pub earlier: Vec<u64>,
    /// The time control, as limits for this move.
    pub limits: Limits,
    /// Each seat's clock, if the game has them.
    pub clocks: Option<[Clock; 2]>,
    seat: usize,
    transcript: String,
    shared: Arc<Shared<G>>,
    /// Where a searcher's progress goes while it is being served. `None` is sent after the last.
    pub(crate) listener: Option<Sender<Option<Thought<G::Move>>>>,
}

impl<G: Rules> Turn<G> {
    pub(super) fn at_start(shared: Arc<Shared<G>>) -> Self {
        let start = shared.start.clone();
        Turn::new(shared, start, "startpos".into())
    }

    /// A game from another position, which its key stands for if there is no notation.
    pub(super) fn at(shared: Arc<Shared<G>>, position: G::Position) -> Self {
        let game = &shared.game;
        let words = match &shared.vocabulary {
            Some(vocabulary) => format!("fen {}", (vocabulary.write_position)(game, &position)),
            None => format!("key {}", game.key(&position)),
        };
        Turn::new(shared, position, words)
    }

    fn new(shared: Arc<Shared<G>>, position: G::Position, transcript: String) -> Self {
        let game = &shared.game;
        let player = match &shared.vocabulary {
            Some(vocabulary) => (vocabulary.player_to_move)(game, &position),
            None => game.player(&position).unwrap_or(0),
        };

        Turn {
            moves: legal_moves(game, &position),
            position,
            earlier: Vec::new(),
            limits: Limits::new(),
            clocks: None,
            seat: player.min(1),
            transcript,
            shared,
            listener: None,
        }
    }

    pub(super) fn report(&self, thought: impl FnOnce() -> Thought<G::Move>) {
        if let Some(listener) = &self.listener {
            // The server stops listening once it has given up on the search.
            let _ = listener.send(Some(thought()));
        }
    }

    /// A legal move in the game's notation, or else its place among the legal moves.
    fn word_for(&self, index: usize) -> String {
        match &self.shared.vocabulary {
            Some(vocabulary) => {
                (vocabulary.write_move)(&self.shared.game, &self.position, self.moves[index])
            }
            None => format!("#{index}"),
        }
    }

    /// A line of play from here in words, as far as it is legal.
    pub(crate) fn words_for(&self, line: &[G::Move]) -> Vec<String> {
        let mut turn = self.clone();
        line.iter().map_while(|&mv| turn.advance(mv)).collect()
    }

    /// Makes a move if it is legal, and returns it in words.
    fn advance(&mut self, mv: G::Move) -> Option<String> {
        let index = self.moves.iter().position(|&legal| legal == mv)?;
        let word = self.word_for(index);

        let separator = if self.earlier.is_empty() {
            " moves "
        } else {
            " "
        };
        self.transcript.extend([separator, &word]);

        let game = &self.shared.game;
        let next = game.play(&self.position, mv);
        if passes_turn(game, &self.position, &next) {
            self.seat = 1 - self.seat;
        }

        self.earlier.push(game.key(&self.position));
        self.moves = legal_moves(game, &next);
        self.position = next;
        Some(word)
    }

    fn is_drawn_by_repetition(&self) -> bool {
        let game = &self.shared.game;
        let Some(needed) = game.repetitions_to_draw() else {
            return false;
        };

        let key = game.key(&self.position);
        let recent = self.earlier.iter().rev();
        let recent = recent.take(game.reversible_plies(&self.position));
        let before = recent.filter(|&&earlier| earlier == key).count();
        before > 0 && before + 1 >= needed as usize
    }

    fn vocabulary(&self) -> Result<&Vocabulary<G>, Fault> {
        let vocabulary = self.shared.vocabulary.as_deref();
        vocabulary.ok_or_else(|| Fault::new("the game has no notation"))
    }

    fn read_start(&self, words: &[&str]) -> Result<Self, Fault> {
        let shared = Arc::clone(&self.shared);
        match words {
            ["startpos"] => Ok(Turn::at_start(shared)),
            ["fen", fen @ ..] => {
                let position = (self.vocabulary()?.parse_position)(&shared.game, &fen.join(" "));
                Ok(Turn::at(shared, position.map_err(Fault::new)?))
            }
            _ => Err(Fault::new("expected startpos or fen, and then moves")),
        }
    }
}

impl<G: Rules> InProgress for Turn<G> {
    type Move = G::Move;

    fn verdict(&self) -> Option<Verdict> {
        if self.moves.is_empty() {
            let score = final_value(&self.shared.game, &self.position);
            return Some(verdict_of(self.seat, score.unwrap_or(0)));
        }

        let draw = || Verdict::finished(None, "repetition");
        self.is_drawn_by_repetition().then(draw)
    }

    fn seat_to_move(&self) -> usize {
        self.seat
    }

    fn legal_moves(&self) -> Vec<G::Move> {
        self.moves.clone()
    }

    fn limits(&self) -> &Limits {
        &self.limits
    }

    fn allow(&mut self, limits: Limits, clocks: Option<[Clock; 2]>) {
        self.limits = limits;
        self.clocks = clocks;
    }

    fn play(&mut self, mv: G::Move) -> Result<(), Fault> {
        match self.advance(mv) {
            Some(_) => Ok(()),
            None => Err(Fault::new("illegal move")),
        }
    }
}

impl<G: Rules> Spoken for Turn<G> {
    fn transcript(&self) -> String {
        self.transcript.clone()
    }

    fn read_transcript(&self, text: &str) -> Result<Self, Fault> {
        let words: Vec<&str> = text.split_whitespace().collect();
        let mut parts = words.splitn(2, |&word| word == "moves");

        let mut turn = self.read_start(parts.next().unwrap_or_default())?;
        for word in parts.next().unwrap_or_default() {
            turn.play(turn.parse_move(word)?)?;
        }
        Ok(turn)
    }

    fn parse_move(&self, text: &str) -> Result<G::Move, Fault> {
        let mv = (self.vocabulary()?.parse_move)(&self.shared.game, &self.position, text);
        mv.filter(|mv| self.moves.contains(mv))
            .ok_or_else(|| Fault::new(format!("illegal move {}", quoted(text))))
    }

    fn clocks(&self) -> Option<[Clock; 2]> {
        self.clocks
    }
}
