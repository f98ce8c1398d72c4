//! Results in words and as JSON.

use std::fmt::{self, Formatter};

use comfy_table::{CellAlignment, Table};
use oihan_files::printable;
use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::{Matchup, Results};
use crate::stats::{Hypothesis, Interval, SprtState};

/// A broken player forfeits every game for the same reason, so a few say enough.
const FORFEITS_SHOWN: usize = 10;

/// No number of games makes a thing certain, so a likelihood is never rounded to 0 or 100%.
const LEAST_PERCENT_SHOWN: f64 = 0.1;

fn as_percent(interval: &Interval) -> String {
    let mean = 100.0 * interval.mean;
    let low = 100.0 * interval.low;
    let high = 100.0 * interval.high;
    format!("{mean:.1}% [{low:.1}, {high:.1}]")
}

fn signed(interval: &Interval, decimals: usize) -> String {
    let Interval {
        mean, low, high, ..
    } = interval;
    format!("{mean:+.decimals$} [{low:+.decimals$}, {high:+.decimals$}]")
}

fn as_points(interval: &Interval) -> String {
    format!("{} points a game", signed(interval, 4))
}

/// A number of things, such as `1 pair` or `2 pairs`.
pub fn count_of(count: usize, thing: &str) -> String {
    let ending = if count == 1 { "" } else { "s" };
    format!("{count} {thing}{ending}")
}

fn write_row(f: &mut Formatter<'_>, label: &str, figure: impl fmt::Display) -> fmt::Result {
    write!(f, "\n  {label:<15}{figure}")
}

impl Matchup {
    /// The main figure with its interval, for a progress line.
    pub fn headline(&self) -> String {
        match self.points {
            Some(points) => as_points(&self.luck_adjusted.unwrap_or(points)),
            None => format!("{}, Elo {}", self.outcomes(), signed(&self.elo, 0)),
        }
    }

    fn outcomes(&self) -> String {
        format!("+{} ={} -{}", self.wins, self.draws, self.losses)
    }

    fn write_strength(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let in_its_unit = if let Some(points) = &self.points {
            write_row(f, "result", as_points(points))?;
            as_points
        } else {
            let score = as_percent(&self.score);
            write_row(f, "score", format!("{score}, Elo {}", signed(&self.elo, 1)))?;
            write_row(f, "normalised Elo", signed(&self.normalised_elo, 1))?;
            as_percent
        };

        match &self.luck_adjusted {
            Some(adjusted) => write_row(f, "luck-adjusted", in_its_unit(adjusted)),
            None => Ok(()),
        }
    }
}

impl fmt::Display for Matchup {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let [first, second] = self.players.each_ref().map(|name| printable(name));
        write!(f, "{first} against {second}: {}", self.outcomes())?;
        write!(f, ", pairs {:?}", self.pentanomial.0)?;

        if self.repeated_pairs > 0 {
            let repeats = self.repeated_pairs;
            let pairs = repeats + self.pentanomial.pairs();
            let warning = format!(
                "{repeats} of {pairs} pairs repeat earlier games and are not counted; \
                 use more openings"
            );
            write_row(f, "repeats", warning)?;
        }
        self.write_strength(f)?;

        let percent = (100.0 * self.los).clamp(LEAST_PERCENT_SHOWN, 100.0 - LEAST_PERCENT_SHOWN);
        write_row(f, "superiority", format!("{percent:.1}% likely"))?;

        let [first, second] = self.seconds_per_move.map(|seconds| 1e3 * seconds);
        let times = format!("{first:.2} ms and {second:.2} ms");
        write_row(f, "time a move", times)
    }
}

fn write_sprt(f: &mut Formatter<'_>, state: &SprtState) -> fmt::Result {
    let verdict = match state.accepted {
        Some(Hypothesis::H1) => "H1 accepted",
        Some(Hypothesis::H0) => "H0 accepted",
        None => "undecided",
    };
    write!(
        f,
        "\n\nSPRT: {verdict} after {}, LLR {:.2} in [{:.2}, {:.2}]",
        count_of(state.pairs as usize, "pair"),
        state.llr,
        state.lower,
        state.upper
    )?;

    if state.exhausted {
        write!(f, "\nIt stopped because the games only repeat.")?;
    }
    Ok(())
}

impl Results {
    fn write_ratings(&self, f: &mut Formatter<'_>) -> fmt::Result {
        const FIGURES: usize = 4;

        let mut table = Table::new();
        table.load_style(comfy_table::presets::NOTHING);
        table.set_header(["Elo", "±", "games", "score", "player"]);
        for column in table.column_iter_mut().take(FIGURES) {
            column.set_cell_alignment(CellAlignment::Right);
        }

        for rating in self.ratings() {
            table.add_row([
                format!("{:+.0}", rating.elo),
                format!("{:.0}", rating.margin),
                rating.games.to_string(),
                format!("{:.1}%", 100.0 * rating.score),
                printable(&rating.name),
            ]);
        }
        write!(f, "\n\n{}", table.trim_fmt())
    }

    fn write_forfeits(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let forfeits: Vec<_> = self
            .games()
            .filter_map(|game| Some((game, game.verdict.seat_at_fault()?)))
            .collect();
        if forfeits.is_empty() {
            return Ok(());
        }

        write!(f, "\n\nForfeits: {}", forfeits.len())?;
        for (game, seat) in forfeits.into_iter().take(FORFEITS_SHOWN) {
            let loser = printable(&self.players()[game.players[seat]]);
            let reason = printable(&game.verdict.reason);
            write!(f, "\n  game {}, {loser}: {reason}", game.number)?;
        }
        Ok(())
    }
}

impl fmt::Display for Results {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let game = printable(self.description());
        let games = count_of(self.games().len(), "game");
        write!(f, "{game}: {games}, with 95% intervals")?;

        for matchup in self.matchups() {
            write!(f, "\n\n{matchup}")?;
        }
        if let Some(state) = self.sprt() {
            write_sprt(f, &state)?;
        }
        if self.players().len() > 2 {
            self.write_ratings(f)?;
        }
        self.write_forfeits(f)
    }
}

/// The statistics, without the games. An infinite figure is `null` in JSON.
impl Serialize for Results {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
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
