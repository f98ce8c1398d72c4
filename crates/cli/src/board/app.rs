//! The four screens, and what passes between them.

use std::path::Path;

use maud::html;
use oihan::Record;
use oihan_files::{printable, read_bounded};
use serde::{Deserialize, Serialize};

use super::Options;
use super::analysis::{self, Analysis};
use super::job::Running;
use super::play::{self, Play};
use super::review::{self, Review};
use super::subject::{Networks, Subject};
use super::variant::{self, Editor};
use super::view::{View, choice};
use crate::Result;
use crate::input::{MAX_BYTES, parse_positions, read_positions};
use crate::play::GameName;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Tab {
    Play,
    Analyse,
    Review,
    Variants,
}

const TABS: [(Tab, &str); 4] = [
    (Tab::Play, "Play"),
    (Tab::Analyse, "Analyse"),
    (Tab::Review, "Review"),
    (Tab::Variants, "Variants"),
];

/// A command, with whom it is for.
#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "for", rename_all = "snake_case")]
pub enum Message {
    App(Command),
    Play(play::Command),
    Analysis(analysis::Command),
    Review(review::Command),
    Variant(variant::Command),
}

macro_rules! messages_from {
    ($($variant:ident($command:ty)),+) => {$(
        impl From<$command> for Message {
            fn from(command: $command) -> Message {
                Message::$variant(command)
            }
        }
    )+};
}

messages_from!(
    App(Command),
    Play(play::Command),
    Analysis(analysis::Command),
    Review(review::Command),
    Variant(variant::Command)
);

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Command {
    /// Changes nothing.
    Look,
    Show {
        tab: Tab,
    },
    /// Stops the job of the screen that is shown.
    Stop,
}

#[derive(Deserialize)]
struct Request {
    revision: u64,
    message: Message,
}

/// What one screen passes to another, which is then shown.
pub enum Handover {
    Play(Subject),
    Analyse(Subject),
    Review(Record),
}

pub struct App {
    tab: Tab,
    revision: u64,
    networks: Networks,
    play: Play,
    analysis: Analysis,
    review: Review,
    editor: Editor,
}

impl App {
    pub fn new(options: &Options) -> Result<App> {
        let subject = options.subject.as_deref();
        let file = subject.map(Path::new).filter(|path| path.is_file());
        let game = subject
            .filter(|_| file.is_none())
            .and_then(|word| GameName::parse(word).ok());

        let networks = Networks::load(options.weights.as_deref(), game.as_ref())?;
        let variant = networks.variant().cloned().unwrap_or_default();
        let game = game.or_else(|| networks.modelled().map(GameName::Classic));
        let game = game.unwrap_or(match options.weights {
            Some(_) => GameName::Baso,
            None => GameName::Backgammon,
        });
        let start = networks.start_of(&game, &variant)?;

        let mut app = App {
            tab: Tab::Play,
            revision: 0,
            play: Play::new(start.clone())?,
            analysis: Analysis::new(start)?,
            review: Review::default(),
            editor: Editor::new(&variant),
            networks,
        };

        if let Some(path) = file {
            let bytes = read_bounded(path, MAX_BYTES).map_err(|error| error.at(path))?;
            app.open(&bytes)
                .map_err(|why| format!("{}: {why}", path.display()))?;
        } else if let Some(text) = subject.filter(|word| GameName::parse(word).is_err()) {
            let positions = read_positions(app.networks.variant(), text)?;
            app.hand_over(Handover::Analyse(app.networks.subject_of(positions)?))?;
        }
        Ok(app)
    }

    /// Carries out the page's request, and returns the view as JSON. It fails only if the request is
    /// not one; what is wrong with a command is told in the view.
    pub fn obey(&mut self, request: &[u8]) -> Result<String> {
        let Request { revision, message } = serde_json::from_slice(request)?;
        let done = match message {
            Message::App(Command::Look) => Ok(()),
            _ if revision != self.revision => Err("another window has changed the board".into()),
            _ => {
                self.revision += 1;
                self.dispatch(message)
            }
        };
        self.view_as_json(done)
    }

    /// The same for a file that the person has chosen.
    pub fn open_file(&mut self, bytes: &[u8]) -> Result<String> {
        self.revision += 1;
        let opened = self.open(bytes);
        self.view_as_json(opened)
    }

    /// The name and the text of the game in play.
    pub fn record_to_save(&self) -> Result<(String, String)> {
        self.play.record_to_save()
    }

    /// Reviews a record, or analyses a position.
    fn open(&mut self, bytes: &[u8]) -> Result {
        let record = Record::from_bytes(bytes);
        if !record.as_ref().is_ok_and(review::has_moves)
            && let Ok(positions) = parse_positions(self.networks.variant(), bytes)
        {
            return self.hand_over(Handover::Analyse(self.networks.subject_of(positions)?));
        }
        self.hand_over(Handover::Review(record?))
    }

    fn dispatch(&mut self, message: Message) -> Result {
        let handover = match message {
            Message::App(command) => {
                match command {
                    Command::Look => {}
                    Command::Show { tab } => self.tab = tab,
                    Command::Stop => self.job().into_iter().for_each(Running::stop),
                }
                None
            }
            Message::Play(command) => self.play.obey(command, &self.networks)?,
            Message::Analysis(command) => self.analysis.obey(command, &self.networks)?,
            Message::Review(command) => self.review.obey(command, &self.networks)?,
            Message::Variant(command) => self.editor.obey(command, &self.networks)?,
        };
        handover.map_or(Ok(()), |handover| self.hand_over(handover))
    }

    fn hand_over(&mut self, handover: Handover) -> Result {
        self.tab = match handover {
            Handover::Play(subject) => self.play.go_on_from(subject).map(|()| Tab::Play),
            Handover::Analyse(subject) => self.analysis.turn_to(subject).map(|()| Tab::Analyse),
            Handover::Review(record) => self
                .review
                .open(record, &self.networks)
                .map(|()| Tab::Review),
        }?;
        Ok(())
    }

    fn job(&self) -> Option<&dyn Running> {
        match self.tab {
            Tab::Play => None,
            Tab::Analyse => self.analysis.job(),
            Tab::Review => self.review.job(),
            Tab::Variants => self.editor.job(),
        }
    }

    fn view_as_json(&mut self, done: Result) -> Result<String> {
        let done = done
            .and(self.analysis.collect())
            .and(self.review.collect())
            .and(self.editor.collect(&mut self.networks));

        let mut view = match self.tab {
            Tab::Play => self.play.view(),
            Tab::Analyse => self.analysis.view(),
            Tab::Review => self.review.view(),
            Tab::Variants => self.editor.view(&self.networks),
        };
        self.frame(&mut view);
        if let Err(why) = done {
            view.regions.notice = html! { (printable(&why.to_string())) }.0;
        }
        Ok(serde_json::to_string(&view)?)
    }

    /// Adds what every screen has.
    fn frame(&self, view: &mut View) {
        view.revision = self.revision;
        view.regions.tabs = html! {
            @for (tab, name) in TABS { (choice(name, tab == self.tab, Command::Show { tab })) }
        }
        .0;

        if let Some(job) = self.job() {
            [view.regions.job, view.regions.progress] = job.show().map(|part| part.0);
            view.next = Some(Command::Look.into());
        }
    }
}
