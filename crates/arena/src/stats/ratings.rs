//! Bradley-Terry ratings, with errors from the pairs' own variance.

use std::f64::consts::LN_10;

use super::{Pentanomial, Z};

/// A player's place in a tournament.
#[derive(Clone, PartialEq, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Rating {
    /// The player's name.
    pub name: String,
    /// Elo above the average of the players.
    pub elo: f64,
    /// Half the width of its 95% interval.
    pub margin: f64,
    /// The games that it rests on.
    pub games: u64,
    /// The player's mean score in them.
    pub score: f64,
}

/// Inverts a positive definite matrix, which needs no pivoting.
fn inverse(mut matrix: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    for pivot in 0..matrix.len() {
        let scale = 1.0 / std::mem::replace(&mut matrix[pivot][pivot], 1.0);
        let source: Vec<f64> = matrix[pivot].iter().map(|value| value * scale).collect();
        for row in &mut matrix {
            let factor = std::mem::take(&mut row[pivot]);
            row.iter_mut()
                .zip(&source)
                .for_each(|(value, source)| *value -= factor * source);
        }
        matrix[pivot] = source;
    }
    matrix
}

/// The best rated first. Each matchup also counts half a drawn pair, which keeps a perfect score's rating finite.
pub(crate) fn ratings(names: &[String], matchups: &[([usize; 2], Pentanomial)]) -> Vec<Rating> {
    let (mut strengths, mut response) = (vec![0.0f64; names.len()], Vec::new());
    for _ in 0..50 {
        // The ones make the matrix invertible, and hold the average at zero.
        let (mut curvature, mut slope) = (
            vec![vec![1.0; names.len()]; names.len()],
            vec![0.0; names.len()],
        );
        for &([a, b], counts) in matchups {
            let (pairs, expected) = (
                counts.pairs() as f64,
                1.0 / (1.0 + (strengths[b] - strengths[a]).exp()),
            );
            let (surprise, weight) = (
                pairs * counts.moments().0 + 0.25 - (pairs + 0.5) * expected,
                (pairs + 0.5) * expected * (1.0 - expected),
            );
            for (own, other, sign) in [(a, b, 1.0), (b, a, -1.0)] {
                slope[own] += sign * surprise;
                curvature[own][own] += weight;
                curvature[own][other] -= weight;
            }
        }
        response = inverse(curvature);
        for (strength, row) in strengths.iter_mut().zip(&response) {
            *strength += row
                .iter()
                .zip(&slope)
                .map(|(response, slope)| response * slope)
                .sum::<f64>();
        }
    }
    let rating = |(player, name): (usize, &String)| {
        let (mut variance, mut pairs, mut points) = (0.0, 0, 0.0);
        for &([a, b], counts) in matchups {
            let (mean, spread) = counts.moments();
            variance += (response[player][a] - response[player][b]).powi(2)
                * (counts.pairs() as f64 + 0.5)
                * spread;
            if player == a || player == b {
                pairs += counts.pairs();
                points += counts.pairs() as f64 * if player == a { mean } else { 1.0 - mean };
            }
        }
        let (elo, margin) = (
            strengths[player] * 400.0 / LN_10,
            Z * variance.sqrt() * 400.0 / LN_10,
        );
        Rating {
            name: name.clone(),
            elo,
            margin,
            games: 2 * pairs,
            score: if pairs > 0 {
                points / pairs as f64
            } else {
                0.5
            },
        }
    };
    let mut table: Vec<Rating> = names.iter().enumerate().map(rating).collect();
    table.sort_by(|a, b| b.elo.total_cmp(&a.elo));
    table
}
