//! A position as SVG, from White's side.

use maud::{Markup, html};
use oihan_baso::variant::Rules;
use oihan_baso::{Colour, Move, Piece, Position, Square};
use oihan_search::any::State;

use crate::any::Picture;
use crate::svg::{self, BETTER, LIVERIES, PLAYED, Point, point, size};

const SQUARE: f64 = 44.0;
const MARGIN: f64 = 22.0;

const FRAME_COLOUR: &str = "#33472f";
const FRAME_INK: &str = "#e9f0d8";
const SQUARE_COLOURS: [&str; 2] = ["#7d9b62", "#b9c795"];
const OUTLINE_COLOUR: &str = "#555";

/// By kind of piece: a disc grows with its rank.
const RADII: [f64; 5] = [9.0, 12.0, 12.5, 14.5, 16.0];
/// An animal sits this far below its square's centre, to make room for its ears.
const EAR_ROOM: f64 = 3.0;

const EMPTY_BOARD_ID: &str = "board";

/// A move to point out.
struct Arrow {
    mv: Move,
    colour: &'static str,
}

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
    let arrows: Vec<Arrow> = moves
        .iter()
        .map(|&mv| Arrow { mv, colour: PLAYED })
        .collect();
    draw(position, &arrows, empty_board(position.variant().rules())).into_string()
}

/// Smaller pictures, for a page that has many.
#[derive(Debug)]
pub(super) struct OnPage;

impl Picture for OnPage {
    fn draw(&self, state: &State, played: Option<usize>, better: Option<usize>) -> String {
        let arrow = |(action, colour): (Option<usize>, _)| {
            let mv = state.moves::<Move>()?[action?];
            Some(Arrow { mv, colour })
        };
        let arrows = [(played, PLAYED), (better, BETTER)].into_iter();
        let arrows = Vec::from_iter(arrows.filter_map(arrow));
        draw(position_of(state), &arrows, svg::reuse(EMPTY_BOARD_ID)).into_string()
    }

    fn definitions(&self, start: &State) -> String {
        let rules = position_of(start).variant().rules();
        svg::definition(EMPTY_BOARD_ID, empty_board(rules)).into_string()
    }
}

fn position_of(state: &State) -> &Position {
    state.position().expect("the review is of Baso Xake")
}

fn draw(position: &Position, arrows: &[Arrow], background: Markup) -> Markup {
    let status = match position.outcome() {
        Some(outcome) => outcome.to_string(),
        None => format!("{} to move", position.turn()),
    };

    let rules = position.variant().rules();
    let centre = |square| centre(rules, square);
    let corner = far_corner(rules);

    let shapes = html! {
        (background)
        (frame_label(point(corner.x / 2.0, MARGIN / 2.0), &status))
        @for square in rules.each_square() {
            @if let Some((colour, kind)) = position.piece_on(square) {
                (piece(centre(square), colour, kind))
            }
        }
        @for arrow in arrows {
            (svg::arrow(centre(arrow.mv.from()), centre(arrow.mv.to()), arrow.colour))
        }
    };
    svg::picture(size(corner.x, corner.y), &position.fen(), shapes)
}

/// The bottom right of the frame.
fn far_corner(rules: &Rules) -> Point {
    let length = |squares: u8| SQUARE * f64::from(squares) + 2.0 * MARGIN;
    point(length(rules.width()), length(rules.height()))
}

fn centre(rules: &Rules, square: Square) -> Point {
    let column = f64::from(square.file());
    let row = f64::from(rules.height() - 1) - f64::from(square.rank());
    point(MARGIN, MARGIN).moved(SQUARE * (column + 0.5), SQUARE * (row + 0.5))
}

fn frame_label(centre: Point, text: &str) -> Markup {
    svg::label(centre, 12.0, FRAME_INK, text)
}

fn empty_board(rules: &Rules) -> Markup {
    let corner = far_corner(rules);
    let middle = point(corner.x / 2.0, corner.y / 2.0);

    html! {
        (svg::rect(middle, size(corner.x, corner.y), 6.0, FRAME_COLOUR))
        @for square in rules.each_square() {
            @let shade = usize::from(square.file() + square.rank()) % 2;
            (svg::rect(centre(rules, square), size(SQUARE, SQUARE), 0.0, SQUARE_COLOURS[shade]))
            (coordinates(rules, square))
        }
        (borders(rules))
    }
}

/// The edges of the two halves. They are one line, unless a middle rank lies between them.
fn borders(rules: &Rules) -> Markup {
    let right = far_corner(rules).x - MARGIN;
    let half = rules.height() / 2;

    html! {
        @for ranks_above in half..=rules.height() - half {
            @let y = MARGIN + SQUARE * f64::from(ranks_above);
            (svg::line(&[point(MARGIN, y), point(right, y)], 1.5, FRAME_COLOUR))
        }
    }
}

/// The name of a square's file or rank, if the square is beside that part of the frame.
fn coordinates(rules: &Rules, square: Square) -> Markup {
    let name = square.to_string();
    let (file, rank) = name.split_at(1);
    let Point { x, y } = centre(rules, square);
    let bottom = far_corner(rules).y;

    html! {
        @if square.rank() == 0 { (frame_label(point(x, bottom - MARGIN / 2.0), file)) }
        @if square.file() == 0 { (frame_label(point(MARGIN / 2.0, y), rank)) }
    }
}

/// A disc. An animal also has its letter, and ears to tell it apart at a glance.
fn piece(centre: Point, colour: Colour, kind: Piece) -> Markup {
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
