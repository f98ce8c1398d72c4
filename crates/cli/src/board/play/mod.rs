//! The screen on which a game is played. The games are the terminal's, and every click becomes what
//! a person would have typed there.

mod backgammon;
mod terms;

use maud::{Markup, html};
use oihan::Record;
use oihan::backgammon::Engine;
use oihan::backgammon::record::Game as MatchGame;
use oihan::baso::DrawRules;
use oihan_review::html::note;
use serde::{Deserialize, Serialize};

use super::analysis;
use super::app::Handover;
use super::subject::{AnyBoard, Networks, Subject};
use super::view::{self, Sound, View, button, encoded, key_button, text_form};
use crate::Result;
use crate::play::GameName;
use crate::play::any::{NotatedGame, TextView};
use crate::play::backgammon::{BackgammonGame, Pause, Question, new_record};
use crate::play::baso::BasoView;
use crate::play::game::Game;
use crate::play::log::{Log, Tone};
use crate::play::saver::Saver;
use terms::Terms;

/// The latest messages that are shown.
const SHOWN_MESSAGES: usize = 8;

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Command {
    /// Changes the terms of the next game.
    Agree {
        terms: Terms,
    },
    NewGame,
    Enter {
        text: String,
    },
    /// Lets the dice or the computer go.
    Advance,
    Hint,
    Undo,
    Analyse,
    Review,
}

fn enter(text: impl Into<String>) -> Command {
    Command::Enter { text: text.into() }
}

enum Playing {
    Backgammon(Box<BackgammonGame>),
    Any(Box<NotatedGame>, Option<DrawRules>),
}

pub struct Play {
    playing: Playing,
    terms: Terms,
    log: Log,
    /// Made at the person's first decision, so that looking at a game leaves no file.
    saver: Option<Saver>,
    hint: Markup,
    sound: Option<Sound>,
    adviser: Engine,
}

impl Playing {
    /// A new game under these terms. Only backgammon's stakes are not in `start`.
    fn new(terms: &Terms, start: Subject) -> Result<Playing> {
        match start {
            Subject::Backgammon(_) => {
                Playing::backgammon(terms, MatchGame::new(terms.stakes()?), 0)
            }
            Subject::Any(start) => Playing::any(terms, start, terms.is_second.into()),
        }
    }

    fn backgammon(terms: &Terms, game: MatchGame, seat: usize) -> Result<Playing> {
        let seating = terms.seating(&GameName::Backgammon, seat);
        Ok(Playing::Backgammon(Box::new(BackgammonGame::new(
            &seating,
            new_record(game)?,
        )?)))
    }

    fn any(terms: &Terms, start: AnyBoard, seat: usize) -> Result<Playing> {
        let seating = terms.seating(&start.name(), seat);
        let record = start.board.into();
        let game = match start.draw_rules {
            Some(rules) => NotatedGame::new(&seating, record, Box::new(BasoView::new(rules))),
            None => NotatedGame::new(&seating, record, Box::new(TextView)),
        };
        Ok(Playing::Any(Box::new(game?), start.draw_rules))
    }

    fn game(&mut self) -> &mut dyn Game {
        match self {
            Playing::Backgammon(game) => &mut **game,
            Playing::Any(game, _) => &mut **game,
        }
    }

    fn record(&self) -> Record {
        match self {
            Playing::Backgammon(game) => game.record(),
            Playing::Any(game, _) => game.record(),
        }
    }

    fn subject(&self) -> Subject {
        match self {
            Playing::Backgammon(game) => Subject::Backgammon(game.position()),
            Playing::Any(game, draw_rules) => Subject::Any(AnyBoard {
                board: game.session().board().clone(),
                draw_rules: *draw_rules,
            }),
        }
    }

    fn is_waiting(&self) -> bool {
        match self {
            Playing::Backgammon(game) => matches!(game.question(), Question::Nothing),
            Playing::Any(game, _) => game.is_waiting(),
        }
    }
}

impl Play {
    pub fn new(start: Subject) -> Result<Play> {
        let terms = Terms::new(&start.name());
        Ok(Play {
            playing: Playing::new(&terms, start)?,
            terms,
            log: Log::default(),
            saver: None,
            hint: Markup::default(),
            sound: None,
            adviser: Engine::default(),
        })
    }

    /// Starts a game in which the first decision is the person's.
    pub fn go_on_from(&mut self, subject: Subject) -> Result {
        let name = subject.name();
        let playing = match subject {
            Subject::Backgammon(position) => {
                let seat = position.to_act().index();
                Playing::backgammon(&self.terms, MatchGame::from_position(position), seat)
            }
            Subject::Any(start) => {
                let seat = start.board.state().player();
                Playing::any(&self.terms, start, seat)
            }
        };
        self.begin(playing?);
        self.terms.game = name.word();
        Ok(())
    }

    fn begin(&mut self, playing: Playing) {
        self.log = Log::default();
        if let Some(saver) = self.saver.take() {
            let path = saver.path().display();
            self.log
                .add(Tone::Plain, format!("The last game is in {path}."));
        }
        self.playing = playing;
        self.hint = Markup::default();
    }

