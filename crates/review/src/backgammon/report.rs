//! A review for the terminal and for the browser.

use std::fmt;

use oihan_backgammon::Player;
use oihan_records::backgammon::{Ending, Game, Match};

use super::{Decision, Kind, Performance, Review, picture};
use crate::html::{Page, text_table};
use crate::svg::{BETTER, PLAYED};
use crate::{Grade, shown};

const FORMULA: &str = "PR = 500 × equity lost ÷ decisions. Forced plays and obvious no-doubles are not decisions. An error loses 0.02, a blunder 0.08.";

fn name(name: &str, player: Player) -> String {
    shown(name, &format!("Player {}", player.index() + 1))
}

pub(super) fn game_heading(record: &Match, game: &Game, number: usize) -> String {
    let how = match game.ending {
        Ending::Passed => " on a passed double",
        Ending::Resigned => " by resignation",
        Ending::Forfeited => " by forfeit",
        _ => "",
    };
    let result = game.winner.map_or("unfinished".into(), |winner| {
        format!(
            "{} wins {}{how}",
            name(&record.players[winner.index()], winner),
            game.points
        )
    });
    format!(
        "Game {number}, at {}–{}: {result}",
        game.score_before[0], game.score_before[1]
    )
}

impl Decision {
    fn heading(&self) -> String {
        let question = self.dice.as_ref().map_or_else(
            || {
                if self.kind == Kind::Take {
                    "is doubled"
                } else {
                    "on roll"
                }
                .into()
            },
            |dice| format!("to play {dice}"),
        );
        format!(
            "Turn {}: {} {question}",
            self.turn,
            name(&self.name, self.player)
        )
    }
}

impl Review {
    fn names(&self) -> [String; 2] {
        [Player::Zero, Player::One].map(|player| name(&self.players[player.index()].name, player))
    }

    fn title(&self) -> String {
        let ([left, right], format) = (
            self.names(),
            if self.length == 0 {
                "money play".into()
            } else {
                format!("match to {}", self.length)
            },
        );
        format!(
            "{left} {}–{} {right}, {format}",
            self.score[0], self.score[1]
        )
    }

    fn totals(&self) -> Vec<Vec<String>> {
        let head = [
            "Player",
            "PR",
            "Error rate",
            "Decisions",
            "Errors",
            "Blunders",
            "Checker",
            "Cube",
            "Luck",
        ]
        .map(String::from)
        .to_vec();
        let row = |(name, own): (String, &Performance)| {
            let [rating, rate] =
                [own.performance_rating, own.error_rate].map(|figure| format!("{figure:.1}"));
            let [decisions, errors, blunders] =
                [own.decisions, own.errors, own.blunders].map(|count| count.to_string());
            vec![
                name,
                rating,
                rate,
                decisions,
                errors,
                blunders,
                format!("{:.3}", own.checker_loss),
                format!("{:.3}", own.cube_loss),
                format!("{:+.2}", own.luck),
            ]
        };
        [head]
            .into_iter()
            .chain(self.names().into_iter().zip(&self.players).map(row))
            .collect()
    }

    /// A page with the totals, a chart of the equity, and a board for each error and blunder. It loads nothing else.
    pub fn to_html(&self) -> String {
        let (mut page, [left, _]) = (Page::new(&self.title()), self.names());
        page.table(&self.totals());
        page.note(&format!("Judged at {}-ply. {FORMULA}", self.plies));
        page.note(&self.warnings.join("\n"));
        let mut games = vec![Vec::new(); self.games.len()];
        self.decisions
            .iter()
            .for_each(|decision| games[decision.game - 1].push(decision));
        let sample = |decision: &&Decision| {
            let own = decision
                .match_winning_chance
                .unwrap_or(0.5 + decision.played_equity / 4.0);
            (
                if decision.player == Player::Zero {
                    own
                } else {
                    1.0 - own
                },
                decision.grade,
            )
        };
        let samples: Vec<Vec<_>> = games
            .iter()
            .map(|decisions| decisions.iter().map(sample).collect())
            .collect();
        match self.length {
            0 => page.chart(
                &format!("Equity of {left} for each unit on the cube"),
                ["−2", "0", "+2"],
                &samples,
            ),
            _ => page.chart(
                &format!("Match-winning chance of {left}"),
                ["0%", "50%", "100%"],
                &samples,
            ),
        }
        for ((heading, comment), decisions) in self.games.iter().zip(games) {
            page.heading(heading);
            page.note(comment);
            for decision in decisions
                .into_iter()
                .filter(|decision| decision.grade > Grade::Good)
            {
                let arrows: Vec<_> = decision
                    .plays
                    .iter()
                    .flat_map(|[played, best]| [(played, PLAYED), (best, BETTER)])
                    .collect();
                let board = picture::draw(&decision.position, &arrows);
                page.mistake(
                    board,
                    decision.grade,
                    &decision.heading(),
                    [&decision.played, &decision.best],
                    |page| {
                        let row = |(choice, equity): &(String, f64)| {
                            vec![
                                choice.clone(),
                                format!("{equity:+.3}"),
                                format!("{:.3}", decision.best_equity - equity),
                            ]
                        };
                        let head = ["Choice", "Equity", "Loss"].map(String::from).to_vec();
                        page.table(
                            &[head]
                                .into_iter()
                                .chain(decision.choices.iter().map(row))
                                .collect::<Vec<_>>(),
                        );
                        page.note(&decision.comment);
                        page.note(&decision.position.xgid());
                    },
                );
            }
        }
        page.finish()
    }
}

impl fmt::Display for Review {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}, judged at {}-ply\n\n{}\n{FORMULA}",
            self.title(),
            self.plies,
            text_table(&self.totals())
        )?;
        let mut blunders: Vec<_> = self
            .decisions
            .iter()
            .filter(|decision| decision.grade == Grade::Blunder)
            .collect();
        blunders.sort_by(|a, b| b.loss.total_cmp(&a.loss));
        if !blunders.is_empty() {
            write!(f, "\n\nThe worst blunders:")?;
        }
        for blunder in blunders.iter().take(10) {
            write!(
                f,
                "\n  {:.3}  Game {}, {}: {} instead of {}",
                blunder.loss,
                blunder.game,
                blunder.heading(),
                blunder.played,
                blunder.best
            )?;
        }
        self.warnings
            .iter()
            .take(10)
            .try_for_each(|warning| write!(f, "\nWarning, {warning}"))
    }
}
