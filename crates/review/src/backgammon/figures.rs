//! What an analyst filters decisions by.

use oihan_backgammon::Action;
use oihan_records::backgammon::{Match, Turn};
use serde::{Deserialize, Serialize};

use super::{Decision, Kind, PositionKind};

/// A decision's figures as flat columns. They belong to the player who decided, but for the cube's
/// equities, which are the doubler's.
#[derive(Clone, PartialEq, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Figures {
    /// What players would call the position.
    pub position_kind: PositionKind,
    /// In a cube decision, the equity of rolling.
    pub no_double: Option<f64>,
    /// That of a double that is taken.
    pub double_take: Option<f64>,
    /// That of one that is passed.
    pub double_pass: Option<f64>,
    /// The chance of a win after the best choice, if the game is played to the end.
    pub win: f32,
    /// That of winning a gammon or a backgammon.
    pub win_gammon: f32,
    /// That of losing one.
    pub lose_gammon: f32,
    /// The pip count before the decision.
    pub pips: u16,
    /// The opponent's.
    pub opponent_pips: u16,
    /// In a match, the points still needed.
    pub away: Option<u16>,
    /// The opponent's.
    pub opponent_away: Option<u16>,
    /// The best choice by the analysis that eXtreme Gammon stored in the file.
    pub xg_best: Option<String>,
    /// What was lost by that analysis, if it has the choice that was made.
    pub xg_loss: Option<f64>,
    /// Its level, in its own words.
    pub xg_level: Option<String>,
}

impl Figures {
    /// Those of one of the `record`'s decisions.
    pub(super) fn of(decision: &Decision, record: &Match) -> Figures {
        let position = &decision.position;
        let (pips, opponent_pips) = position.board_seen_by(decision.player).pips();
        let chances = decision.candidates.first().map(|best| best.probabilities);
        let cube = decision.cube.as_ref();

        let turn = || {
            record
                .games
                .get(decision.game.checked_sub(1)?)?
                .turns
                .get(decision.turn.checked_sub(1)?)
        };
        let verdict = turn().and_then(|turn| XgVerdict::of(turn, decision.kind));

        Figures {
            position_kind: PositionKind::of(position.board()),
            no_double: cube.map(|cube| cube.no_double),
            double_take: cube.map(|cube| cube.double_take),
            double_pass: cube.map(|cube| cube.double_pass),
            win: chances.map_or(0.0, |it| it.win),
            win_gammon: chances.map_or(0.0, |it| it.win_gammon),
            lose_gammon: chances.map_or(0.0, |it| it.lose_gammon),
            pips,
            opponent_pips,
            away: position.stakes().away(decision.player),
            opponent_away: position.stakes().away(decision.player.other()),
            xg_loss: verdict.as_ref().and_then(|it| it.loss),
            xg_level: verdict.as_ref().map(|it| it.level.to_owned()),
            xg_best: verdict.map(|it| it.best),
        }
    }
}

struct XgVerdict<'a> {
    best: String,
    loss: Option<f64>,
    level: &'a str,
}

impl XgVerdict<'_> {
    fn of(turn: &Turn, kind: Kind) -> Option<XgVerdict<'_>> {
        if kind == Kind::Checker {
            return XgVerdict::of_play(turn);
        }

        let cube = turn.xg.cube.as_ref()?;
        let [first, second] = match kind {
            Kind::Double => [
                ("no double", cube.no_double),
                ("double", cube.double_take.min(cube.double_pass)),
            ],
            _ => [("take", -cube.double_take), ("pass", -cube.double_pass)],
        };
        let (best, best_equity) = if first.1 >= second.1 { first } else { second };
        let made = match turn.action {
            Action::Double | Action::Pass => Some(second),
            Action::Beaver => None,
            _ => Some(first),
        };
        Some(XgVerdict {
            best: best.into(),
            loss: made.map(|(_, equity)| best_equity - equity),
            level: &cube.level,
        })
    }

    fn of_play(turn: &Turn) -> Option<XgVerdict<'_>> {
        let best = turn.xg.plays.first()?;
        let result = |play| turn.position.board().after(&play).ok();
        let reached = turn.action.play().and_then(result);
        let made = turn.xg.plays.iter().find(|it| result(it.play) == reached);
        Some(XgVerdict {
            best: best.play.to_string(),
            loss: made.map(|made| (best.equity - made.equity).max(0.0)),
            level: &best.level,
        })
    }
}
