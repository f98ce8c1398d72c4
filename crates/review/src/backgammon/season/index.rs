//! What a season says of each player.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use oihan_backgammon::Player;
use oihan_files::printable;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Serialize, Serializer};

use super::SeasonError;
use super::store::Store;
use crate::backgammon::review::{iso_date, made_by};
use crate::backgammon::{Decision, GamePhase, Kind, PositionKind, Review, Tally};

/// How many of each player's worst decisions are kept.
const WORST: usize = 10;

/// What a file's name may not keep in a link.
const ESCAPED_IN_LINKS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');

/// How each player did over a [`Season`](super::Season). It displays as a summary.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Index {
    /// The players, those with the most matches first. They are told apart by their names.
    pub players: Vec<PlayerSeason>,
    /// The files that were reviewed.
    #[serde(serialize_with = "as_names")]
    pub files: Vec<PathBuf>,
    /// How many of them had to be analysed, because no analysis was stored.
    pub analysed: usize,
    /// The files that could not be reviewed.
    pub failures: Vec<Failure>,
    /// Those of `files` whose match another file has too, as a match and its export do. They are
    /// left out of the totals and the exports.
    #[serde(serialize_with = "as_names")]
    pub repeats: Vec<PathBuf>,
    /// The rest of `files`.
    #[serde(skip)]
    pub(super) counted: Vec<PathBuf>,
    /// The analyses behind it, for its exports, if the season's folder may not keep them.
    #[serde(skip)]
    pub(super) scratch: Option<Store>,
}

/// A file that could not be reviewed.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Failure {
    /// The file.
    #[serde(serialize_with = "as_name")]
    pub file: PathBuf,
    /// What is wrong with it. It serialises as its message.
    #[serde(serialize_with = "as_message")]
    pub error: SeasonError,
}

fn as_name<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&path.display())
}

fn as_names<S: Serializer>(paths: &[PathBuf], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(paths.iter().map(|path| path.to_string_lossy()))
}

fn as_message<S: Serializer>(error: &impl Display, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(error)
}

/// How one player did over a season.
#[derive(Clone, PartialEq, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct PlayerSeason {
    /// The player's name.
    pub name: String,
    /// All the player's decisions.
    pub overall: Tally,
    /// The checker plays.
    pub checker: Tally,
    /// The cube decisions.
    pub cube: Tally,
    /// The sum of the rolls' luck.
    pub luck: f64,
    /// The errors and blunders of each kind: `checker play`, or the name of a cube error.
    pub by_kind: BTreeMap<String, Tally>,
    /// The decisions in each phase of the game.
    pub by_phase: BTreeMap<GamePhase, Tally>,
    /// The decisions in each kind of position.
    pub by_position_kind: BTreeMap<PositionKind, Tally>,
    /// The decisions in each month, such as `2026-01`. Matches with no date are in none.
    pub by_month: BTreeMap<String, Tally>,
    /// The matches in order of date, and then those with none.
    pub matches: Vec<MatchResult>,
    /// The ten worst decisions, the worst first.
    pub worst: Vec<Mistake>,
}

/// How one player did in one match.
#[derive(Clone, PartialEq, Debug, Serialize)]
#[non_exhaustive]
pub struct MatchResult {
    /// The match's file.
    pub file: String,
    /// Its report, as a URL relative to the season's folder.
    pub link: String,
    /// Its date, as in [`Review::date`].
    pub date: Option<String>,
    /// The other player.
    pub opponent: String,
    /// The player's points, and then the opponent's.
    pub score: [u32; 2],
    /// The player's decisions.
    pub overall: Tally,
    /// The sum of the player's luck.
    pub luck: f64,
}

/// One of a player's worst decisions.
#[derive(Clone, PartialEq, Debug, Serialize)]
#[non_exhaustive]
pub struct Mistake {
    /// The match's file.
    pub file: String,
    /// Its step in the match's report, as a URL relative to the season's folder.
    pub link: String,
    /// The match's date.
    pub date: Option<String>,
    /// The other player.
    pub opponent: String,
    /// `checker play`, or the name of a cube error.
    pub kind: String,
    /// The position.
    pub xgid: String,
    /// What was done.
    pub played: String,
    /// What was best.
    pub best: String,
    /// The equity lost.
    pub loss: f64,
}

/// Adds matches up, keeping little of each.
#[derive(Default)]
pub(super) struct Builder {
    players: BTreeMap<String, PlayerSeason>,
    files: Vec<PathBuf>,
    failures: Vec<Failure>,
    repeats: Vec<PathBuf>,
    counted: Vec<PathBuf>,
}

