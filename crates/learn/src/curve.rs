//! A model's rating against its earlier selves.

use std::fmt::Write;

/// A 95% interval reaches this many standard errors.
const REACH: f64 = 1.96;

/// One of a model's selves, as rated by games against the best before it. In those games each side
/// makes the move that looks best, so a search usually shows smaller differences.
#[derive(Clone, Copy, PartialEq, Debug, Default)]
#[non_exhaustive]
pub struct Checkpoint {
    /// The games of self-play that it had learnt from.
    pub games: u64,
    /// Its Elo over the first checkpoint.
    pub rating: f64,
    /// Half the width of the rating's 95% interval.
    pub margin: f64,
    /// Whether it became the model.
    pub is_kept: bool,
}

/// A lead in Elo.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lead {
    pub elo: f64,
    pub standard_error: f64,
}

impl Lead {
    /// From the half points of each pair of games. Half a pair won and half a pair lost are added,
    /// so that a few results that are all alike prove nothing.
    pub fn of(pairs: &[u8]) -> Lead {
        const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;

        let scores = || pairs.iter().map(|&points| f64::from(points) / 4.0);
        let count = pairs.len() as f64 + 1.0;
        let mean = (scores().sum::<f64>() + 0.5) / count;
        let mean_square = (scores().map(|score| score * score).sum::<f64>() + 0.5) / count;

        let standard_error = ((mean_square - mean * mean) / count).sqrt();
        Lead {
            elo: ELO_PER_LOGIT * (mean / (1.0 - mean)).ln(),
            standard_error: ELO_PER_LOGIT * standard_error / (mean * (1.0 - mean)),
        }
    }
}

impl Checkpoint {
    /// The one that the others are rated against.
    pub(crate) fn first(games: u64) -> Checkpoint {
        Checkpoint {
            games,
            is_kept: true,
            ..Checkpoint::default()
        }
    }

    /// The checkpoint that has this `lead` over this one.
    pub(crate) fn followed_by(&self, lead: Lead, games: u64, is_kept: bool) -> Checkpoint {
        Checkpoint {
            games,
            rating: self.rating + lead.elo,
            margin: self.margin.hypot(REACH * lead.standard_error),
            is_kept,
        }
    }
}

/// What the last third of the games has gained, and its margin.
pub(crate) fn recent_gain(curve: &[Checkpoint]) -> Option<(f64, f64)> {
    let (last, earlier) = curve.split_last()?;
    let mut kept = earlier.iter().filter(|each| each.is_kept);
    let first = kept.next()?;
    let base = kept
        .rfind(|each| each.games <= last.games / 3 * 2)
        .unwrap_or(first);

    // Each rating rests on those that were kept before it, so their errors cancel.
    let variance = last.margin.powi(2) - base.margin.powi(2);
    Some((last.rating - base.rating, variance.max(0.0).sqrt()))
}

/// The ratings by games, with their intervals as a band.
pub(crate) fn to_svg(curve: &[Checkpoint]) -> String {
    const LEFT: f64 = 60.0;
    const RIGHT: f64 = 500.0;
    const TOP: f64 = 30.0;
    const BOTTOM: f64 = 250.0;

    let most_games = curve.last().map_or(1, |last| last.games.max(1));
    let lowest = curve
        .iter()
        .map(|it| it.rating - it.margin)
        .fold(0.0, f64::min);
    let highest = curve
        .iter()
        .map(|it| it.rating + it.margin)
        .fold(1.0, f64::max);
    let y = |rating: f64| BOTTOM - (BOTTOM - TOP) * (rating - lowest) / (highest - lowest);
    let points = |margins: f64| {
        curve.iter().map(move |each| {
            let x = LEFT + (RIGHT - LEFT) * each.games as f64 / most_games as f64;
            format!("{x:.1},{:.1} ", y(each.rating + margins * each.margin))
        })
    };

    let mut grid = String::new();
    let decade = 10_f64.powf(((highest - lowest) / 2.0).max(1.0).log10().floor());
    let step = if highest - lowest > 8.0 * decade {
        2.0 * decade
    } else {
        decade
    };
    for line in (lowest / step).ceil() as i64..=(highest / step).floor() as i64 {
        let rating = line as f64 * step;
        let y = y(rating);
        let _ = write!(
            grid,
            r##"<path d="M{LEFT} {y:.1}H{RIGHT}" stroke="#ddd"/><text x="52" y="{y:.1}" dy="4" text-anchor="end">{rating}</text>"##
        );
    }

    let band = String::from_iter(points(1.0).chain(points(-1.0).rev()));
    let line = String::from_iter(points(0.0));
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="520" height="285" viewBox="0 0 520 285" font-family="sans-serif" font-size="12">
<rect width="520" height="285" fill="#fff"/>{grid}
<polygon points="{band}" fill="#2b7a4b" opacity="0.2"/>
<polyline points="{line}" fill="none" stroke="#2b7a4b" stroke-width="2"/>
<text x="{LEFT}" y="18">Elo over its first self, with the 95% interval</text>
<text x="{LEFT}" y="272">0</text><text x="{RIGHT}" y="272" text-anchor="end">{most_games} games</text>
</svg>
"##
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lead_has_the_usual_scale_and_error() {
        let pairs = [[4; 3_000].as_slice(), &[0; 1_000]].concat();
        let lead = Lead::of(&pairs);
        assert!((lead.elo - 190.8).abs() < 0.2, "{lead:?}");
        assert!((lead.standard_error - 6.34).abs() < 0.02, "{lead:?}");
    }

    #[test]
    fn two_won_pairs_prove_nothing() {
        let lead = Lead::of(&[4, 4]);
        assert!(lead.elo < 1.5 * lead.standard_error, "{lead:?}");
    }
}
