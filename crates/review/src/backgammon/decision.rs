//! A judgement in its place in a match.

use oihan_backgammon::{Action, Player, Position};
use oihan_backgammon_engine::MatchEquityTable;
use oihan_records::backgammon::Match;
use serde::{Deserialize, Serialize};

use super::analysis::Finding;
use super::{Candidate, CubeError, CubeTable, Figures, GamePhase, Kind};
use crate::Grade;
use crate::text::shown;

/// One decision of a match. Equities are normalised, and belong to the player who decided.
///
/// It serialises as one row, which is flat but for `candidates` and `cube`.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Decision {
    /// The game, counted from 1.
    pub game: usize,
    /// The turn of that game in the record, counted from 1.
    pub turn: usize,
    /// The line of the file.
    pub line: usize,
    /// Who decided. It serialises as 0 or 1.
    #[serde(with = "as_index")]
    pub player: Player,
    /// That player's name.
    pub name: String,
    /// What was decided.
    pub kind: Kind,
    /// The position, with its dice or the double on offer. It serialises as an XGID.
    #[serde(rename = "xgid", with = "as_xgid")]
    pub position: Position,
    /// The dice of a checker play, such as `31`.
    pub dice: Option<String>,
    /// What was done.
    pub played: String,
    /// What was best.
    pub best: String,
    /// The equity of what was done, searched as deep as the best.
    pub played_equity: f64,
    /// The equity of the best.
    pub best_equity: f64,
    /// The difference. An illegal or unplayed roll is not judged, and loses nothing.
    pub loss: f64,
    /// An error from 0.02, a blunder from 0.08.
    pub grade: Grade,
    /// Whether it counts towards the rating; see [`Tally`](super::Tally).
    pub counted: bool,
    /// Whether the play broke the rules.
    pub illegal: bool,
    /// How much better than average the roll was.
    pub luck: Option<f64>,
    /// In a match, the player's chance of winning it after the decision.
    pub match_winning_chance: Option<f64>,
    /// The rolls that were looked ahead.
    pub plies: u32,
    /// The record's comment.
    pub comment: String,
    /// How it was judged: `deep`, or a depth such as `2-ply`.
    pub level: String,
    /// The part of the game that it belongs to.
    pub phase: GamePhase,
    /// What kind of mistake it was, if it was a wrong cube decision.
    pub cube_error: Option<CubeError>,
    /// More columns, which serialise among the others.
    #[serde(flatten)]
    pub figures: Figures,
    /// The best few choices, best first, and the one that was made.
    pub candidates: Vec<Candidate>,
    /// The equities of a cube decision, unless the cube is unavailable.
    pub cube: Option<CubeTable>,
}

mod as_index {
    use oihan_backgammon::Player;
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(player: &Player, serializer: S) -> Result<S::Ok, S::Error> {
        player.index().serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Player, D::Error> {
        match u8::deserialize(deserializer)? {
            0 => Ok(Player::Zero),
            1 => Ok(Player::One),
            other => Err(Error::custom(format!("a player is 0 or 1, not {other}"))),
        }
    }
}

mod as_xgid {
    use oihan_backgammon::Position;
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(position: &Position, serializer: S) -> Result<S::Ok, S::Error> {
        position.xgid().serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Position, D::Error> {
        Position::from_stored_xgid(&String::deserialize(deserializer)?).map_err(Error::custom)
    }
}

impl Decision {
    pub(super) fn new(record: &Match, finding: Finding, table: &MatchEquityTable) -> Decision {
        let Finding {
            place,
            judgement,
            luck,
        } = finding;
        let game = &record.games[place.game];
        let turn = &game.turns[place.turn];

        // A turn with dice is two decisions, if the player could have doubled first. Its comment
        // goes with the play.
        let precedes_the_roll = judgement.kind == Kind::Double && turn.position.dice().is_some();
        let (position, comment) = if precedes_the_roll {
            (turn.position.with_dice(None), String::new())
        } else {
            (turn.position, turn.comment.clone())
        };

        let played = match &turn.action {
            Action::IllegalPlay(_) | Action::Roll if !precedes_the_roll => words(&turn.action),
            _ => judgement.played,
        };
        let match_winning_chance =
            match_winning_chance(table, &position, turn.player, judgement.played_equity);

        let mut decision = Decision {
            game: place.game + 1,
            turn: place.turn + 1,
            line: turn.line,
            player: turn.player,
            name: record.players[turn.player.index()].clone(),
            kind: judgement.kind,
            position,
            dice: position.dice().map(|dice| dice.to_string()),
            played,
            best: judgement.best,
            played_equity: judgement.played_equity,
            best_equity: judgement.best_equity,
            loss: judgement.loss,
            grade: judgement.grade,
            counted: judgement.counted,
            illegal: !precedes_the_roll && matches!(turn.action, Action::IllegalPlay(_)),
            luck,
            match_winning_chance,
            plies: judgement.plies,
            comment,
            level: judgement.candidates[0].level.clone(),
            phase: GamePhase::of_turn(game, place.turn),
            cube_error: judgement.cube_error,
            candidates: judgement.candidates,
            cube: judgement.cube,
            figures: Figures::default(),
        };
        decision.figures = Figures::of(&decision, record);
        decision
    }

    /// The player's name, safe to print.
    pub(super) fn shown_name(&self) -> String {
        shown_name(&self.name, self.player)
    }

    /// What kind of mistake it is, if it is one: `checker play`, or the name of a cube error.
    pub(super) fn fault(&self) -> String {
        match self.cube_error {
            Some(error) => error.to_string(),
            None => "checker play".into(),
        }
    }

    /// What was to be decided, in words that can follow the player's name.
    pub(super) fn question(&self) -> String {
        match (&self.dice, self.kind) {
            (Some(dice), _) => format!("to play {dice}"),
            (None, Kind::Take) => "is doubled".into(),
            (None, _) => "on roll".into(),
        }
    }
}

pub(super) fn shown_name(name: &str, player: Player) -> String {
    shown(name, &format!("Player {}", player.index() + 1))
}

/// What a player did, without the dice.
pub(super) fn words(action: &Action) -> String {
    match action {
        Action::Play(play) => play.to_string(),
        Action::IllegalPlay(play) => play.text.as_deref().unwrap_or("an illegal play").into(),
        Action::Roll => "not played".into(),
        other => other.name().into(),
    }
}

/// The chance that a normalised equity stands for: -1 is losing the cube's value, and 1 winning it.
fn match_winning_chance(
    table: &MatchEquityTable,
    position: &Position,
    player: Player,
    equity: f64,
) -> Option<f64> {
    let stakes = position.stakes();
    let points = i64::from(stakes.cube().value());
    let if_won = table.chance_after(stakes, player, points).ok()?;
    let if_lost = table.chance_after(stakes, player, -points).ok()?;

    let chance = if_lost + (if_won - if_lost) * (equity + 1.0) / 2.0;
    Some(chance.clamp(0.0, 1.0))
}
