use std::collections::BTreeMap;
use std::path::Path;

use crate::log::{self, Header, Log};
use crate::stats::{Interval, Pentanomial, Rating, Sample, SprtState, ratings};
use crate::{Error, Plan, Verdict};

/// One finished game. It is one line of a results file.
#[derive(Clone, PartialEq, Debug, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct GameRecord {
    /// Its number in the tournament. Games `2n` and `2n + 1` are a pair.
    pub number: u64,
    /// The players in seats 0 and 1, as indices into the entrants.
    pub players: [usize; 2],
    /// How it ended, seen from seat 0.
    #[serde(flatten)]
    pub verdict: Verdict,
    /// The decisions that each seat made.
    pub moves: [u64; 2],
    /// The time that each seat took over them.
    pub seconds: [f64; 2],
}

/// The results of one player against another, seen by the first. Statistics count finished pairs only.
#[derive(Clone, PartialEq, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Matchup {
    /// The two names.
    pub players: [String; 2],
    /// Games won.
    pub wins: u64,
    /// Games drawn.
    pub draws: u64,
    /// Games lost.
    pub losses: u64,
    /// Games forfeited by each.
    pub forfeits: [u64; 2],
    /// The pairs by their total score.
    pub pentanomial: Pentanomial,
    /// The mean score of a game, from 0 to 1.
    pub score: Interval,
    /// The same as an Elo difference.
    pub elo: Interval,
    /// The likelihood of superiority, by the most precise of the measures here.
    pub los: f64,
    /// Points won per game, in games played for points.
    pub points: Option<Interval>,
    /// The points, or else the score, with the luck of the dice taken out.
    pub luck_adjusted: Option<Interval>,
    /// Each player's mean time for a decision.
    pub seconds_per_move: [f64; 2],
}

/// A tournament's games so far, and what they show. It displays as a report.
pub struct Results {
    pub(crate) header: Header,
    pairings: Vec<[usize; 2]>,
    games: BTreeMap<u64, GameRecord>,
    /// The unbroken run of pairs that the SPRT has seen. Taking them in order keeps short games from counting sooner.
    tested: Pentanomial,
    log: Option<Log>,
}

impl Results {
    pub(crate) fn new(header: Header) -> Results {
        Results {
            pairings: header.schedule.pairings(header.players.len()),
            header,
            games: BTreeMap::new(),
            tested: Pentanomial::default(),
            log: None,
        }
    }

    fn from_contents((header, games): log::Contents, place: &str) -> Result<Results, Error> {
        let mut results = Results::new(header);
        for (line, game) in games {
            results
                .add(game)
                .map_err(|error| Error::InvalidData(format!("{place}line {line}: {error}")))?;
        }
        Ok(results)
    }

    pub(crate) fn open(header: Header, path: &Path) -> Result<Results, Error> {
        let (log, games) = Log::open(path, &header)?;
        Ok(Results {
            log: Some(log),
            ..Results::from_contents((header, games), &format!("{path:?}: "))?
        })
    }

    /// Reads a results file of up to 2 GB, without changing it.
    pub fn load(path: impl AsRef<Path>) -> Result<Results, Error> {
        Results::from_contents(log::read(path.as_ref())?, &format!("{:?}: ", path.as_ref()))
    }

    /// Reads the text of a results file.
    pub fn from_json_lines(text: &str) -> Result<Results, Error> {
        Results::from_contents(log::parse(text)?.0, "")
    }

    /// The text of a results file.
    pub fn to_json_lines(&self) -> String {
        log::line(&self.header) + &self.games().map(log::line).collect::<String>()
    }

    /// Lets go of the results file, so that another run may continue it.
    pub fn close(&mut self) {
        self.log = None;
    }

    /// Adds a game, and appends it to the results file if there is one. A game is refused the second time.
    pub fn add(&mut self, game: GameRecord) -> Result<(), Error> {
        let (number, verdict) = (game.number, &game.verdict);
        let finite = verdict
            .points
            .iter()
            .chain(&verdict.luck)
            .chain(&game.seconds)
            .all(|value| value.is_finite());
        if self.games.contains_key(&number) {
            return Err(Error::InvalidData(format!("game {number} is there twice")));
        } else if game.players != Plan::seating(&self.pairings, number)
            || ![0.0, 0.5, 1.0].contains(&verdict.score)
            || !finite
        {
            return Err(Error::InvalidData(format!(
                "game {number} has the wrong players or an impossible result"
            )));
        }
        self.log.iter_mut().try_for_each(|log| log.append(&game))?;
        self.games.insert(number, game);
        while let Some([first, second]) = self
            .pair(self.tested.pairs())
            .filter(|_| self.header.sprt.is_some() && !self.is_decided())
        {
            self.tested
                .add(first.verdict.score + 1.0 - second.verdict.score);
        }
        Ok(())
    }