    pub fn obey(&mut self, command: Command, networks: &Networks) -> Result<Option<Handover>> {
        match command {
            Command::Agree { terms } => self.terms = terms,
            Command::NewGame => {
                let start = self.start_of_next_game(networks)?;
                self.begin(Playing::new(&self.terms, start)?);
            }
            Command::Enter { .. } | Command::Hint if self.playing.is_waiting() => {
                return Err("it is not your turn".into());
            }
            Command::Enter { text } => {
                self.playing.game().enter(text.trim(), &mut self.log)?;
                self.note_change();
                if self.saver.is_none() {
                    self.saver = Some(Saver::anywhere(self.playing.subject().name())?);
                }
                self.save()?;
            }
            Command::Advance => {
                if self.playing.game().advance(&mut self.log)? {
                    self.note_change();
                    self.save()?;
                }
            }
            Command::Undo => {
                self.playing.game().undo()?;
                self.log.add(Tone::Plain, "Taken back.");
                self.note_change();
                self.save()?;
            }
            Command::Hint => self.hint = self.hint()?,
            Command::Analyse => return Ok(Some(Handover::Analyse(self.playing.subject()))),
            Command::Review => return Ok(Some(Handover::Review(self.playing.record()))),
        }
        Ok(None)
    }

    /// The same game again keeps its variant or its options.
    fn start_of_next_game(&self, networks: &Networks) -> Result<Subject> {
        let mut game = GameName::parse(&self.terms.game)?;
        let mut variant = Default::default();
        if let Subject::Any(current) = self.playing.subject()
            && current.name().word() == self.terms.game
        {
            game = current.name();
            variant = current.variant().cloned().unwrap_or_default();
        }
        networks.start_of(&game, &variant)
    }

    fn note_change(&mut self) {
        self.hint = Markup::default();
        self.sound = Some(match std::mem::take(&mut self.log.bell) {
            true => Sound::Capture,
            false => Sound::Move,
        });
    }

    fn save(&mut self) -> Result {
        if let Some(saver) = &mut self.saver
            && let Some(why) = saver.save(&self.playing.record())?
        {
            self.log.add(Tone::Warning, why);
        }
        Ok(())
    }

    fn hint(&mut self) -> Result<Markup> {
        match &mut self.playing {
            Playing::Backgammon(game) => match game.question() {
                Question::Redouble(_) | Question::Pause(Pause::AfterBlunder) => {
                    Ok(html! { p { (game.hint()?) } })
                }
                Question::Play(partial) if partial.has_begun => {
                    Err("undo the steps so far, to get a hint".into())
                }
                _ => {
                    let position = game.position();
                    analysis::backgammon::glance(
                        &mut self.adviser,
                        &position,
                        &backgammon::seats(game),
                    )
                }
            },
            Playing::Any(game, _) => analysis::any::glance(game.session().board(), seen_by(game)),
        }
    }

    pub fn record_to_save(&self) -> Result<(String, String)> {
        let name = self.playing.subject().name();
        let text = match self.playing.record() {
            Record::Backgammon(record) => record.to_sgf(),
            Record::Baso(games) => games[0].to_string(),
            Record::Any(games) => games[0].to_string(),
            _ => return Err("this game cannot be saved".into()),
        };
        Ok((format!("oihan-{}.{}", name.word(), name.extension()), text))
    }

    pub fn view(&mut self) -> View {
        let mut view = View::default();
        let question = match &self.playing {
            Playing::Backgammon(game) => backgammon::show(game, &mut view),
            Playing::Any(game, _) => show_any(game, &mut view),
        };
        view.sound = self.sound.take();
        view.next = self.playing.is_waiting().then(|| Command::Advance.into());

        view.regions.actions = html! {
            (question)
            div.buttons {
                (key_button("Hint", 'h', Command::Hint))
                (key_button("Undo", 'u', Command::Undo))
                (button("Analyse", Command::Analyse))
                (button("Review", Command::Review))
                a.button href="record" download { "Save" }
            }
        }
        .0;
        view.regions.results = html! {
            div data-choose=(encoded(enter(""))) { (self.hint) }
            (self.messages())
            @if let Some(saver) = &self.saver {
                (note(&format!("The game is saved in {} after every move.", saver.path().display())))
            }
        }
        .0;

        let subject = self.playing.subject();
        view.regions.forms = html! {
            (text_form("Or type a move", "Move", "", enter("")))
            @if let Subject::Backgammon(_) = subject { (backgammon::resignations()) }
            (self.terms.form())
            @if let Subject::Any(game) = &subject {
                @if let Some(sentences) = game.rules() { (view::rules(sentences)) }
            }
        }
        .0;
        view
    }

    /// The latest first.
    fn messages(&self) -> Markup {
        html! {
            ul.log {
                @for message in self.log.messages.iter().rev().take(SHOWN_MESSAGES) {
                    li.error[message.tone == Tone::Warning].result[message.tone == Tone::Result] {
                        (message.text)
                    }
                }
            }
        }
    }
}

/// A lone person's side is drawn nearest.
fn seen_by(game: &NotatedGame) -> usize {
    game.session().is_computer(0).into()
}

/// Puts the game on the board, and returns what the person is asked.
fn show_any(game: &NotatedGame, view: &mut View) -> Markup {
    let session = game.session();
    let board = session.board();
    view.set_state(board, seen_by(game));

    let side = board.game().player_names()[board.state().player()];
    html! {
        div.question {
            @if let Some(ending) = session.ending() {
                b { (ending) "." } (button("New game", Command::NewGame))
            } @else if game.is_waiting() {
                b { "Thinking…" }
            } @else {
                b { (side) " to move." }
                (view.offer_actions(board.state(), |word| enter(word).into()))
            }
        }
        (note(&game.status().join(". ")))
    }
}
