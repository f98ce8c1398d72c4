//! The screen on which a variant of Baso Xake is laid out, taught and studied.

mod draft;
mod form;

use std::io::ErrorKind;
use std::path::PathBuf;
use std::time::Duration;

use maud::{Markup, html};
use oihan::arena::baso::study;
use oihan::baso::variant::{LearnOptions, Variant, Weights, learn};
use oihan::baso::{Board, Colour, DrawRules, Piece};
use oihan_files::{at, create_new};
use oihan_review::html::{Layout, Square, html_table, note};
use serde::{Deserialize, Serialize};

use super::app::Handover;
use super::job::{Job, Running};
use super::subject::{Networks, Subject};
use super::view::{self, Mark, Route, View, button, key_button};
use crate::input::cores;
use crate::study::Comparison;
use crate::{Result, rules};
use draft::Draft;

const LESSON: Duration = Duration::from_secs(60);

/// The changes that can be taken back.
const MOST_UNDONE: usize = 500;

/// Pieces are their places in [`Piece::ALL`].
#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Command {
    Paste {
        text: String,
    },
    /// Chooses what a click puts down: a piece, or nothing.
    Pick {
        piece: Option<usize>,
    },
    Side {
        is_black: bool,
    },
    Mirror {
        is_on: bool,
    },
    Put {
        square: Square,
    },
    Resize {
        files: u8,
        ranks: u8,
    },
    Steps {
        piece: usize,
        steps: u8,
    },
    Captures {
        hunter: usize,
        prey: usize,
        is_on: bool,
    },
    Undo,
    Teach,
    Play,
    Study,
}

enum Finding {
    /// With where they are saved, or why they are not.
    Taught(Weights, String),
    Studied(Variant, Markup),
}

pub struct Editor {
    draft: Draft,
    earlier: Vec<Draft>,
    picked: Option<Piece>,
    colour: Colour,
    is_mirrored: bool,
    saved: String,
    studied: Vec<(Variant, Markup)>,
    job: Option<Job<Finding>>,
}

fn piece_at(index: usize) -> Result<Piece> {
    Ok(*Piece::ALL.get(index).ok_or("there is no such piece")?)
}

impl Editor {
    pub fn new(variant: &Variant) -> Editor {
        Editor {
            draft: Draft::of(variant),
            earlier: Vec::new(),
            picked: Some(Piece::Pawn),
            colour: Colour::White,
            is_mirrored: true,
            saved: String::new(),
            studied: Vec::new(),
            job: None,
        }
    }

    pub fn obey(&mut self, command: Command, networks: &Networks) -> Result<Option<Handover>> {
        match command {
            Command::Pick { piece } => self.picked = piece.map(piece_at).transpose()?,
            Command::Side { is_black } => self.colour = Colour::ALL[usize::from(is_black)],
            Command::Mirror { is_on } => self.is_mirrored = is_on,
            Command::Undo => self.draft = self.earlier.pop().ok_or("there is nothing to undo")?,
            Command::Teach | Command::Study if self.job.is_some() => {
                return Err("stop the work that is going on first".into());
            }
            Command::Teach => self.job = Some(teach(self.draft.variant()?, networks)),
            Command::Study => self.job = Some(study(self.draft.variant()?)),
            Command::Play => {
                let start = networks.baso(&Board::of(&self.draft.variant()?))?;
                return Ok(Some(Handover::Play(Subject::Any(start))));
            }
            change => self.change(change)?,
        }
        Ok(None)
    }

    fn change(&mut self, command: Command) -> Result {
        let mut draft = self.draft.clone();
        match command {
            Command::Paste { text } => draft = Draft::of(&text.parse()?),
            Command::Put { square } => {
                let piece = self.picked.map(|piece| (self.colour, piece));
                draft.put(square, piece, self.is_mirrored)?;
            }
            Command::Resize { files, ranks } => draft.resize(files, ranks)?,
            Command::Steps { piece, steps } => draft.steps[piece_at(piece)? as usize] = steps,
            Command::Captures {
                hunter,
                prey,
                is_on,
            } => {
                draft.captures[piece_at(hunter)? as usize][piece_at(prey)? as usize] = is_on;
            }
            _ => unreachable!("the other commands leave the draft alone"),
        }

        if self.earlier.len() == MOST_UNDONE {
            self.earlier.remove(0);
        }
        self.earlier.push(std::mem::replace(&mut self.draft, draft));
        Ok(())
    }

