//! What the games between two players show.

use super::GameRecord;
use super::pairs::{Counted, Pair};
use crate::stats::{Interval, Pentanomial, Sample};

/// The results of one player against another, seen by the first.
///
/// Only finished pairs of games count. Wins, draws, losses, forfeits and times cover all of those.
/// The other figures leave out the repeated pairs, which are no new evidence.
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
    /// The pairs in which a game repeats an earlier one move for move.
    pub repeated_pairs: u64,
    /// The other pairs, by their total score.
    pub pentanomial: Pentanomial,
    /// The mean score of a game, from 0 to 1.
    pub score: Interval,
    /// The same as an Elo difference.
    pub elo: Interval,
    /// The same as [normalised Elo](Pentanomial::normalised_elo).
    pub normalised_elo: Interval,
    /// The likelihood of superiority, by the most precise of the measures here. It is above 97.5%
    /// exactly when that measure's interval lies above even.
    pub los: f64,
    /// Points won per game, in games played for points.
    pub points: Option<Interval>,
    /// The points, or else the score, with the luck of the dice taken out.
    pub luck_adjusted: Option<Interval>,
    /// Each player's mean time for a decision.
    pub seconds_per_move: [f64; 2],
}

/// The running totals behind a [`Matchup`]. Arrays are indexed by its players, and not by seat.
#[derive(Default)]
pub struct Tally {
    wins: [u64; 2],
    draws: u64,
    forfeits: [u64; 2],
    moves: [f64; 2],
    seconds: [f64; 2],

    counted: Counted,
    repeated_pairs: u64,
    pentanomial: Pentanomial,
    points: Sample,
    luck_adjusted: Sample,
}

impl Tally {
    pub fn add(&mut self, pair: Pair) {
        self.add_game(&pair.first.record, [0, 1]);
        self.add_game(&pair.second.record, [1, 0]);

        if self.counted.admit(pair) {
            self.add_evidence(pair);
        } else {
            self.repeated_pairs += 1;
        }
    }

    fn add_game(&mut self, game: &GameRecord, player_in: [usize; 2]) {
        match game.verdict.winner() {
            Some(seat) => self.wins[player_in[seat]] += 1,
            None => self.draws += 1,
        }
        if let Some(seat) = game.verdict.seat_at_fault() {
            self.forfeits[player_in[seat]] += 1;
        }

        for (seat, player) in player_in.into_iter().enumerate() {
            self.moves[player] += game.moves[seat] as f64;
            self.seconds[player] += game.seconds[seat];
        }
    }

    fn add_evidence(&mut self, pair: Pair) {
        self.pentanomial.add(pair.score());

        let points = pair.mean_of(|verdict| verdict.points);
        if let Some(points) = points {
            self.points.add(points);
        }
        if let Some(luck) = pair.mean_of(|verdict| verdict.luck) {
            let result = points.unwrap_or(pair.score() / 2.0);
            self.luck_adjusted.add(result - luck);
        }
    }

    pub fn matchup(&self, players: [String; 2]) -> Matchup {
        let score = self.pentanomial.score();
        let points = self.points.cautious_interval();
        let luck_adjusted = self.luck_adjusted.cautious_interval();

        let most_precise = luck_adjusted.or(points).unwrap_or(score);
        let even = if points.is_some() { 0.0 } else { 0.5 };
        let mean_time = |player: usize| self.seconds[player] / self.moves[player].max(1.0);

        Matchup {
            players,
            wins: self.wins[0],
            draws: self.draws,
            losses: self.wins[1],
            forfeits: self.forfeits,
            repeated_pairs: self.repeated_pairs,
            pentanomial: self.pentanomial,
            score,
            elo: score.to_elo(),
            normalised_elo: self.pentanomial.normalised_elo(),
            los: most_precise.chance_above(even),
            points,
            luck_adjusted,
            seconds_per_move: [0, 1].map(mean_time),
        }
    }
}
