//! The settings of a results file of version 1, which has them only in these words.

use super::BasoXake;
use crate::Settings;

/// Reads `Baso Xake, 100 nodes a move, 2 openings (e61496f4) and 0 random plies` and its like.
pub fn settings(description: &str) -> Option<Settings> {
    let (control, openings) = description.strip_prefix("Baso Xake, ")?.split_once(", ")?;

    let settings = Settings::new().with("game", BasoXake::NAME);
    with_openings(with_time_control(settings, control)?, openings)
}

fn with_time_control(settings: Settings, text: &str) -> Option<Settings> {
    let count = |text: &str| text.parse::<u64>().ok();
    let seconds = |text: &str| text.parse::<f64>().ok();

    Some(match text.split(' ').collect::<Vec<_>>()[..] {
        [time, "s", "a", "move"] => settings.with("time", seconds(time)?),
        [nodes, "nodes", "a", "move"] => settings.with("nodes", count(nodes)?),
        ["depth", depth] => settings.with("depth", count(depth)?),
        [clock, "s"] => {
            let (base, increment) = clock.split_once('+')?;
            settings
                .with("clock", seconds(base)?)
                .with("increment", seconds(increment)?)
        }
        _ => return None,
    })
}

fn with_openings(settings: Settings, text: &str) -> Option<Settings> {
    let count = |text: &str| text.parse::<u64>().ok();
    let words: Vec<&str> = text.strip_suffix(" random plies")?.split(' ').collect();

    Some(match words[..] {
        [plies] => settings.with("random_plies", count(plies)?),
        [openings, "openings", digest, "and", plies] => settings
            .with("openings", count(openings)?)
            .with("opening_positions", digest.trim_matches(['(', ')']))
            .with("random_plies", count(plies)?),
        _ => return None,
    })
}
