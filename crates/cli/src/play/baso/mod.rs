//! Playing Baso Xake: the record, the computer's moves and the adviser's warnings.

mod grid;
mod picture;
mod view;

use oihan::baso::{Board, Colour, Engine, EngineOptions, Judgement, Level, Move, Position, Record};
use oihan::{Grade, Limits};

use super::Options;
use super::log::{Log, Tone};
use super::seats::{self, Computer};
use crate::Result;
use crate::input::baso_evaluation;
use crate::output::percent;
use grid::Place;

/// Enough to see a person's tactical mistakes, and too little to keep them waiting.
const ADVICE_NODES: u64 = 100_000;
/// The tags that hold the players' names, by seat.
const NAME_TAGS: [&str; 2] = ["White", "Black"];

pub struct BasoGame {
    record: Record,
    names: [String; 2],
    computer: Option<Computer<Level>>,
    opponent: Engine,
    /// A second engine, so that its deep searches cannot strengthen a weak opponent.
    adviser: Engine,
    seed: u64,
    /// Where the arrows have got to, once one has been pressed.
    cursor: Option<Place>,
}

impl BasoGame {
    pub fn new(options: &Options, mut record: Record) -> Result<BasoGame> {
        let saved_names = options.resume.is_some().then(|| names_in(&record));
        let free_colour = if options.black {
            Colour::White
        } else {
            Colour::Black
        };
        let names = seats::names(options, saved_names, free_colour as usize);
        set_names(&mut record, &names);

        let evaluation = baso_evaluation(options.weights.as_deref())?;
        let engine = || -> Result<Engine> {
            let mut engine = Engine::new(EngineOptions::new(evaluation.clone()))?;
            engine.prepare(record.board.variant())?;
            Ok(engine)
        };

        Ok(BasoGame {
            opponent: engine()?,
            adviser: engine()?,
            record,
            computer: seats::computer(&names, Level::new)?,
            names,
            seed: options.seed(),
            cursor: None,
        })
    }

    fn board(&self) -> &Board {
        &self.record.board
    }

    fn position(&self) -> &Position {
        self.board().position()
    }

    /// The computer's level, if it has this colour.
    fn level_of(&self, colour: Colour) -> Option<Level> {
        let computer = self.computer?;
        (computer.seat == colour as usize).then_some(computer.level)
    }

    fn is_computers_turn(&self) -> bool {
        self.level_of(self.position().turn()).is_some()
    }

    /// A resumed record may also have ended by resignation or agreement.
    fn is_over(&self) -> bool {
        self.record.result() != "*"
    }

    fn make_move(&mut self, mv: Move, log: &mut Log) -> Result {
        let before = self.position().clone();
        self.record.board.push(mv)?;

        let mut message = format!("{}. {} {mv}", before.move_number(), before.turn());
        if let Some((_, captured)) = before.piece_on(mv.to()) {
            message += &format!(", taking a {captured}");
            log.bell = true;
        }
        log.add(Tone::Plain, message);

        if let Some(outcome) = self.board().outcome() {
            log.add(Tone::Result, outcome);
        }
        Ok(())
    }

    /// Makes a person's move, with a warning if it is a blunder.
    fn make_judged_move(&mut self, mv: Move, log: &mut Log) -> Result {
        let judgement =
            Judgement::new(&mut self.adviser, &self.record.board, mv, &advice_limits())?;
        self.make_move(mv, log)?;

        if judgement.grade == Grade::Blunder {
            let warning = format!(
                "Blunder: your chances fell from {} to {}. Better was {}; undo takes it back.",
                percent(judgement.before, 0),
                percent(judgement.after, 0),
                judgement.best
            );
            log.add(Tone::Warning, warning);
        }
        Ok(())
    }

    /// Takes back a person's last move, and any reply to it.
    fn take_back(&mut self) -> Result {
        let played = self.board().moves().len();
        let ply = self.board().positions()[..played]
            .iter()
            .rposition(|position| self.level_of(position.turn()).is_none())
            .ok_or("there is nothing to undo")?;

        for _ in ply..played {
            self.record.board.pop();
        }
        self.record.comments.retain(|&after, _| after <= ply);
        self.record.decided = None;
        Ok(())
    }
}

fn advice_limits() -> Limits {
    Limits::new().nodes(ADVICE_NODES)
}

fn names_in(record: &Record) -> [String; 2] {
    NAME_TAGS.map(|tag| record.tag(tag).unwrap_or(tag).to_owned())
}

/// A tag that is there already keeps its place.
fn set_names(record: &mut Record, names: &[String; 2]) {
    for (tag, name) in NAME_TAGS.into_iter().zip(names) {
        let mut tags = record.tags.iter_mut();
        match tags.find(|(own, _)| own.eq_ignore_ascii_case(tag)) {
            Some((_, value)) => value.clone_from(name),
            None => record.tags.push((tag.into(), name.clone())),
        }
    }
}
