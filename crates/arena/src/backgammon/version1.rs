//! The settings of a results file of version 1, which has them only in these words.

use super::Backgammon;
use crate::Settings;

/// Reads `Backgammon, money games, Jacoby, cube up to 1024, luck-adjusted` and its like.
pub fn settings(description: &str) -> Option<Settings> {
    let rules = description.strip_prefix("Backgammon, ")?;
    let has = |phrase: &str| rules.split(", ").any(|found| found == phrase);
    let numbers: Vec<u32> = rules
        .split(|c: char| !c.is_ascii_digit())
        .filter_map(|digits| digits.parse().ok())
        .collect();

    let cube_limit = if has("no cube") { 1 } else { *numbers.last()? };
    let settings = Settings::new()
        .with("game", Backgammon::NAME)
        .with("cube_limit", cube_limit)
        .with("luck_adjusted", has("luck-adjusted"));

    if has("money games") {
        let settings = settings.with("jacoby", has("Jacoby"));
        return Some(settings.with("beavers", has("beavers")));
    }

    // A match is `matches to 7 from [0, 0]`.
    let &[length, first_score, second_score] = numbers.first_chunk()?;
    let settings = settings
        .with("length", length)
        .with("score", [first_score, second_score]);
    Some(settings.with("crawford", has("Crawford")))
}
