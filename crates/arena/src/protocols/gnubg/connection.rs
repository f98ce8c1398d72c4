//! Answering one client.

use std::io::{self, BufRead, BufReader, Write};
use std::net::TcpStream;

use oihan_backgammon::{Cube, Position, Redouble, Win};
use oihan_backgammon_engine::{Engine, Error, Settings};
use oihan_search::Stop;

use super::ServerOptions;
use super::fibs::{Question, Rules};
use super::request::{Query, Request, RequestError, Setting};
use crate::backgammon::{Action, in_words};
use crate::protocols::lines::{Line, read_line};

const MAX_LINE_BYTES: usize = 4096;

/// One line, as GNU Backgammon's is, since a client would read one.
const HELP: &str = "\tSend a board line, evaluation fibsboard BOARD, set, version or quit";

/// The interface and the board format are those of GNU Backgammon 1.07.
const VERSION: &str = concat!(
    "Interface: 2\nRFBF: 0\nEngine: oihan\nSoftware: ",
    env!("CARGO_PKG_VERSION")
);

pub struct Connection {
    engine: Engine,
    settings: Settings,
    stop: Stop,
    rules: Rules,
    raccoons: bool,
    /// A board line does not say who redoubled whom, so this has to.
    last_answer: Action,
}

impl Connection {
    pub fn new(options: &ServerOptions, stop: &Stop) -> Result<Connection, Error> {
        Ok(Connection {
            engine: Engine::new(options.engine.clone())?,
            settings: options.settings.clone().stop(stop),
            stop: stop.clone(),
            rules: Rules {
                jacoby: options.jacoby,
                beavers: options.beavers || options.raccoons,
                crawford: true,
            },
            raccoons: options.raccoons,
            last_answer: Action::Roll,
        })
    }

    pub fn serve(&mut self, mut stream: &TcpStream) -> io::Result<()> {
        // On some systems a connection inherits the listener's refusal to block.
        stream.set_nonblocking(false)?;
        stream.set_nodelay(true)?;

        let mut reader = BufReader::new(stream);
        let mut reply = |text: &str| stream.write_all(format!("{text}\n").as_bytes());
        loop {
            match read_line(&mut reader, MAX_LINE_BYTES)? {
                Line::Text(line) => match self.answer(&line) {
                    Ok(Some(answer)) => reply(&answer)?,
                    Ok(None) => return Ok(()),
                    Err(why) => reply(&format!("Error: {why}"))?,
                },
                Line::TooLong => {
                    reply(&format!(
                        "Error: the line is longer than {MAX_LINE_BYTES} bytes"
                    ))?;
                    reader.skip_until(b'\n')?;
                }
                Line::End => return Ok(()),
            }
        }
    }

    /// The answer, or `None` to hang up.
    fn answer(&mut self, line: &str) -> Result<Option<String>, RequestError> {
        Ok(Some(match Request::parse(line, self.rules)? {
            Request::Action(query) => self.act(&query)?,
            Request::Evaluation(query) => self.evaluate(&query)?,
            Request::Set(setting) => self.set(&setting),
            Request::Help => HELP.into(),
            Request::Version => VERSION.into(),
            Request::Quit => return Ok(None),
        }))
    }

    fn set(&mut self, setting: &Setting) -> String {
        let word = |is_on: bool| if is_on { "on" } else { "off" };

        match *setting {
            Setting::Jacoby(is_on) => {
                self.rules.jacoby = is_on;
                format!("jacobyrule {}", word(is_on))
            }
            Setting::Crawford(is_on) => {
                self.rules.crawford = is_on;
                format!("crawfordrule {}", word(is_on))
            }
            Setting::Beavers(redoubles) => {
                self.rules.beavers = redoubles >= 1;
                self.raccoons = redoubles >= 2;
                format!("beavers {}", word(self.rules.beavers))
            }
            // Clients send these two as a greeting. They change no answer.
            Setting::NewInterface(is_on) => format!("New interface {}", word(is_on).to_uppercase()),
            Setting::Debug(is_on) => format!("Debug output {}", word(is_on).to_uppercase()),
        }
    }

    /// As in GNU Backgammon, an evaluation is at 0-ply and cubeless unless its line says otherwise,
    /// and its last figure in a match is the chance of winning that.
    fn evaluate(&mut self, query: &Query) -> Result<String, Error> {
        let settings = Settings::plies(query.plies.unwrap_or(0))
            .cubeful(query.cubeful.unwrap_or(false))
            .stop(&self.stop);

        let (Question::Decide(position) | Question::Redoubled(position)) = &query.question;
        let evaluation = self.engine.evaluate(position, &settings)?;

        let chances = evaluation.probabilities.to_array().map(f64::from);
        let worth = evaluation.match_winning_chance.unwrap_or(evaluation.equity);
        let figures = chances.into_iter().chain([worth]);

        let words: Vec<String> = figures.map(|figure| format!("{figure:.6}")).collect();
        Ok(words.join(" "))
    }

    fn act(&mut self, query: &Query) -> Result<String, Error> {
        let mut settings = match query.plies {
            Some(plies) => Settings::plies(plies).stop(&self.stop),
            None => self.settings.clone(),
        };
        settings.cubeful = query.cubeful.unwrap_or(self.settings.cubeful);

        self.last_answer = match (&query.question, query.resignation) {
            (Question::Redoubled(position), _) => {
                let redouble = self.redouble(position);
                self.engine.answer_redouble(position, redouble, &settings)?
            }
            (Question::Decide(position), Some(size)) if position.offer().is_none() => {
                return self.answer_resignation(position, size, &settings);
            }
            (Question::Decide(position), _) => self.engine.decide(position, &settings)?,
        };
        Ok(in_words(&self.last_answer))
    }

    fn answer_resignation(
        &mut self,
        position: &Position,
        size: Win,
        settings: &Settings,
    ) -> Result<String, Error> {
        let resigner = position.turn();
        let is_enough = self
            .engine
            .accepts_resignation(position, resigner, size, settings)?;
        Ok(if is_enough { "accept" } else { "reject" }.into())
    }

    /// Whoever is asked, the cube stays where it is, and taking doubles the stake.
    fn redouble(&self, position: &Position) -> Redouble {
        let answerer = match self.last_answer {
            Action::Beaver => position.turn().other(),
            _ => position.turn(),
        };

        // We redouble only once, so that the referee's limit on redoubles is never in doubt.
        let has_room = position.stakes().cube().value() <= Cube::MAX / 4;
        let may_raccoon = self.raccoons && has_room && !self.last_answer.is_redouble();
        Redouble {
            answerer,
            may_raccoon,
        }
    }
}