    pub fn job(&self) -> Option<&dyn Running> {
        Some(self.job.as_ref()?)
    }

    pub fn collect(&mut self, networks: &mut Networks) -> Result {
        match Job::collect(&mut self.job)? {
            Some(Finding::Taught(weights, saved)) => {
                networks.add(weights);
                self.saved = saved;
            }
            Some(Finding::Studied(variant, table)) => self.studied.push((variant, table)),
            None => {}
        }
        Ok(())
    }

    pub fn view(&self, networks: &Networks) -> View {
        let mut view = View::default();
        let layout = self.draft.layout();
        view.set_board(layout.alone(&[]), layout.spots());

        let put = |square| {
            Route::new(
                None,
                Layout::name(square),
                Mark::Hidden,
                Command::Put { square },
            )
        };
        view.routes = layout.squares().map(put).collect();

        view.regions.actions = html! {
            (self.palette())
            div.buttons {
                (button("Teach it", Command::Teach))
                (button("Play it", Command::Play))
                (button("Is it any good?", Command::Study))
                (key_button("Undo", 'u', Command::Undo))
            }
        }
        .0;

        let variant = self.draft.variant();
        view.regions.results = match &variant {
            Ok(variant) => self.findings(variant, networks).0,
            Err(why) => html! { p.error { (why) } }.0,
        };
        view.regions.forms = html! {
            (self.form(variant.as_ref().ok()))
            @if let Ok(variant) = &variant { (view::rules(rules::sentences(variant, DrawRules::default()))) }
        }
        .0;
        view
    }

    fn findings(&self, variant: &Variant, networks: &Networks) -> Markup {
        let studied = self.studied.iter().rfind(|(own, _)| own == variant);
        html! {
            @if let Some(weights) = networks.taught(variant) {
                p { "It has been taught. Against its first self: " (weights.model().standing()) "." }
                (note(&self.saved))
            } @else {
                p { "You can play it at once. A minute's teaching makes the engine stronger at a new variant." }
            }
            @if let Some((_, table)) = studied { (table) }
        }
    }
}

/// Learns for a while, going on from any earlier lesson. A stop keeps what has been learnt.
fn teach(variant: Variant, networks: &Networks) -> Job<Finding> {
    let mut options = LearnOptions::default().time(LESSON).threads(cores());
    options.start = networks.taught(&variant).cloned();

    Job::start("Teaching", move |reporter| {
        let options = options.stop(&reporter.stop);
        let weights = learn(&variant, &options, |so_far| reporter.progress(so_far.share))?;
        let saved = match save(&weights) {
            Ok(path) => format!(
                "The latest weights are in {}, for --weights.",
                path.display()
            ),
            Err(why) => format!("The latest weights are not saved: {why}"),
        };
        reporter.found(Finding::Taught(weights, saved));
        Ok(())
    })
}

/// Saves them under the first number that is free in the current folder.
fn save(weights: &Weights) -> Result<PathBuf> {
    let bytes = weights.to_bytes();
    let mut number = 0;
    loop {
        number += 1;
        let path = PathBuf::from(format!("oihan-variant-{number}.bin"));
        match create_new(&path, &bytes) {
            Ok(()) => return Ok(path),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            Err(error) => return Err(at(error, &path).into()),
        }
    }
}

fn study(variant: Variant) -> Job<Finding> {
    Job::start("Playing a few thousand games", move |reporter| {
        let mut options = study::Options::default();
        options.threads = cores();
        options.stop = reporter.stop.clone();

        let comparison = Comparison::new(&variant, &options, |share| reporter.progress(share))?;
        let rows = html! {
            @for row in comparison.rows() { tr { @for cell in row { td { (cell) } } } }
        };
        let table = html! {
            (html_table(&Comparison::HEADINGS, rows))
            p { b { (comparison.verdict()) } }
        };
        reporter.found(Finding::Studied(variant, table));
        Ok(())
    })
}
