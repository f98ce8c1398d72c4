use oihan_baso::bitboard::squares;
use oihan_baso::{Colour, Move, Piece, Position, Square};

use crate::svg::{PLAYED, Point, Svg};

const SQUARE: f64 = 44.0;
const MARGIN: f64 = 22.0;
const SIZE: f64 = 8.0 * SQUARE + 2.0 * MARGIN;

fn centre(square: Square) -> Point {
    (
        MARGIN + SQUARE * (f64::from(square.file()) + 0.5),
        MARGIN + SQUARE * (7.5 - f64::from(square.rank())),
    )
}

/// A disc that grows with the piece's rank. Animals have their letter, and ears to tell them apart at a glance.
fn draw_piece(svg: &mut Svg, (x, y): Point, colour: Colour, piece: Piece) {
    let (fill, ink) = [("#fdf6e3", "#222"), ("#2b2b33", "#fff")][colour as usize];
    let (radius, y) = (
        [9.0, 12.0, 12.5, 14.5, 16.0][piece as usize],
        if piece == Piece::Pawn { y } else { y + 3.0 },
    );
    for side in [-1.0, 1.0] {
        let at = |dx: f64, dy: f64| (x + side * dx, y - dy);
        match piece {
            Piece::Pawn => {}
            Piece::Squirrel => svg.circle(at(8.0, 10.5), 3.5, fill, "#555"),
            Piece::Rabbit => svg.polygon(
                &[
                    at(1.5, 8.0),
                    at(1.5, 19.0),
                    at(5.5, 24.0),
                    at(9.0, 18.0),
                    at(7.5, 7.0),
                ],
                fill,
            ),
            Piece::Wolf => svg.polygon(&[at(3.0, 12.0), at(13.5, 22.0), at(13.5, 4.0)], fill),
            Piece::Bear => svg.circle(at(12.0, 13.0), 6.5, fill, "#555"),
        }
    }
    svg.circle((x, y), radius, fill, "#555");
    if piece != Piece::Pawn {
        svg.text((x, y), 16.0, ink, &piece.letter(Colour::White).to_string());
    }
}

pub(super) fn draw(position: &Position, arrows: &[(Move, &str)]) -> String {
    let mut svg = Svg::new(SIZE, SIZE, &position.fen());
    svg.rect((0.0, 0.0), (SIZE, SIZE), 6.0, "#33472f");
    for square in squares(u64::MAX) {
        let (x, y) = centre(square);
        svg.rect(
            (x - SQUARE / 2.0, y - SQUARE / 2.0),
            (SQUARE, SQUARE),
            0.0,
            ["#7d9b62", "#b9c795"][usize::from((square.file() + square.rank()) % 2)],
        );
        if let Some((colour, piece)) = position.piece_on(square) {
            draw_piece(&mut svg, (x, y), colour, piece);
        }
        if square.file() == square.rank() {
            let name = square.to_string();
            svg.text((x, SIZE - MARGIN / 2.0), 12.0, "#e9f0d8", &name[..1]);
            svg.text((MARGIN / 2.0, y), 12.0, "#e9f0d8", &name[1..]);
        }
    }
    svg.line(
        &[(MARGIN, SIZE / 2.0), (SIZE - MARGIN, SIZE / 2.0)],
        1.5,
        "#33472f",
    );
    svg.text(
        (SIZE / 2.0, MARGIN / 2.0),
        12.0,
        "#e9f0d8",
        &position
            .outcome()
            .map_or(format!("{} to move", position.turn()), |outcome| {
                outcome.to_string()
            }),
    );
    arrows
        .iter()
        .for_each(|&(mv, colour)| svg.arrow(centre(mv.from()), centre(mv.to()), colour));
    svg.finish()
}

/// The position as SVG, from White's side, with an arrow for each of `moves`.
pub fn svg(position: &Position, moves: &[Move]) -> String {
    draw(
        position,
        &moves.iter().map(|&mv| (mv, PLAYED)).collect::<Vec<_>>(),
    )
}
