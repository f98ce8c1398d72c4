//! Hints, and warnings of blunders.

use oihan::Grade;
use oihan::backgammon::{Action, CubeAction, CubeResponse, Engine, Play, Position, Settings};

use crate::Result;

/// How many plays a hint shows.
const HINTED_PLAYS: usize = 3;

/// What a person's choice gives up.
struct Judgement {
    loss: f64,
    /// The better choice, in words that can follow "Better was".
    better: String,
}

pub fn hint(engine: &mut Engine, position: &Position) -> Result<String> {
    let settings = Settings::default();
    if position.dice().is_none() {
        return Ok(format!("Hint: {}", engine.cube(position, &settings)?));
    }

    let ranked = engine.analyse(position, &settings)?;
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
pub fn warning(engine: &mut Engine, position: &Position, action: Action) -> Result<Option<String>> {
    let Judgement { loss, better } = match action {
        Action::Play(play) => judge_play(engine, position, play)?,
        Action::Roll => judge_roll(engine, position)?,
        Action::Double => judge_double(engine, position)?,
        Action::Take => judge_answer(engine, position, CubeResponse::Take)?,
        Action::Pass => judge_answer(engine, position, CubeResponse::Pass)?,
        Action::Beaver => judge_answer(engine, position, CubeResponse::Beaver)?,
    };

    if Grade::of_equity_loss(loss) != Grade::Blunder {
        return Ok(None);
    }
    Ok(Some(match action {
        Action::Roll => format!("Blunder: rolling would lose {loss:.3}. Better is {better}."),
        _ => format!("Blunder: that loses {loss:.3}. Better was {better}; undo takes it back."),
    }))
}

fn judge_play(engine: &mut Engine, position: &Position, play: Play) -> Result<Judgement> {
    let settings = Settings::default();
    let best = engine.best_play(position, &settings)?;

    // The search may have dropped the person's play early, so both are scored at the full depth.
    let ranked = engine.compare(position, &[best, play], &settings)?;
    let loss = if ranked[0].play == play {
        0.0
    } else {
        ranked[0].evaluation.equity - ranked[1].evaluation.equity
    };

    Ok(Judgement {
        loss,
        better: best.to_string(),
    })
}

fn judge_roll(engine: &mut Engine, position: &Position) -> Result<Judgement> {
    let cube = engine.cube(position, &Settings::default())?;
    Ok(Judgement {
        loss: cube.equity() - cube.no_double,
        better: "to double".into(),
    })
}

fn judge_double(engine: &mut Engine, position: &Position) -> Result<Judgement> {
    let cube = engine.cube(position, &Settings::default())?;
    let better = match cube.action {
        CubeAction::TooGood => "to play on",
        _ => "not to double",
    };

    Ok(Judgement {
        loss: cube.equity() - cube.equity_if(cube.response),
        better: better.into(),
    })
}

fn judge_answer(
    engine: &mut Engine,
    position: &Position,
    answer: CubeResponse,
) -> Result<Judgement> {
    let cube = engine.cube(position, &Settings::default())?;

    // The equities are the doubler's, so the answer loses what the doubler gains.
    Ok(Judgement {
        loss: cube.equity_if(answer) - cube.equity_if(cube.response),
        better: format!("to {}", cube.response),
    })
}
