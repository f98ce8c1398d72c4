//! The screen on which a position is set up and analysed.

pub mod any;
pub mod backgammon;
mod set_up;

use maud::{Markup, html};
use oihan::backgammon::{Engine, Player};
use oihan_review::html::note;
use serde::{Deserialize, Serialize};

use super::app::Handover;
use super::job::{Job, Running};
use super::subject::{AnyBoard, Networks, Subject, games};
use super::view::{self, View, button, encoded, key_button, menu, text_form};
use crate::Result;
use crate::input::{classic, parse_positions};
use crate::play::GameName;
use backgammon::{Effort, Seats};
use set_up::{Edit, Tool};

/// The changes that can be taken back.
const MOST_UNDONE: usize = 500;

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Command {
    /// Goes to the start of a game.
    Start {
        game: String,
    },
    Paste {
        text: String,
    },
    /// Makes a move or a roll.
    Enter {
        text: String,
    },
    Undo,
    Pick {
        tool: Tool,
    },
    Edit {
        edit: Edit,
    },
    /// Backgammon's longer looks.
    Deepen {
        effort: Effort,
    },
    /// The other games'.
    Think,
    Play,
}

pub struct Analysis {
    subject: Subject,
    earlier: Vec<Subject>,
    /// The player whose side is nearest. It stays so while moves are made.
    nearest: usize,
    tool: Tool,
    found: Markup,
    job: Option<Job<Markup>>,
    engine: Engine,
}

impl Analysis {
    pub fn new(subject: Subject) -> Result<Analysis> {
        let mut analysis = Analysis {
            subject,
            earlier: Vec::new(),
            nearest: 0,
            tool: Tool::Move,
            found: Markup::default(),
            job: None,
            engine: Engine::default(),
        };
        analysis.glance()?;
        Ok(analysis)
    }

    pub fn turn_to(&mut self, subject: Subject) -> Result {
        self.nearest = match &subject {
            Subject::Backgammon(position) => position.to_act().index(),
            Subject::Any(game) => game.board.state().player(),
        };
        self.change_to(subject)
    }

    fn change_to(&mut self, subject: Subject) -> Result {
        if self.earlier.len() == MOST_UNDONE {
            self.earlier.remove(0);
        }
        self.earlier
            .push(std::mem::replace(&mut self.subject, subject));
        self.glance()
    }

    /// Analyses the subject for as long as nobody notices.
    fn glance(&mut self) -> Result {
        self.job = None;
        self.found = Markup::default();

        let seats = self.seats();
        self.found = match &self.subject {
            Subject::Backgammon(position) => {
                backgammon::glance(&mut self.engine, position, &seats)?
            }
            Subject::Any(game) => any::glance(&game.board, self.nearest)?,
        };
        Ok(())
    }

    fn seats(&self) -> Seats {
        Seats {
            names: set_up::NAMES.map(String::from),
            bottom: Player::BOTH[self.nearest],
        }
    }

    pub fn obey(&mut self, command: Command, networks: &Networks) -> Result<Option<Handover>> {
        match (command, self.subject.clone()) {
            (Command::Start { game }, _) => {
                self.turn_to(networks.start_of(&GameName::parse(&game)?, &Default::default())?)?;
            }
            (Command::Paste { text }, _) => self.turn_to(self.read(&text, networks)?)?,
            (Command::Undo, _) => {
                self.subject = self.earlier.pop().ok_or("there is nothing to undo")?;
                self.glance()?;
            }
            (Command::Pick { tool }, _) => self.tool = tool,
            (Command::Play, subject) => return Ok(Some(Handover::Play(subject))),

            (Command::Enter { text }, Subject::Backgammon(position)) => {
                self.change_to(Subject::Backgammon(position.after_notation(&text)?))?;
            }
            (Command::Edit { edit }, Subject::Backgammon(position)) => {
                self.change_to(Subject::Backgammon(edit.apply(&position)?))?;
            }
            (Command::Deepen { effort }, Subject::Backgammon(position)) => {
                self.job = Some(backgammon::deepen(position, effort, self.seats()));
            }

            (Command::Enter { text }, Subject::Any(mut game)) => {
                game.board.push_word(&text)?;
                self.change_to(Subject::Any(game))?;
            }
            (Command::Think, Subject::Any(game)) => {
                self.job = Some(any::think(game.board, self.nearest))
            }
            _ => return Err("that is for another game".into()),
        }
        Ok(None)
    }

    /// Pasted text is of whichever game it looks like, or else of the one on the board. It never
    /// names a file.
    fn read(&self, text: &str, networks: &Networks) -> Result<Subject> {
        let of_any_game = parse_positions(None, text.as_bytes());
        let Subject::Any(game) = &self.subject else {
            return networks.subject_of(of_any_game?);
        };

        let of_this_game = match game.variant() {
            Some(variant) => parse_positions(Some(variant), text.as_bytes())
                .and_then(|positions| networks.subject_of(positions)),
            None => classic::parse_board(game.board.game(), text).map(|board| {
                Subject::Any(AnyBoard {
                    board,
                    draw_rules: None,
                })
            }),
        };
        match (of_this_game, of_any_game) {
            (Err(_), Ok(positions)) => networks.subject_of(positions),
            (of_this_game, _) => of_this_game,
        }
    }

    pub fn job(&self) -> Option<&dyn Running> {
        Some(self.job.as_ref()?)
    }

    pub fn collect(&mut self) -> Result {
        if let Some(found) = Job::collect(&mut self.job)? {
            self.found = found;
        }
        Ok(())
    }

    pub fn view(&self) -> View {
        let mut view = View::default();
        let enter = |text| Command::Enter { text };

        let (moves, efforts, form, id) = match &self.subject {
            Subject::Backgammon(position) => {
                let seats = self.seats();
                let picture = seats.picture(position, &[]);
                view.set_board(picture.alone(), picture.spots());
                view.routes = self.tool.routes(position, &picture);

                let id = format!("{}\n{}", position.xgid(), position.gnubg_id());
                (
                    self.tool.buttons(),
                    backgammon::buttons(),
                    set_up::form(position),
                    id,
                )
            }
            Subject::Any(game) => {
                let board = &game.board;
                view.set_state(board, self.nearest);
                let moves = match board.ending() {
                    Some(_) => Markup::default(),
                    None => view.offer_actions(board.state(), |word| enter(word).into()),
                };

                let rules = game.rules().map(view::rules).unwrap_or_default();
                (
                    moves,
                    button("Think longer", Command::Think),
                    rules,
                    board.state().to_string(),
                )
            }
        };

        view.regions.actions = html! {
            div.buttons { (moves) }
            div.buttons {
                (efforts)
                (key_button("Undo", 'u', Command::Undo))
                (button("Play from here", Command::Play))
            }
        }
        .0;
        view.regions.results = html! {
            div data-choose=(encoded(enter(String::new()))) { (self.found) }
            (note(&id))
        }
        .0;

        let current = self.subject.name().word();
        let start = |(game, title): (String, String)| {
            (title, game == current, Command::Start { game }.into())
        };
        view.regions.forms = html! {
            (text_form("Paste a position", "Open", "", Command::Paste { text: String::new() }))
            p { (menu("Game", games().into_iter().map(start))) }
            (form)
        }
        .0;
        view
    }
}
