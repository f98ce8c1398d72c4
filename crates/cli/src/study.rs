//! `oihan study`: whether a variant of Baso Xake is any good.

use oihan::arena::baso::study::{self, Assessment, Character, Estimate, assess};
use oihan::baso::Piece;
use oihan::baso::variant::Variant;
use serde::Serialize;

use crate::input::{ChosenVariant, cores};
use crate::output::{Column, Table, progress_bar, say, say_json};
use crate::{Result, interrupt};

const BAR_STEPS: u64 = 100;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    variant: ChosenVariant,
    /// Multiplies every number of games; four times as many halve the intervals
    #[arg(long, default_value_t = 1.0)]
    scale: f64,
    /// Threads to work on [default: one a core]
    #[arg(long)]
    threads: Option<usize>,
    /// The seed of the training and of the openings
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// A variant beside the usual game.
pub struct Comparison {
    own: Assessment,
    usual: Assessment,
}

impl Comparison {
    pub const HEADINGS: [&str; 3] = ["With 95% intervals", "This variant", "The usual game"];

    pub fn new(
        variant: &Variant,
        options: &study::Options,
        mut progress: impl FnMut(f64),
    ) -> Result<Comparison> {
        if variant == Variant::usual() {
            let own = assess(variant, options, progress)?;
            let usual = own.clone();
            return Ok(Comparison { own, usual });
        }

        let own = assess(variant, options, |share| progress(share / 2.0))?;
        let usual = assess(Variant::usual(), options, |share| {
            progress(0.5 + share / 2.0)
        })?;
        Ok(Comparison { own, usual })
    }

    pub fn rows(&self) -> Vec<[String; 3]> {
        let mut rows = Vec::new();
        let mut add =
            |name: &str, decimals: usize, figure: &dyn Fn(&Assessment) -> Option<Estimate>| {
                let cell = |of| figure(of).map_or("–".into(), |it| format!("{it:.decimals$}"));
                rows.push([name.into(), cell(&self.own), cell(&self.usual)]);
            };

        add("White's score, %", 0, &|it| Some(it.character.first_score));
        add("Draws, %", 0, &|it| Some(it.character.draws));
        add("Plies in a game", 0, &|it| Some(it.character.plies));
        add("Choices in a turn", 1, &|it| Some(it.character.choices));
        add("Changes of lead", 1, &|it| Some(it.character.lead_changes));
        add("Twice the thought, Elo", 0, &|it| Some(it.gain));
        for piece in Piece::ALL {
            add(&format!("One more {piece}, Elo"), 0, &|it| {
                Some(it.values.iter().find(|(own, _)| *own == piece)?.1)
            });
        }
        rows
    }

    /// The figures in two sentences.
    pub fn verdict(&self) -> String {
        let faults = match self.own.faults(&self.usual).join(", ") {
            none if none.is_empty() => "No fault was found.".into(),
            some => format!("Its faults: {some}."),
        };

        let (own, usual) = (self.own.gain, self.usual.gain);
        let lead = own.value - usual.value;
        let depth = match lead.abs() > own.margin.hypot(usual.margin) {
            true if lead > 0.0 => "Thinking longer gains more than in the usual game.",
            true => "Thinking longer gains less than in the usual game.",
            false => "These games cannot tell its depth from the usual game's.",
        };
        format!("{faults} {depth}")
    }
}

pub fn run(options: &Options) -> Result {
    let variant = options.variant.read()?;
    let mut effort = study::Options::default();
    effort.scale = options.scale;
    effort.threads = options.threads.unwrap_or_else(cores);
    effort.seed = options.seed;
    effort.stop = interrupt::stop().clone();

    let bar = progress_bar(BAR_STEPS);
    let show = |share: f64| bar.set_position((share * BAR_STEPS as f64) as u64);
    let comparison = match Comparison::new(&variant, &effort, show) {
        Err(_) if interrupt::has_come() => return Ok(()),
        found => found?,
    };
    bar.finish_and_clear();

    if options.json {
        let Comparison { own, usual } = &comparison;
        return say_json(&StudyJson {
            variant: AssessmentJson::new(&variant, own, usual),
            usual: AssessmentJson::new(Variant::usual(), usual, usual),
        });
    }

    let [name, own, usual] = Comparison::HEADINGS;
    let mut table = Table::new(&[Column::left(name), Column::right(own), Column::right(usual)]);
    for row in comparison.rows() {
        table.add_row(row);
    }
    say(format!("{variant}\n\n{table}\n\n{}", comparison.verdict()))
}

#[derive(Serialize)]
struct StudyJson {
    variant: AssessmentJson,
    usual: AssessmentJson,
}

#[derive(Serialize)]
struct AssessmentJson {
    text: String,
    #[serde(flatten)]
    character: Character,
    gain: Estimate,
    values: Vec<ValueJson>,
    faults: Vec<&'static str>,
}

#[derive(Serialize)]
struct ValueJson {
    piece: String,
    #[serde(flatten)]
    worth: Estimate,
}

impl AssessmentJson {
    fn new(variant: &Variant, own: &Assessment, usual: &Assessment) -> AssessmentJson {
        let value = |&(piece, worth): &(Piece, Estimate)| ValueJson {
            piece: piece.to_string(),
            worth,
        };
        AssessmentJson {
            text: variant.to_string(),
            character: own.character,
            gain: own.gain,
            values: own.values.iter().map(value).collect(),
            faults: own.faults(usual),
        }
    }
}
