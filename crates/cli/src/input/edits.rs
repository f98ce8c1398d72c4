//! The flags that build or change a backgammon position.
//!
//! As in the diagram, X is the player on roll.

use clap::builder::BoolishValueParser;
use oihan::backgammon::{self, BAR, Board, Changes, Dice, Player, Position, Side};

use crate::Result;

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Changes to a backgammon position, where X is the player on roll")]
pub struct EditArgs {
    /// The dice, such as 31, or none for the moment before the roll
    #[arg(long, value_parser = roll)]
    dice: Option<Roll>,
    /// Put the other player on roll; the other changes then call that player X
    #[arg(long)]
    switch_turn: bool,
    /// X's checkers as POINT:COUNT, such as "bar:1 24:1 13:5 8:3 6:5"; any others are borne off
    #[arg(long, value_name = "LIST", value_parser = side)]
    checkers: Option<Side>,
    /// O's checkers, on the points as O numbers them
    #[arg(long, value_name = "LIST", value_parser = side)]
    opponent: Option<Side>,
    /// The match length, or 0 for money play
    #[arg(long)]
    length: Option<u16>,
    /// The points that X and O still need, such as 5-3; the match gets long enough
    #[arg(long, value_name = "X-O", value_parser = score, conflicts_with = "score")]
    away: Option<Score>,
    /// The points that X and O have won, such as 2-4
    #[arg(long, value_name = "X-O", value_parser = score)]
    score: Option<Score>,
    /// The cube's value
    #[arg(long, value_name = "VALUE")]
    cube: Option<u32>,
    /// Who owns the cube
    #[arg(long, ignore_case = true)]
    owner: Option<Owner>,
    /// This is the Crawford game; =no says that it is not
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new())]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "yes")]
    #[arg(hide_possible_values = true)]
    crawford: Option<bool>,
    /// Money play: gammons count only once the cube is turned
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new())]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "yes")]
    #[arg(hide_possible_values = true)]
    jacoby: Option<bool>,
    /// Money play: beavers are allowed
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new())]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "yes")]
    #[arg(hide_possible_values = true)]
    beavers: Option<bool>,
}

/// The dice, or `None` before they are thrown.
#[derive(Clone, Copy, PartialEq)]
struct Roll(Option<Dice>);

#[derive(Clone, Copy, PartialEq)]
struct Score {
    on_roll: u16,
    opponent: u16,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Owner {
    X,
    O,
    #[value(alias = "center", alias = "none")]
    Centre,
}

impl EditArgs {
    pub fn is_empty(&self) -> bool {
        *self == EditArgs::default()
    }

    /// Whether the flags give a whole board, so that no position need be named.
    pub fn has_both_sides(&self) -> bool {
        self.checkers.is_some() && self.opponent.is_some()
    }

    pub fn apply(&self, position: &Position) -> Result<Position> {
        if self.is_empty() {
            return Ok(*position);
        }

        let on_roll = if self.switch_turn {
            position.turn().other()
        } else {
            position.turn()
        };

        let mut changes = Changes::default();
        changes.turn = Some(on_roll);
        changes.board = Some(self.board(&position.board_seen_by(on_roll))?);
        changes.dice = self.dice.map(|Roll(dice)| dice);
        changes.length = self.length;
        changes.away = self.away.map(|away| [away.on_roll, away.opponent]);
        changes.score = self.score.map(|score| score.by_player(on_roll));
        changes.cube = self.cube;
        changes.cube_owner = self.owner.map(|owner| owner.player(on_roll));
        changes.crawford = self.crawford;
        changes.jacoby = self.jacoby;
        changes.beavers = self.beavers;
        Ok(position.changed(&changes)?)
    }

    fn board(&self, old: &Board) -> Result<Board> {
        let mover = self.checkers.unwrap_or(*old.mover());
        let opponent = self.opponent.unwrap_or(*old.opponent());
        Ok(Board::new(mover, opponent)?)
    }
}

impl Score {
    fn by_player(self, on_roll: Player) -> [u16; 2] {
        let mut score = [self.opponent; 2];
        score[on_roll.index()] = self.on_roll;
        score
    }
}

impl Owner {
    fn player(self, on_roll: Player) -> Option<Player> {
        match self {
            Owner::X => Some(on_roll),
            Owner::O => Some(on_roll.other()),
            Owner::Centre => None,
        }
    }
}

fn roll(text: &str) -> Result<Roll, backgammon::Error> {
    if text.trim().eq_ignore_ascii_case("none") {
        return Ok(Roll(None));
    }
    Ok(Roll(Some(text.parse()?)))
}

fn score(text: &str) -> Result<Score, &'static str> {
    let numbers: Vec<_> = text
        .split(['-', '–', ':', ','])
        .map(|number| number.trim().parse())
        .collect();

    match numbers[..] {
        [Ok(on_roll), Ok(opponent)] => Ok(Score { on_roll, opponent }),
        _ => Err("expected two whole numbers, such as 2-4"),
    }
}

fn side(text: &str) -> Result<Side, String> {
    let mut stacks = Vec::new();
    for word in text.split([' ', ',']).filter(|word| !word.is_empty()) {
        let wrong = || format!("`{word}` is no POINT:COUNT, such as 13:5 or bar:1");
        let (point, count) = word.split_once(':').ok_or_else(wrong)?;

        let point = if point.eq_ignore_ascii_case("bar") {
            BAR
        } else {
            point.parse().map_err(|_| wrong())?
        };
        stacks.push((point, count.parse().map_err(|_| wrong())?));
    }
    Side::from_points(stacks).map_err(|error| error.to_string())
}
