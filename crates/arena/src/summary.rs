//! Results in words and as JSON.

use std::fmt;

use oihan_files::printable;

use crate::stats::{Hypothesis, Interval};
use crate::{Matchup, Results};

fn percent(interval: &Interval) -> String {
    format!(
        "{:.1}% [{:.1}, {:.1}]",
        100.0 * interval.mean,
        100.0 * interval.low,
        100.0 * interval.high
    )
}

fn per_game(interval: &Interval) -> String {
    format!(
        "{:+.4} [{:+.4}, {:+.4}] points a game",
        interval.mean, interval.low, interval.high
    )
}

impl Matchup {
    /// The main figure with its interval, for a progress line.
    pub fn headline(&self) -> String {
        match self.points {
            Some(points) => per_game(&self.luck_adjusted.unwrap_or(points)),
            None => format!(
                "+{} ={} -{}, Elo {:+.0} [{:+.0}, {:+.0}]",
                self.wins, self.draws, self.losses, self.elo.mean, self.elo.low, self.elo.high
            ),
        }
    }
}

impl fmt::Display for Matchup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (
            [first, second],
            Matchup {
                wins,
                draws,
                losses,
                elo,
                ..
            },
        ) = (self.players.each_ref().map(|name| printable(name)), self);
        writeln!(
            f,
            "{first} against {second}: +{wins} ={draws} -{losses}, pairs {:?}",
            self.pentanomial.0
        )?;
        match &self.points {
            Some(points) => writeln!(f, "  result         {}", per_game(points))?,
            None => writeln!(
                f,
                "  score          {}, Elo {:+.1} [{:+.1}, {:+.1}]",
                percent(&self.score),
                elo.mean,
                elo.low,
                elo.high
            )?,
        }
        if let Some(adjusted) = &self.luck_adjusted {
            writeln!(
                f,
                "  luck-adjusted  {}",
                if self.points.is_some() {
                    per_game(adjusted)
                } else {
                    percent(adjusted)
                }
            )?;
        }
        writeln!(f, "  superiority    {:.1}% likely", 100.0 * self.los)?;
        write!(
            f,
            "  time a move    {:.2} ms and {:.2} ms",
            1e3 * self.seconds_per_move[0],
            1e3 * self.seconds_per_move[1]
        )
    }
}

impl fmt::Display for Results {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}: {} games, with 95% intervals",
            printable(self.description()),
            self.games().len()
        )?;
        self.matchups()
            .iter()
            .try_for_each(|matchup| write!(f, "\n\n{matchup}"))?;
        if let Some(state) = self.sprt() {
            let verdict = state.accepted.map_or("undecided", |accepted| {
                if accepted == Hypothesis::H1 {
                    "H1 accepted"
                } else {
                    "H0 accepted"
                }
            });
            write!(
                f,
                "\n\nSPRT: {verdict} after {} pairs, LLR {:.2} in [{:.2}, {:.2}]",
                state.pairs, state.llr, state.lower, state.upper
            )?;
        }
        if self.players().len() > 2 {
            write!(f, "\n\n    Elo      ±  games   score  player")?;
            for rating in self.ratings() {
                write!(
                    f,
                    "\n{:+7.0}{:7.0}{:7}{:7.1}%  {}",
                    rating.elo,
                    rating.margin,
                    rating.games,
                    100.0 * rating.score,
                    printable(&rating.name)
                )?;
            }
        }
        let forfeits: Vec<_> = self.games().filter(|game| game.verdict.forfeit).collect();
        if !forfeits.is_empty() {
            write!(f, "\n\nForfeits: {}", forfeits.len())?;
        }
        forfeits.iter().take(10).try_for_each(|game| {
            let loser = &self.players()[game.players[usize::from(game.verdict.score > 0.5)]];
            write!(
                f,
                "\n  game {}, {}: {}",
                game.number,
                printable(loser),
                printable(&game.verdict.reason)
            )
        })
    }
}

/// The statistics, without the games. An infinite figure is `null` in JSON.
impl serde::Serialize for Results {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeStruct;
        let mut fields = serializer.serialize_struct("Results", 6)?;
        fields.serialize_field("game", self.description())?;
        fields.serialize_field("players", self.players())?;
        fields.serialize_field("games", &self.games().len())?;
        fields.serialize_field("matchups", &self.matchups())?;
        fields.serialize_field("ratings", &self.ratings())?;
        fields.serialize_field("sprt", &self.sprt())?;
        fields.end()
    }
}