    fn pair(&self, index: u64) -> Option<[&GameRecord; 2]> {
        Some([
            self.games.get(&(2 * index))?,
            self.games.get(&(2 * index + 1))?,
        ])
    }

    /// The rules and settings that the games were played under.
    pub fn description(&self) -> &str {
        &self.header.game
    }

    /// The players' names.
    pub fn players(&self) -> &[String] {
        &self.header.players
    }

    /// The finished games, by number.
    pub fn games(&self) -> impl ExactSizeIterator<Item = &GameRecord> {
        self.games.values()
    }

    /// Whether this game has been played.
    pub fn has_game(&self, number: u64) -> bool {
        self.games.contains_key(&number)
    }

    /// The sequential test, if the plan has one.
    pub fn sprt(&self) -> Option<SprtState> {
        self.header.sprt.map(|sprt| sprt.state(&self.tested))
    }

    /// Whether the sequential test has ended the tournament.
    pub fn is_decided(&self) -> bool {
        self.sprt().is_some_and(|state| state.accepted.is_some())
    }

    /// The results of each two players who meet.
    pub fn matchups(&self) -> Vec<Matchup> {
        let mut pairs = vec![Vec::new(); self.pairings.len()];
        for index in self
            .games
            .keys()
            .filter(|number| *number % 2 == 0)
            .map(|number| number / 2)
        {
            pairs[(index % self.pairings.len() as u64) as usize].extend(self.pair(index));
        }
        self.pairings
            .iter()
            .zip(pairs)
            .map(|(players, pairs)| {
                matchup(
                    players.map(|player| self.header.players[player].clone()),
                    &pairs,
                )
            })
            .collect()
    }

    /// A rating for each player, the best first.
    pub fn ratings(&self) -> Vec<Rating> {
        let counts = self
            .matchups()
            .into_iter()
            .map(|matchup| matchup.pentanomial);
        ratings(
            &self.header.players,
            &self
                .pairings
                .iter()
                .copied()
                .zip(counts)
                .collect::<Vec<_>>(),
        )
    }
}

fn matchup(players: [String; 2], pairs: &[[&GameRecord; 2]]) -> Matchup {
    let (mut outcomes, mut forfeits, mut moves, mut seconds) = ([0; 3], [0; 2], [0.0; 2], [0.0; 2]);
    let (mut pentanomial, mut points, mut adjusted) =
        (Pentanomial::default(), Sample::default(), Sample::default());
    for games @ [first, second] in pairs {
        for (leg, game) in games.iter().enumerate() {
            let score = if leg == 0 {
                game.verdict.score
            } else {
                1.0 - game.verdict.score
            };
            outcomes[(2.0 * score) as usize] += 1;
            forfeits[usize::from(score > 0.5)] += u64::from(game.verdict.forfeit);
            for player in 0..2 {
                moves[player] += game.moves[player ^ leg] as f64;
                seconds[player] += game.seconds[player ^ leg];
            }
        }
        let total = first.verdict.score + 1.0 - second.verdict.score;
        let mean_of = |field: fn(&Verdict) -> Option<f64>| {
            Some((field(&first.verdict)? - field(&second.verdict)?) / 2.0)
        };
        let (won, luck) = (
            mean_of(|verdict| verdict.points),
            mean_of(|verdict| verdict.luck),
        );
        pentanomial.add(total);
        won.into_iter().for_each(|won| points.add(won));
        luck.into_iter()
            .for_each(|luck| adjusted.add(won.unwrap_or(total / 2.0) - luck));
    }
    let (score, points, luck_adjusted) =
        (pentanomial.score(), points.interval(), adjusted.interval());
    let los = luck_adjusted
        .or(points)
        .unwrap_or(score)
        .chance_above(if points.is_some() { 0.0 } else { 0.5 });
    let ([losses, draws, wins], seconds_per_move) = (
        outcomes,
        [0, 1].map(|player| seconds[player] / moves[player].max(1.0)),
    );
    Matchup {
        players,
        wins,
        draws,
        losses,
        forfeits,
        pentanomial,
        score,
        elo: score.to_elo(),
        los,
        points,
        luck_adjusted,
        seconds_per_move,
    }
}
