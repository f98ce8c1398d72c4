//! Mistakes as flash cards, in the text format that Anki imports.

use std::io::{self, Write};

use maud::{Markup, html};

use super::anki;
use super::picture::Picture;
use super::steps::{analysis, arrows};
use super::{Decision, Kind, Review};
use crate::grade::EQUITY;
use crate::page::note;

/// Cards have no style sheet of their own. A picture must still fit a phone.
const STYLE: &str = ".oihan svg{max-width:100%;height:auto}\
    .oihan table{margin:auto;font-size:65%;border-collapse:collapse}\
    .oihan td,.oihan th{padding:.1em .3em;white-space:nowrap}\
    .oihan .table{overflow-x:auto}\
    .oihan .played{outline:1px solid #d9480f}\
    .oihan .note{font-size:75%;white-space:pre-wrap;overflow-wrap:anywhere}";

/// Which decisions become flash cards. The default is both players' errors and blunders.
///
/// ```
/// use oihan_review::backgammon::CardOptions;
///
/// let own_blunders = CardOptions::default().player("Ann").min_loss(0.08);
/// assert_eq!(own_blunders.player.as_deref(), Some("Ann"));
/// ```
#[derive(Clone, PartialEq, Debug)]
#[non_exhaustive]
pub struct CardOptions {
    /// Only this player's, in any letter case.
    pub player: Option<String>,
    /// The least loss that earns a card; 0.02 by default.
    pub min_loss: f64,
}

impl Default for CardOptions {
    fn default() -> CardOptions {
        CardOptions {
            player: None,
            min_loss: EQUITY.error,
        }
    }
}

impl CardOptions {
    /// Keeps to one player's mistakes.
    #[must_use]
    pub fn player(mut self, name: impl Into<String>) -> CardOptions {
        self.player = Some(name.into());
        self
    }

    /// Sets the least loss that earns a card.
    #[must_use]
    pub fn min_loss(mut self, min_loss: f64) -> CardOptions {
        self.min_loss = min_loss;
        self
    }

    /// Whether the mistakes of the player with this name are wanted.
    pub fn includes(&self, name: &str) -> bool {
        let plain = |name: &str| name.trim().to_lowercase();
        self.player
            .as_deref()
            .is_none_or(|own| plain(own) == plain(name))
    }

    fn wants(&self, decision: &Decision) -> bool {
        let is_wrong = decision.loss > 0.0 && decision.loss >= self.min_loss;
        is_wrong && self.includes(&decision.shown_name())
    }
}

/// Writes the cards of one match after another.
pub(super) struct CardWriter<'a, W: Write> {
    csv: csv::Writer<W>,
    options: &'a CardOptions,
}

impl<'a, W: Write> CardWriter<'a, W> {
    pub fn new(mut out: W, options: &'a CardOptions) -> io::Result<CardWriter<'a, W>> {
        anki::write_header(&mut out)?;
        let csv = csv::WriterBuilder::new().delimiter(b'\t').from_writer(out);
        Ok(CardWriter { csv, options })
    }

    pub fn add(&mut self, review: &Review) -> io::Result<()> {
        for decision in &review.decisions {
            if self.options.wants(decision) {
                let front = front(decision).into_string();
                let back = anki::inert(&back(review, decision).into_string());
                self.csv.write_record([front, back, tags(decision)])?;
            }
        }
        self.csv.flush()
    }
}

/// The question. Anki knows a card again by this side, so it has nothing but the position.
fn front(decision: &Decision) -> Markup {
    let question = match (&decision.dice, decision.kind) {
        (Some(dice), _) => format!("The bottom player has {dice} to play."),
        (None, Kind::Take) => "The bottom player doubles. Take or pass?".into(),
        (None, _) => "The bottom player is on roll. Double or not?".into(),
    };
    html! {
        style { (STYLE) }
        div.oihan {
            (Picture::new(&decision.position, &[]).alone())
            p { (question) }
            (note(&decision.position.xgid()))
        }
    }
}

fn back(review: &Review, decision: &Decision) -> Markup {
    let arrows = arrows(decision);
    let source = format!(
        "{}: game {}, turn {}\n{}",
        review.title(),
        decision.game,
        decision.turn,
        review.occasion()
    );
    html! {
        div.oihan {
            (analysis(decision))
            @if !arrows.is_empty() {
                (Picture::new(&decision.position, &arrows).alone())
            }
            (note(&decision.comment))
            (note(&source))
        }
    }
}

/// Anki parts tags by spaces.
fn tags(decision: &Decision) -> String {
    let tags = [
        String::from("oihan"),
        decision.grade.to_string(),
        decision.fault(),
        decision.phase.to_string(),
    ];
    tags.map(|tag| tag.replace(' ', "-")).join(" ")
}

impl Review {
    /// The mistakes as flash cards. Save the text with a name that ends in `.txt`, and open it with
    /// Anki's File > Import. A card's front has the board, and its back the analysis.
    pub fn to_cards(&self, options: &CardOptions) -> String {
        super::written(|out| CardWriter::new(out, options)?.add(self))
    }
}
