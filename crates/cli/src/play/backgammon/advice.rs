//! Hints, and warnings of blunders.

use oihan::Grade;
use oihan::backgammon::{Action, Engine, Judgement, Position, Settings};

use crate::Result;

/// How many plays a hint shows.
const HINTED_PLAYS: usize = 3;

pub fn hint(engine: &mut Engine, position: &Position) -> Result<String> {
    let settings = Settings::default();
    if position.dice().is_none() {
        return Ok(format!("Hint: {}", engine.cube(position, &settings)?));
    }

    // Only equities of one depth can be compared.
    let ranked = engine.analyse(position, &settings.candidates(HINTED_PLAYS))?;
    if ranked.is_empty() {
        return Ok("Hint: nothing can move".into());
    }

    let plays: Vec<String> = ranked
        .iter()
        .take(HINTED_PLAYS)
        .map(|choice| format!("{} ({:+.3})", choice.play, choice.evaluation.equity))
        .collect();
    Ok(format!("Hint: {}", plays.join(", ")))
}

/// A warning, if `action` would be a blunder.
pub fn warning(
    engine: &mut Engine,
    position: &Position,
    action: &Action,
) -> Result<Option<String>> {
    let judgement = Judgement::new(engine, position, action.clone(), &Settings::default())?;
    if judgement.grade != Grade::Blunder {
        return Ok(None);
    }

    let Judgement { loss, best, .. } = judgement;
    Ok(Some(match action {
        Action::Roll => format!("Blunder: rolling would lose {loss:.3}. Better is to double."),
        _ => format!("Blunder: that loses {loss:.3}. Better was {best}; undo takes it back."),
    }))
}
