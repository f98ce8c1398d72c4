//! Setting up a backgammon position by hand.

use maud::{Markup, html};
use oihan::backgammon::{BAR, Board, Changes, Dice, Format, OFF, Player, Position, Side};
use oihan_review::html::Picture;
use serde::{Deserialize, Serialize};

use super::Command;
use crate::Result;
use crate::board::app::Message;
use crate::board::subject::{LONGEST_MATCH, stakes_name};
use crate::board::view::{Mark, Route, button, choice, menu, tick_box};

/// The players, by the colour of their checkers.
pub const NAMES: [&str; 2] = ["Light", "Dark"];

const CUBES: [u32; 6] = [2, 4, 8, 16, 32, 64];

/// What a click on the board does.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Tool {
    Move,
    AddLight,
    AddDark,
    Remove,
}

/// One change. Players are 0 and 1, and places are as their player numbers them.
#[derive(Clone, Serialize, Deserialize)]
pub enum Edit {
    Checker {
        player: usize,
        from: u8,
        to: u8,
    },
    /// Leaves each side one checker, since a game needs that.
    Clear,
    Opening,
    Turn(usize),
    Dice(Option<[u8; 2]>),
    Length(u16),
    Score([u16; 2]),
    Cube(u32, Option<usize>),
    Crawford(bool),
    Jacoby(bool),
    Beavers(bool),
}

impl From<Edit> for Message {
    fn from(edit: Edit) -> Message {
        Command::Edit { edit }.into()
    }
}

fn player_of(index: usize) -> Result<Player> {
    Ok(*Player::BOTH.get(index).ok_or("there is no such player")?)
}

impl Edit {
    pub fn apply(self, position: &Position) -> Result<Position> {
        let mut changes = Changes::default();
        match self {
            Edit::Checker { player, from, to } => {
                let player = player_of(player)?;
                let board = moved(&position.board_seen_by(player), from, to)?;
                changes.board = Some(if player == position.turn() {
                    board
                } else {
                    board.flipped()
                });
            }
            Edit::Clear => {
                let last_checker = Side::from_points([(1, 1)])?;
                changes.board = Some(Board::new(last_checker, last_checker)?);
            }
            Edit::Opening => changes.board = Some(Board::START),
            Edit::Turn(player) => changes.turn = Some(player_of(player)?),
            Edit::Dice(dice) => {
                changes.dice = Some(dice.map(|[one, other]| Dice::new(one, other)).transpose()?)
            }
            Edit::Length(length) => {
                let most = length.saturating_sub(1);
                changes.length = Some(length);
                changes.score = Some(position.stakes().score().map(|points| points.min(most)));
            }
            Edit::Score(score) => changes.score = Some(score),
            Edit::Cube(value, owner) => {
                changes.cube = Some(value);
                changes.cube_owner = Some(owner.map(player_of).transpose()?);
            }
            Edit::Crawford(is_on) => changes.crawford = Some(is_on),
            Edit::Jacoby(is_on) => changes.jacoby = Some(is_on),
            Edit::Beavers(is_on) => changes.beavers = Some(is_on),
        }
        Ok(position.changed(&changes)?)
    }
}

/// The board with one of the mover's checkers put somewhere else. A lone opponent there is hit.
fn moved(board: &Board, from: u8, to: u8) -> Result<Board> {
    if from.max(to) > BAR || count(board.mover(), from) == 0 {
        return Err("there is no checker to put there; take one off first".into());
    }

    let hits = (1..BAR).contains(&to) && board.opponent().on(BAR - to) == 1;
    let opponent = match hits {
        true => shifted(board.opponent(), BAR - to, BAR)?,
        false => *board.opponent(),
    };
    Ok(Board::new(shifted(board.mover(), from, to)?, opponent)?)
}

fn shifted(side: &Side, from: u8, to: u8) -> Result<Side> {
    let after = |place| side.on(place) + u8::from(place == to) - u8::from(place == from);
    let stacks = (1..=BAR).map(|place| (place, after(place)));
    Ok(Side::from_points(stacks.filter(|&(_, count)| count > 0))?)
}