impl Builder {
    /// `report` is the name of the match's report.
    pub fn add(&mut self, file: &Path, report: &str, review: &Review) {
        self.files.push(file.to_owned());
        self.counted.push(file.to_owned());

        for player in Player::BOTH {
            let result = MatchResult {
                file: file.to_string_lossy().into_owned(),
                link: utf8_percent_encode(report, ESCAPED_IN_LINKS).to_string(),
                date: review.date.clone(),
                opponent: review.name(player.other()),
                score: [player, player.other()].map(|side| review.score[side.index()]),
                overall: made_by(player, &review.decisions).collect(),
                luck: review.players[player.index()].luck,
            };

            let name = review.name(player);
            let season = self.players.entry(name.clone()).or_default();
            season.name = name;
            season.add(result, review, player);
        }
    }

    pub fn add_repeat(&mut self, file: &Path) {
        self.files.push(file.to_owned());
        self.repeats.push(file.to_owned());
    }

    pub fn add_failure(&mut self, file: &Path, error: SeasonError) {
        let file = file.to_owned();
        self.failures.push(Failure { file, error });
    }

    pub fn finish(self, analysed: usize, scratch: Option<Store>) -> Index {
        let mut players: Vec<PlayerSeason> = self.players.into_values().collect();
        players.sort_by_key(|player| Reverse(player.matches.len()));
        for player in &mut players {
            player.matches.sort_by_cached_key(|result| {
                let day = result.day();
                (day.is_none(), day)
            });
        }

        Index {
            players,
            files: self.files,
            analysed,
            failures: self.failures,
            repeats: self.repeats,
            counted: self.counted,
            scratch,
        }
    }
}

impl PlayerSeason {
    fn add(&mut self, result: MatchResult, review: &Review, player: Player) {
        let decisions: Vec<&Decision> = made_by(player, &review.decisions).collect();
        self.add_decisions(&decisions, &result);

        self.worst
            .sort_by(|first, second| second.loss.total_cmp(&first.loss));
        self.worst.truncate(WORST);
        self.worst.shrink_to_fit();

        if let Some(day) = result.day() {
            let (month, _) = day.rsplit_once('-').expect("a date ends in its day");
            let tally = self.by_month.entry(month.to_owned()).or_default();
            *tally = tally.merged(result.overall);
        }
        self.luck += result.luck;
        self.matches.push(result);
    }

    fn add_decisions(&mut self, decisions: &[&Decision], result: &MatchResult) {
        let mistakes = || {
            decisions
                .iter()
                .copied()
                .filter(|made| made.grade.is_mistake())
        };
        let all = || decisions.iter().copied();
        let is_play = |made: &&Decision| made.kind == Kind::Checker;

        self.overall = self.overall.merged(result.overall);
        self.checker = self.checker.merged(all().filter(is_play).collect());
        self.cube = self
            .cube
            .merged(all().filter(|made| !is_play(made)).collect());

        add_by(&mut self.by_phase, all(), |made| made.phase);
        add_by(&mut self.by_position_kind, all(), |made| {
            made.figures.position_kind
        });
        add_by(&mut self.by_kind, mistakes(), Decision::fault);
        self.worst
            .extend(mistakes().map(|made| Mistake::new(made, result)));
    }
}

/// Adds the decisions of one match to the tallies of their groups.
fn add_by<'a, K: Ord>(
    tallies: &mut BTreeMap<K, Tally>,
    decisions: impl Iterator<Item = &'a Decision>,
    group_of: impl Fn(&Decision) -> K,
) {
    let mut groups: BTreeMap<K, Vec<&Decision>> = BTreeMap::new();
    for decision in decisions {
        groups.entry(group_of(decision)).or_default().push(decision);
    }

    for (group, decisions) in groups {
        let tally = tallies.entry(group).or_default();
        *tally = tally.merged(decisions.into_iter().collect());
    }
}

impl MatchResult {
    /// The date, if it can be put in order.
    pub(super) fn day(&self) -> Option<String> {
        iso_date(self.date.as_deref()?)
    }
}

impl Mistake {
    fn new(decision: &Decision, result: &MatchResult) -> Mistake {
        Mistake {
            file: result.file.clone(),
            link: format!("{}#{}", result.link, decision.step_id()),
            date: result.date.clone(),
            opponent: result.opponent.clone(),
            kind: decision.fault(),
            xgid: decision.position.xgid(),
            played: decision.played.clone(),
            best: decision.best.clone(),
            loss: decision.loss,
        }
    }
}

impl Failure {
    /// The message, which names the file.
    pub fn message(&self) -> String {
        match &self.error {
            // The engine knows nothing of files.
            SeasonError::Engine(error) => {
                format!("{}: {error}", printable(&self.file.to_string_lossy()))
            }
            error => error.to_string(),
        }
    }
}
