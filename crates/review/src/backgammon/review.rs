//! A match with every decision judged.

use oihan_backgammon::Player;
use oihan_backgammon_engine::{Engine, Error, MatchEquityTable, Settings};
use oihan_records::backgammon::Match;
use serde::{Deserialize, Serialize};

use super::analysis::{Finding, analyse};
use super::{Decision, Figures, Performance, ReviewSettings};

/// Every decision of a match, judged. It displays as a summary.
///
/// ```
/// use oihan_backgammon_engine::{Engine, Settings};
/// use oihan_records::backgammon::Match;
/// use oihan_review::backgammon::Review;
///
/// let record: Match = "
///  5 point match
///
///  Game 1
///  Ann : 0                        Bob : 0
///   1) 31: 6/2                    61: 13/7 8/7
/// ".parse()?;
/// let review = Review::new(&mut Engine::default(), &record, &Settings::plies(1), |_, _| {})?;
///
/// let [ann, bob] = &review.players;
/// assert_eq!((ann.blunders, bob.blunders), (1, 0));
/// assert_eq!(review.decisions[0].best, "8/5 6/5");
/// assert!(review.to_html().contains("Ann to play 31"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Review {
    /// Both players' totals, indexed by [`Player::index`].
    pub players: [Performance; 2],
    /// The match length, or 0 for money play.
    pub length: u16,
    /// The final score.
    pub score: [u32; 2],
    /// The record's event, if it names one.
    pub event: Option<String>,
    /// The record's date, if it has one: as `2026-01-31`, or as written if it is in no such form.
    pub date: Option<String>,
    /// The depth asked for.
    pub plies: u32,
    /// The level asked for: `deep`, or a depth such as `2-ply`.
    pub level: String,
    /// The level at which apparent errors were judged again, if they were.
    pub second_pass: Option<String>,
    /// What was wrong in the record.
    pub warnings: Vec<String>,
    /// The decisions in order.
    pub decisions: Vec<Decision>,
    /// The report also shows the turns in which nothing was judged.
    #[serde(skip, default = "no_record")]
    pub(super) record: Match,
}

fn no_record() -> Match {
    Match::new(Default::default(), 0)
}

impl Review {
    /// [`Review::with_settings`] with no second pass.
    pub fn new(
        engine: &mut Engine,
        record: &Match,
        settings: &Settings,
        progress: impl FnMut(usize, usize),
    ) -> Result<Review, Error> {
        Review::with_settings(engine, record, &settings.clone().into(), progress)
    }

    /// Judges every decision of `record` on the engine's threads, calling `progress` with the turns
    /// done and their total. If the settings' handle is stopped, the review covers the turns that
    /// were finished.
    pub fn with_settings(
        engine: &mut Engine,
        record: &Match,
        settings: &ReviewSettings,
        progress: impl FnMut(usize, usize),
    ) -> Result<Review, Error> {
        let findings = analyse(engine, record, settings, progress)?;
        let table = &engine.options().match_equity_table;
        Ok(Review::assemble(record.clone(), findings, settings, table))
    }

    pub(super) fn assemble(
        record: Match,
        findings: Vec<Finding>,
        settings: &ReviewSettings,
        table: &MatchEquityTable,
    ) -> Review {
        let decisions: Vec<Decision> = findings
            .into_iter()
            .map(|finding| Decision::new(&record, finding, table))
            .collect();
        let players = Player::BOTH.map(|player| {
            let own: Vec<&Decision> = made_by(player, &decisions).collect();
            Performance::new(&record.players[player.index()], &own)
        });

        let second_pass = settings.second_pass.as_ref();
        Review {
            players,
            length: record.length,
            score: record.score(),
            event: tag(&record, "Event").map(str::to_owned),
            date: tag(&record, "EventDate").map(date),
            plies: settings.first_pass.plies,
            level: settings.first_pass.level().to_string(),
            second_pass: second_pass.map(|settings| settings.level().to_string()),
            warnings: record.warnings.clone(),
            decisions,
            record,
        }
    }

    /// Reads a serialised review of `record`. The JSON alone has everything but the turns in which
    /// nothing was judged, and the record's tags.
    pub fn from_json(json: &str, record: Match) -> Result<Review, Error> {
        let mut review: Review = serde_json::from_str(json)
            .map_err(|error| Error::InvalidData(format!("this is not a review: {error}")))?;

        // Earlier releases wrote none.
        for decision in &mut review.decisions {
            decision.figures = Figures::of(decision, &record);
        }
        Ok(Review { record, ..review })
    }

    /// The errors and blunders, the worst first.
    pub fn mistakes(&self) -> Vec<&Decision> {
        let decisions = self.decisions.iter();
        let mut mistakes: Vec<_> = decisions.filter(|made| made.grade.is_mistake()).collect();
        mistakes.sort_by(|first, second| second.loss.total_cmp(&first.loss));
        mistakes
    }
}

pub(super) fn made_by(player: Player, decisions: &[Decision]) -> impl Iterator<Item = &Decision> {
    decisions.iter().filter(move |made| made.player == player)
}

/// The value of one of the record's tags, unless it is missing, blank or a mark such as `-`.
pub(super) fn tag<'a>(record: &'a Match, name: &str) -> Option<&'a str> {
    let mut tags = record.tags.iter();
    let (_, value) = tags.find(|(own, _)| own.eq_ignore_ascii_case(name))?;
    Some(value.trim()).filter(|value| value.contains(char::is_alphanumeric))
}

fn date(written: &str) -> String {
    iso_date(written).unwrap_or_else(|| written.to_owned())
}

/// A date that starts with its year, in the form that sorts. With the year last, there is no
/// telling the day from the month.
pub(super) fn iso_date(written: &str) -> Option<String> {
    let mut numbers = written
        .split(['.', '-', '/', ' ', 'T'])
        .map(str::parse::<u16>);
    let mut next = || numbers.next()?.ok();

    let year = next().filter(|year| (1000..=9999).contains(year))?;
    let month = next().filter(|month| (1..=12).contains(month))?;
    let day = next().filter(|day| (1..=31).contains(day))?;
    Some(format!("{year}-{month:02}-{day:02}"))
}