fn count(side: &Side, place: u8) -> u8 {
    match place {
        OFF => side.off(),
        _ => side.on(place),
    }
}

impl Tool {
    pub fn buttons(self) -> Markup {
        let tools = [
            (Tool::Move, "Move"),
            (Tool::AddLight, "Add light"),
            (Tool::AddDark, "Add dark"),
            (Tool::Remove, "Remove"),
        ];
        html! {
            @for (tool, name) in tools { (choice(name, tool == self, Command::Pick { tool })) }
            (button("Clear", Edit::Clear))
            (button("Opening", Edit::Opening))
        }
    }

    pub fn routes(self, position: &Position, picture: &Picture) -> Vec<Route> {
        let mut routes = Vec::new();
        for (owner, adds) in Player::BOTH
            .into_iter()
            .zip([Tool::AddLight, Tool::AddDark])
        {
            let board = position.board_seen_by(owner);
            let spot = |place| picture.spot_name(owner, place);
            let mut add = |start: Option<u8>, click: u8, from: u8, to: u8| {
                let player = owner.index();
                let edit = Edit::Checker { player, from, to };
                routes.push(Route::new(start.map(spot), spot(click), Mark::Hidden, edit));
            };

            for place in OFF..=BAR {
                let is_held = count(board.mover(), place) > 0;
                match self {
                    Tool::Move if is_held => {
                        let others = (OFF..=BAR).filter(|&to| to != place);
                        others.for_each(|to| add(Some(place), to, place, to));
                    }
                    Tool::Remove if is_held && place != OFF => add(None, place, place, OFF),
                    _ if self == adds && place != OFF => add(None, place, OFF, place),
                    _ => {}
                }
            }
        }
        routes
    }
}

/// The controls for all but the checkers.
pub fn form(position: &Position) -> Markup {
    let stakes = position.stakes();
    let item = |text: String, is_chosen, edit: Edit| (text, is_chosen, edit.into());

    let turns = [0, 1].map(|it| {
        item(
            NAMES[it].into(),
            it == position.turn().index(),
            Edit::Turn(it),
        )
    });
    let rolls = Dice::ALL
        .map(Some)
        .into_iter()
        .chain([None])
        .rev()
        .map(|dice| {
            let text = dice.map_or("None: cube".into(), |dice| dice.to_string());
            item(
                text,
                dice == position.dice(),
                Edit::Dice(dice.map(|it| [it.high(), it.low()])),
            )
        });

    let cube = (
        stakes.cube().value(),
        stakes.cube().owner().map(Player::index),
    );
    let owned = CUBES
        .into_iter()
        .flat_map(|value| [(value, Some(0)), (value, Some(1))]);
    let others = [(1, None)]
        .into_iter()
        .chain(owned)
        .filter(|&other| other != cube);
    let cubes = [cube].into_iter().chain(others).map(|(value, owner)| {
        let text = format!("{value}, {}", owner.map_or("centred", |owner| NAMES[owner]));
        item(text, (value, owner) == cube, Edit::Cube(value, owner))
    });

    let length = stakes.match_length();
    let lengths = (0..=LONGEST_MATCH.max(length))
        .map(|other| item(stakes_name(other), other == length, Edit::Length(other)));
    let scores = |player: usize| {
        (0..length).map(move |points| {
            let mut score = stakes.score();
            score[player] = points;
            item(
                format!("{points} ({} away)", length - points),
                score == stakes.score(),
                Edit::Score(score),
            )
        })
    };

    html! {
        fieldset {
            legend { "Set up" }
            (menu("On roll", turns))
            (menu("Dice", rolls))
            (menu("Cube", cubes))
            (menu("For", lengths))
            @match stakes.format() {
                Format::Money { jacoby, beavers } => {
                    (tick_box("Jacoby", jacoby, Edit::Jacoby(!jacoby)))
                    (tick_box("Beavers", beavers, Edit::Beavers(!beavers)))
                }
                Format::Match { crawford, .. } => {
                    @for player in [0, 1] { (menu(&format!("{} has", NAMES[player]), scores(player))) }
                    (tick_box("Crawford game", crawford, Edit::Crawford(!crawford)))
                }
            }
        }
    }
}
