//! The end of a game: its result, and how well each person played.

use oihan::backgammon::record::Ending;
use oihan::backgammon::{Performance, Player, Review, Settings, Win};

use super::BackgammonGame;
use crate::Result;
use crate::output::counted;
use crate::play::log::{Log, Tone};

impl BackgammonGame {
    /// Who has won the game and by how much, once it is over.
    pub(super) fn result(&self) -> Option<String> {
        let game = self.game();
        let winner = self.name(game.winner?);

        let size = match (game.ending, game.position.winner()) {
            (Ending::BorneOff, Some((_, Win::Single))) => "a single game",
            (Ending::BorneOff, Some((_, Win::Gammon))) => "a double game (gammon)",
            (Ending::BorneOff, Some((_, Win::Backgammon))) => "a triple game (backgammon)",
            (Ending::Resigned, _) => "by resignation",
            _ => "the game",
        };
        let points = counted(game.points as usize, "point");
        let and_more = match self.record.winner() {
            Some(_) => ", and the match",
            None => "",
        };
        Some(format!("{winner} wins {size}: {points}{and_more}."))
    }

    /// If the game is over, tells its result and each person's performance rating.
    pub(super) fn announce_result(&mut self, log: &mut Log) -> Result {
        let Some(result) = self.result() else {
            return Ok(());
        };
        log.add(Tone::Result, result);

        let mut rated = self.record.clone();
        let span = if rated.winner().is_some() {
            "the match"
        } else {
            rated.games = vec![self.game().clone()];
            "this game"
        };
        let review = Review::new(&mut self.engine, &rated, &Settings::default(), |_, _| {})?;

        for player in [Player::Zero, Player::One] {
            let performance = &review.players[player.index()];
            if self.skill_of(player).is_none() && performance.decisions > 0 {
                log.add(Tone::Plain, rating(performance, span));
            }
        }
        Ok(())
    }
}

fn rating(performance: &Performance, span: &str) -> String {
    format!(
        "{}: PR {:.1} in {span}, with {} and {} in {}.",
        performance.name,
        performance.performance_rating,
        counted(performance.errors, "error"),
        counted(performance.blunders, "blunder"),
        counted(performance.decisions, "decision"),
    )
}
