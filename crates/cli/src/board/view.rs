//! What the page is told to show, and the controls that it is made of.

use maud::{Markup, html};
use oihan::any::State;
use oihan_review::html::{Layout, diagram};
use serde::Serialize;

use super::app::Message;

/// Each text is the HTML of the page's element with that ID. The page replaces only those that have
/// changed, so that it does not disturb a field that is being typed in.
#[derive(Default, Serialize)]
pub struct Regions {
    pub tabs: String,
    pub notice: String,
    pub picture: String,
    pub spots: String,
    pub actions: String,
    pub job: String,
    pub progress: String,
    pub results: String,
    pub forms: String,
    pub report: String,
}

#[derive(Default, Serialize)]
pub struct View {
    /// Counts the changes. A command from a page that has not seen the last one is ignored.
    pub revision: u64,
    pub regions: Regions,
    pub routes: Vec<Route>,
    /// The spots that the last move touched.
    pub marked: Vec<String>,
    /// What the page is to send after a pause, because the game or a job goes on by itself.
    pub next: Option<Message>,
    pub sound: Option<Sound>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Sound {
    Move,
    Capture,
}

/// A click on a spot, or a way from one spot to another, and the command that it stands for.
#[derive(Clone, Serialize)]
pub struct Route {
    pub from: Option<String>,
    pub to: String,
    pub mark: Mark,
    /// Tells it from the others that have the same ends.
    pub label: String,
    /// Whether a second click on its start follows it.
    pub is_default: bool,
    pub send: Message,
}

/// How the end of a route is shown.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Mark {
    Move,
    Capture,
    /// Not at all, as where anything may be put anywhere.
    Hidden,
}

impl Route {
    pub fn new(from: Option<String>, to: String, mark: Mark, send: impl Into<Message>) -> Route {
        Route {
            from,
            to,
            mark,
            label: String::new(),
            is_default: false,
            send: send.into(),
        }
    }
}

impl View {
    pub fn set_board(&mut self, picture: Markup, spots: Markup) {
        self.regions.picture = picture.0;
        self.regions.spots = spots.0;
    }

    /// Shows a state of any game to `player`, with the squares of the move that led to it.
    pub fn set_state(&mut self, board: &oihan::any::Board, player: usize) {
        let Some(layout) = Layout::of(board.state()) else {
            return self.set_board(diagram(&board.state().diagram()), Markup::default());
        };
        let layout = layout.seen_by(player);
        self.set_board(layout.alone(&[]), layout.spots());

        let last = board.states().iter().zip(board.actions()).next_back();
        if let Some(journey) = last.and_then(|(state, &action)| Layout::of(state)?.journey(action))
        {
            let ends = journey.from.into_iter().chain([journey.to]);
            self.marked = ends.map(Layout::name).collect();
        }
    }

    /// Lets each action be made on the board, and returns buttons for those that cannot be.
    pub fn offer_actions(&mut self, state: &State, command: impl Fn(String) -> Message) -> Markup {
        let layout = Layout::of(state);
        let mut buttons = Markup::default();

        for action in 0..state.actions() {
            let word = state.write(action);
            let Some((layout, journey)) = layout
                .as_ref()
                .and_then(|it| Some((it, it.journey(action)?)))
            else {
                buttons.0 += &button(&word, command(word.clone())).0;
                continue;
            };

            let mark = match layout.is_occupied(journey.to) {
                true => Mark::Capture,
                false => Mark::Move,
            };
            let stand_ins = layout
                .stand_ins(journey.to)
                .into_iter()
                .map(|it| (it, Mark::Hidden));
            for (to, mark) in stand_ins.chain([(journey.to, mark)]) {
                let from = journey.from.map(Layout::name);
                self.routes.push(Route {
                    label: promotion(state, action).unwrap_or_else(|| "Stay a pawn".into()),
                    ..Route::new(from, Layout::name(to), mark, command(word.clone()))
                });
            }
        }
        buttons
    }
}

/// Only Baso Xake's promotions share their ends with another move.
fn promotion(state: &State, action: usize) -> Option<String> {
    let animal = state.moves::<oihan::baso::Move>()?[action].promotion()?;
    Some(format!("Become a {animal}"))
}

/// A command as the value of `data-send`. The page adds the values of a form's fields to it.
pub fn encoded(command: impl Into<Message>) -> String {
    serde_json::to_string(&command.into()).expect("a command is plain data")
}

pub fn button(label: &str, command: impl Into<Message>) -> Markup {
    html! { button type="button" data-send=(encoded(command)) { (label) } }
}

/// A button that a key presses too.
pub fn key_button(label: &str, key: char, command: impl Into<Message>) -> Markup {
    html! {
        button type="button" data-send=(encoded(command)) aria-keyshortcuts=(key)
            title={ "Key: " (key) } { (label) }
    }
}

/// One of a row of buttons, of which one is chosen.
pub fn choice(label: &str, is_chosen: bool, command: impl Into<Message>) -> Markup {
    html! { button type="button" data-send=(encoded(command)) aria-pressed=(is_chosen) { (label) } }
}

/// A list that sends the command of whichever item is picked.
pub fn menu(label: &str, items: impl IntoIterator<Item = (String, bool, Message)>) -> Markup {
    html! {
        label {
            (label) " "
            select data-menu aria-label=(label) {
                @for (text, is_chosen, command) in items {
                    option value=(encoded(command)) selected[is_chosen] { (text) }
                }
            }
        }
    }
}

/// A box that sends `command` when it is ticked or cleared.
pub fn tick_box(label: &str, is_ticked: bool, command: impl Into<Message>) -> Markup {
    html! { label { input type="checkbox" checked[is_ticked] data-send=(encoded(command)); (label) } }
}

/// A form that sends `command` with its `text`.
pub fn text_form(label: &str, verb: &str, value: &str, command: impl Into<Message>) -> Markup {
    html! {
        form.line data-send=(encoded(command)) {
            textarea name="text" rows="1" aria-label=(label) placeholder=(label) required
                spellcheck="false" autocapitalize="off" { (value) }
            button { (verb) }
        }
    }
}

pub fn rules(sentences: Vec<String>) -> Markup {
    html! {
        details open {
            summary { "Rules" }
            ul.rules { @for sentence in sentences { li { (sentence) } } }
        }
    }
}
