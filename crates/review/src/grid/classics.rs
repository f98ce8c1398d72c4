//! Connect Four, Othello and Breakthrough on squares. Their diagrams and moves say what is where.

use oihan_games::{breakthrough, connect_four, othello};
use oihan_search::any::State;

use super::{Journey, Layout, Look, Placed, SQUARE, Square, tile};
use crate::svg::{self, LIVERIES, point, size};

/// In the diagrams: the first player's pieces, the second's, and an empty square.
const SYMBOLS: [&str; 3] = ["XP", "Op", "."];

const DISC_RADIUS: f64 = 17.0;

const RACK: Look = Look {
    frame: "#1f4e9c",
    square: |centre, _| svg::group("#eef2f8", "none", [svg::circle(centre, DISC_RADIUS)]),
    first_file: b'1',
    has_first_rank_on_top: false,
    has_halves: false,
    can_turn: false,
};

const FELT: Look = Look {
    frame: "#1d3b27",
    square: |centre, _| svg::rect(centre, size(SQUARE - 1.0, SQUARE - 1.0), 0.0, "#2f8f54"),
    first_file: b'a',
    has_first_rank_on_top: true,
    ..RACK
};

const WOOD: Look = Look {
    frame: "#5c3d25",
    square: |centre, is_light| tile(centre, if is_light { "#e2cfa6" } else { "#a9824f" }),
    first_file: b'a',
    can_turn: true,
    ..RACK
};

pub fn layout(state: &State) -> Option<Layout> {
    let [light, dark] = LIVERIES.map(|livery| livery.fill);
    let (look, colours) = if state.position::<connect_four::Position>().is_some() {
        (RACK, ["#d6332f", "#f5c518"])
    } else if state.position::<othello::Position>().is_some() {
        (FELT, [dark, light])
    } else if state.position::<breakthrough::Position>().is_some() {
        (WOOD, [light, dark])
    } else {
        return None;
    };

    let mut rows = rows(&state.diagram());
    if !look.has_first_rank_on_top {
        rows.reverse();
    }
    let sides = state.node().player_names();

    let mut layout = Layout {
        files: rows[0].len() as u8,
        ranks: rows.len() as u8,
        look,
        pieces: Vec::new(),
        caption: match state.final_score() {
            Some(_) => "The game is over".into(),
            None => format!("{} to move", sides[state.player()]),
        },
        title: state.to_string(),
        journeys: Vec::new(),
        is_turned: false,
    };

    for (file, rank) in layout.squares() {
        let owner = rows[usize::from(rank)][usize::from(file)];
        if let Some(colour) = colours.get(owner) {
            let mut shapes =
                svg::group(colour, "#555", [svg::circle(point(0.0, 0.0), DISC_RADIUS)]);
            // Connect Four's players are known by their letters.
            if layout.has_columns() {
                shapes.0 += &svg::label(point(0.0, 0.0), 14.0, "#0006", sides[owner]).0;
            }
            layout.pieces.push(Placed {
                square: (file, rank),
                name: sides[owner].into(),
                shapes,
            });
        }
    }

    let journeys = (0..state.actions()).map(|action| journey(&layout, &state.write(action)));
    layout.journeys = journeys.collect();
    Some(layout)
}

/// Each square's place among the [`SYMBOLS`], from the top row.
fn rows(diagram: &str) -> Vec<Vec<usize>> {
    let place = |symbol: char| SYMBOLS.iter().position(|kind| kind.contains(symbol));
    let rows = diagram.lines().map(|line| line.chars().filter_map(place));
    let rows = rows.map(Vec::from_iter);
    rows.filter(|row| !row.is_empty()).collect()
}

/// A move is a column, a square, two squares or a pass.
fn journey(layout: &Layout, word: &str) -> Option<Journey> {
    let square = |file: u8, rank: u8| -> Square { (file - b'a', rank - b'1') };
    let (from, to) = match *word.as_bytes() {
        [column] => {
            let mut squares = (0..layout.ranks).map(|rank| (column - b'1', rank));
            (None, squares.find(|&square| !layout.is_occupied(square))?)
        }
        [file, rank] => (None, square(file, rank)),
        [file, rank @ b'1'..=b'8', to_file, to_rank] => {
            (Some(square(file, rank)), square(to_file, to_rank))
        }
        _ => return None,
    };
    Some(Journey { from, to })
}
