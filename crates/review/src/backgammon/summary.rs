//! A review in a few lines: for the terminal, and for the top of its report.

use std::fmt;

use oihan_backgammon::Player;
use oihan_files::printable;

use super::decision::shown_name;
use super::tally::{RATING_SCALE, shown_rating};
use super::{Performance, Review};
use crate::Grade;
use crate::grade::EQUITY;
use crate::table::Table;

/// The most blunders, and the most warnings, that the terminal is shown.
const MAX_LISTED: usize = 10;

impl Review {
    /// Both names, safe to print.
    pub(super) fn names(&self) -> [String; 2] {
        Player::BOTH.map(|player| self.name(player))
    }

    pub(super) fn name(&self, player: Player) -> String {
        shown_name(&self.players[player.index()].name, player)
    }

    #[doc(hidden)]
    pub fn title(&self) -> String {
        let [left, right] = self.names();
        let [left_points, right_points] = self.score;
        let format = match self.length {
            0 => "money play".into(),
            length => format!("match to {length}"),
        };
        format!("{left} {left_points}–{right_points} {right}, {format}")
    }

    pub(super) fn totals(&self) -> Table<8> {
        let rows = Player::BOTH.map(|player| row(self.name(player), &self.players[player.index()]));
        Table {
            headings: [
                "Player",
                "PR",
                "Checker",
                "Cube",
                "Decisions",
                "Errors",
                "Blunders",
                "Luck",
            ],
            rows: rows.into(),
        }
    }

    /// How the decisions were judged, in words that can follow "judged".
    pub(super) fn method(&self) -> String {
        let first = at_level(&self.level);
        match &self.second_pass {
            Some(level) => format!("{first}, and apparent errors again {}", at_level(level)),
            None => first,
        }
    }
}

fn at_level(level: &str) -> String {
    match level {
        "deep" => "at the deep level".into(),
        depth => format!("at {depth}"),
    }
}

fn row(name: String, own: &Performance) -> [String; 8] {
    let decisions = format!(
        "{} ({}/{}/{})",
        own.decisions, own.checker_decisions, own.double_decisions, own.take_decisions
    );
    [
        name,
        shown_rating((own.decisions > 0).then_some(own.performance_rating)),
        shown_rating(own.checker_rating),
        shown_rating(own.cube_rating),
        decisions,
        own.errors.to_string(),
        own.blunders.to_string(),
        format!("{:+.2}", own.luck),
    ]
}

/// What the totals mean.
pub(super) fn legend() -> String {
    format!(
        "PR = {RATING_SCALE} × equity lost ÷ decisions; lower is better. \
         Checker and Cube are the PR of each.\n\
         Decisions (plays/doubles/answers) leave out forced plays and obvious no-doubles.\n\
         An error loses {}, a blunder {}.",
        EQUITY.error, EQUITY.blunder,
    )
}

impl fmt::Display for Review {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}, judged {}\n", self.title(), self.method())?;
        write!(f, "{}\n\n{}", self.totals(), legend())?;

        let mut blunders = self.mistakes();
        blunders.retain(|mistake| mistake.grade == Grade::Blunder);
        if !blunders.is_empty() {
            write!(f, "\n\nThe worst blunders:")?;
        }
        for blunder in blunders.iter().take(MAX_LISTED) {
            write!(
                f,
                "\n  {:.3}  Game {}, Turn {}: {} {}: {} instead of {}",
                blunder.loss,
                blunder.game,
                blunder.turn,
                blunder.shown_name(),
                blunder.question(),
                blunder.played,
                blunder.best,
            )?;
        }

        for warning in self.warnings.iter().take(MAX_LISTED) {
            write!(f, "\nWarning, {}", printable(warning))?;
        }
        Ok(())
    }
}
