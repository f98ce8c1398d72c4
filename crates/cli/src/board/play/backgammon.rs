//! A game of backgammon on the board.

use maud::{Markup, html};
use oihan::backgammon::{BAR, OFF, Player};
use oihan_review::html::Picture;

use super::{Command, enter};
use crate::board::analysis::backgammon::Seats;
use crate::board::view::{Mark, Route, View, button, key_button};
use crate::play::backgammon::{BackgammonGame, Partial, Pause, Question, quick_entry};

pub fn seats(game: &BackgammonGame) -> Seats {
    Seats {
        names: Player::BOTH.map(|player| game.name(player)),
        bottom: game.seen_by(),
    }
}

/// Puts the game on the board, and returns what the person is asked.
pub fn show(game: &BackgammonGame, view: &mut View) -> Markup {
    let position = game.shown_position();
    let seats = seats(game);
    let picture = seats.picture(&position, &[]).with_score(game.score());
    view.set_board(picture.alone(), picture.spots());

    let touched = game.touched_points(seats.bottom).into_iter();
    view.marked = touched
        .map(|point| picture.spot_name(seats.bottom, point))
        .collect();

    let question = game.question();
    if let Question::Play(partial) = &question {
        view.routes = routes(&picture, position.turn(), partial);
    }
    html! { div.question { (ask(&game.name(game.asked()), question)) } }
}

fn routes(picture: &Picture, player: Player, partial: &Partial) -> Vec<Route> {
    let spot = |place| picture.spot_name(player, place);

    let mut routes = Vec::new();
    for from in 1..=BAR {
        for (index, (to, steps)) in partial.destinations(from).into_iter().enumerate() {
            let hits = to != OFF && partial.board.opponent().on(BAR - to) == 1;
            let mark = if hits { Mark::Capture } else { Mark::Move };
            routes.push(Route {
                is_default: index == 0,
                ..Route::new(Some(spot(from)), spot(to), mark, enter(quick_entry(&steps)))
            });
        }
    }
    routes
}

fn ask(name: &str, question: Question) -> Markup {
    let roll = key_button("Roll", 'r', enter("roll"));
    let double = key_button("Double", 'd', enter("double"));
    let take = key_button("Take", 't', enter("take"));
    let pass = key_button("Pass", 'p', enter("pass"));

    html! {
        @match question {
            Question::Over { result, has_next } => {
                b { (result) }
                @if has_next {
                    (key_button("Next game", 'n', enter("next")))
                } @else {
                    (button("New match", Command::NewGame))
                }
            }
            Question::Nothing => b { "Thinking…" },
            Question::Pause(Pause::AfterBlunder) => {
                b.error { "That was a blunder. Undo it, or play on." }
                (key_button("Play on", 'n', enter("")))
            }
            Question::Pause(Pause::BeforeRoll) => {
                b.error { "Not doubling would be a blunder." } (double) (roll)
            }
            Question::Pause(Pause::Resignation(_)) => {
                b { (name) " is offered a resignation." }
                (button("Accept", enter("accept"))) (button("Reject", enter("reject")))
            }
            Question::Redouble(redouble) => {
                b { (name) " is redoubled." } (take) (pass)
                @if redouble.may_raccoon { (button("Raccoon", enter("raccoon"))) }
            }
            Question::Play(partial) if partial.is_blocked() => {
                b { (name) " cannot move." } (key_button("Play on", 'n', enter("")))
            }
            Question::Play(partial) => b { (name) " to play " (partial.dice_left()) "." },
            Question::Double { may_beaver } => {
                b { (name) " is doubled." } (take) (pass)
                @if may_beaver { (button("Beaver", enter("beaver"))) }
            }
            Question::RollOrDouble => { b { (name) " to roll." } (roll) (double) }
        }
    }
}

pub fn resignations() -> Markup {
    html! {
        details {
            summary { "Resign" }
            div.buttons {
                (button("A single game", enter("resign")))
                (button("A gammon", enter("resign gammon")))
                (button("A backgammon", enter("resign backgammon")))
            }
        }
    }
}
