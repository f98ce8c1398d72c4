//! Baso Xake's board and animals.

use maud::{Markup, html};
use oihan_baso::{Colour, Move, Piece, Position};
use oihan_search::any::State;

use crate::grid::{Journey, Layout, Look, Placed, Square, tile};
use crate::svg::{self, LIVERIES, PLAYED, Point, point};

const FOREST: Look = Look {
    frame: "#33472f",
    square: |centre, is_light| tile(centre, if is_light { "#b9c795" } else { "#7d9b62" }),
    first_file: b'a',
    has_first_rank_on_top: false,
    has_halves: true,
    can_turn: true,
};

const OUTLINE_COLOUR: &str = "#555";

/// By kind of piece: a disc grows with its rank.
const RADII: [f64; 5] = [9.0, 12.0, 12.5, 14.5, 16.0];
/// An animal sits this far below its square's centre, to make room for its ears.
const EAR_ROOM: f64 = 3.0;

/// The position as SVG, from White's side, with an arrow for each of `moves`.
///
/// ```
/// use oihan_baso::Position;
///
/// let picture = oihan_review::baso::svg(&Position::default(), &["e2e3".parse()?]);
/// assert!(picture.starts_with("<svg"));
/// # Ok::<(), oihan_baso::Error>(())
/// ```
pub fn svg(position: &Position, moves: &[Move]) -> String {
    let arrows = Vec::from_iter(moves.iter().map(|&mv| (journey(mv), PLAYED)));
    of_position(position).alone(&arrows).into_string()
}

pub fn of_state(state: &State) -> Option<Layout> {
    let journeys = state.moves::<Move>()?.iter().map(|&mv| Some(journey(mv)));
    Some(Layout {
        journeys: journeys.collect(),
        ..of_position(state.position()?)
    })
}

fn of_position(position: &Position) -> Layout {
    let rules = position.variant().rules();
    let placed = |at| Some((square(at), position.piece_on(at)?));
    let pieces = rules.each_square().filter_map(placed);

    Layout {
        caption: match position.outcome() {
            Some(outcome) => outcome.to_string(),
            None => format!("{} to move", position.turn()),
        },
        title: position.fen(),
        ..lay_out(rules.width(), rules.height(), pieces)
    }
}

/// Any pieces on a board, whether or not they make a position.
pub fn lay_out(
    files: u8,
    ranks: u8,
    pieces: impl Iterator<Item = (Square, (Colour, Piece))>,
) -> Layout {
    let placed = |(square, (colour, kind))| Placed {
        square,
        name: format!("{colour} {kind}"),
        shapes: piece(colour, kind),
    };
    Layout {
        files,
        ranks,
        look: FOREST,
        pieces: pieces.map(placed).collect(),
        caption: String::new(),
        title: "The starting position".into(),
        journeys: Vec::new(),
        is_turned: false,
    }
}

fn square(square: oihan_baso::Square) -> Square {
    (square.file(), square.rank())
}

fn journey(mv: Move) -> Journey {
    Journey {
        from: Some(square(mv.from())),
        to: square(mv.to()),
    }
}

/// A disc. An animal also has its letter, and ears to tell it apart at a glance.
fn piece(colour: Colour, kind: Piece) -> Markup {
    let centre = point(0.0, 0.0);
    let livery = LIVERIES[colour as usize];
    let radius = RADII[kind as usize];
    if kind == Piece::Pawn {
        return svg::group(livery.fill, OUTLINE_COLOUR, [svg::circle(centre, radius)]);
    }

    let head = centre.moved(0.0, EAR_ROOM);
    let [left_ear, right_ear] = [-1.0, 1.0].map(|side| ear(head, kind, side, livery.fill));
    let letter = kind.letter(Colour::White).to_string();
    html! {
        (svg::group(livery.fill, OUTLINE_COLOUR, [left_ear, right_ear, svg::circle(head, radius)]))
        (svg::label(head, 16.0, livery.ink, &letter))
    }
}

/// `side` is -1 for the left ear and 1 for the right.
fn ear(head: Point, animal: Piece, side: f64, fill: &str) -> Markup {
    let at = |out: f64, up: f64| head.moved(side * out, -up);
    match animal {
        Piece::Pawn => Markup::default(),
        Piece::Squirrel => svg::circle(at(8.0, 10.5), 3.5),
        Piece::Rabbit => {
            let outline = [
                at(1.5, 8.0),
                at(1.5, 19.0),
                at(5.5, 24.0),
                at(9.0, 18.0),
                at(7.5, 7.0),
            ];
            svg::polygon(&outline, fill)
        }
        Piece::Wolf => svg::polygon(&[at(3.0, 12.0), at(13.5, 22.0), at(13.5, 4.0)], fill),
        Piece::Bear => svg::circle(at(12.0, 13.0), 6.5),
    }
}
