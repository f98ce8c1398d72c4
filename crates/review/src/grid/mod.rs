//! Pictures of the games that are played on squares.

#[cfg(feature = "games")]
mod classics;

use maud::{Markup, html};
use oihan_search::any::State;

use crate::svg::{self, Point, Spot, point, size};

const SQUARE: f64 = 44.0;
const MARGIN: f64 = 22.0;
const FRAME_INK: &str = "#e9f0d8";
const EMPTY_BOARD_ID: &str = "board";

/// A file and a rank, each counted from 0.
pub type Square = (u8, u8);

/// How one game's board looks.
#[derive(Clone, Copy)]
pub(crate) struct Look {
    pub frame: &'static str,
    /// Draws an empty square round a centre. The flag is set for every other one.
    pub square: fn(Point, bool) -> Markup,
    /// The name of the first file: a letter, or a digit where moves name only a column.
    pub first_file: u8,
    pub has_first_rank_on_top: bool,
    /// Whether a line parts the two sides' halves.
    pub has_halves: bool,
    /// Whether the second player may have it the other way up.
    pub can_turn: bool,
}

/// A piece on its square.
pub(crate) struct Placed {
    pub square: Square,
    /// What a screen reader calls it.
    pub name: String,
    /// Its shapes, round the origin.
    pub shapes: Markup,
}

/// Where a move goes. One that adds a piece comes from nowhere.
#[derive(Clone, Copy)]
pub struct Journey {
    /// The square that is left.
    pub from: Option<Square>,
    /// The square that is reached.
    pub to: Square,
}

/// A position on squares, ready to be drawn.
pub struct Layout {
    pub(crate) files: u8,
    pub(crate) ranks: u8,
    pub(crate) look: Look,
    pub(crate) pieces: Vec<Placed>,
    pub(crate) caption: String,
    /// The position as text.
    pub(crate) title: String,
    /// One for each action. A pass has none.
    pub(crate) journeys: Vec<Option<Journey>>,
    pub(crate) is_turned: bool,
}

impl Layout {
    /// The layout of a state, if its game is a shipped one that is played on squares.
    #[cfg_attr(
        not(any(feature = "baso", feature = "games")),
        expect(unused_variables)
    )]
    pub fn of(state: &State) -> Option<Layout> {
        #[cfg(feature = "baso")]
        if let Some(layout) = crate::baso::picture::of_state(state) {
            return Some(layout);
        }
        #[cfg(feature = "games")]
        if let Some(layout) = classics::layout(state) {
            return Some(layout);
        }
        None
    }

    /// The same with this player's side nearest, if the game has sides.
    #[must_use]
    pub fn seen_by(self, player: usize) -> Layout {
        let is_turned = player == 1 && self.look.can_turn;
        Layout { is_turned, ..self }
    }

    /// Where an action goes, unless it is a pass.
    pub fn journey(&self, action: usize) -> Option<Journey> {
        *self.journeys.get(action)?
    }

    /// Whether a piece is on the square.
    pub fn is_occupied(&self, square: Square) -> bool {
        self.pieces.iter().any(|piece| piece.square == square)
    }

    /// The squares on which a click means `square` too: its column, where pieces are dropped.
    pub fn stand_ins(&self, square: Square) -> Vec<Square> {
        let is_stand_in = |other: &Square| other.0 == square.0 && *other != square;
        let stand_ins = self.squares().filter(is_stand_in);
        stand_ins.filter(|_| self.has_columns()).collect()
    }

    /// Every square, rank by rank.
    pub fn squares(&self) -> impl Iterator<Item = Square> + use<> {
        let files = self.files;
        (0..self.ranks).flat_map(move |rank| (0..files).map(move |file| (file, rank)))
    }

    /// Such as `e4`.
    pub fn name((file, rank): Square) -> String {
        format!("{}{}", char::from(b'a' + file), rank + 1)
    }

    /// A picture that stands by itself, with each of the `moves` pointed out in its colour.
    pub fn alone(&self, moves: &[(Journey, &str)]) -> Markup {
        self.draw(self.empty_board(), moves)
    }

    /// A smaller one, for a page that has many and has the [`Layout::definitions`].
    pub(crate) fn on_page(&self, moves: &[(Journey, &str)]) -> Markup {
        self.draw(svg::reuse(EMPTY_BOARD_ID), moves)
    }

    pub(crate) fn definitions(&self) -> Markup {
        svg::definition(EMPTY_BOARD_ID, self.empty_board())
    }

    /// The squares as places to click, to be laid over the picture.
    pub fn spots(&self) -> Markup {
        let spot = |square: Square| {
            let name = Layout::name(square);
            let piece = self.pieces.iter().find(|piece| piece.square == square);
            Spot {
                label: format!("{name}: {}", piece.map_or("empty", |piece| &piece.name)),
                name,
                centre: self.centre(square),
                size: size(SQUARE, SQUARE),
            }
        };
        let corner = self.far_corner();
        svg::spots(size(corner.x, corner.y), self.squares().map(spot))
    }

    fn has_columns(&self) -> bool {
        self.look.first_file.is_ascii_digit()
    }

    fn draw(&self, background: Markup, moves: &[(Journey, &str)]) -> Markup {
        let corner = self.far_corner();
        let shapes = html! {
            (background)
            (frame_label(point(corner.x / 2.0, MARGIN / 2.0), &self.caption))
            @for piece in &self.pieces { (svg::moved(self.centre(piece.square), &piece.shapes)) }
            @for (index, &(Journey { from, to }, colour)) in moves.iter().enumerate() {
                @if let Some(from) = from {
                    @let shift = svg::arrow_shift(index, moves.len());
                    (svg::arrow(self.centre(from), self.centre(to), shift, colour))
                } @else {
                    (svg::group(colour, "white", [svg::circle(self.centre(to), SQUARE / 4.0)]))
                }
            }
        };
        svg::picture(size(corner.x, corner.y), &self.title, shapes)
    }

    /// The bottom right of the frame.
    fn far_corner(&self) -> Point {
        let length = |squares: u8| SQUARE * f64::from(squares) + 2.0 * MARGIN;
        point(length(self.files), length(self.ranks))
    }

    fn centre(&self, (file, rank): Square) -> Point {
        let column = match self.is_turned {
            true => self.files - 1 - file,
            false => file,
        };
        let row = match self.is_turned != self.look.has_first_rank_on_top {
            true => rank,
            false => self.ranks - 1 - rank,
        };
        let along = |squares: u8| MARGIN + SQUARE * (f64::from(squares) + 0.5);
        point(along(column), along(row))
    }

    fn empty_board(&self) -> Markup {
        let corner = self.far_corner();
        let middle = point(corner.x / 2.0, corner.y / 2.0);

        html! {
            (svg::rect(middle, size(corner.x, corner.y), 6.0, self.look.frame))
            @for square in self.squares() {
                ((self.look.square)(self.centre(square), (square.0 + square.1) % 2 == 1))
                (self.coordinates(square))
            }
            @if self.look.has_halves { (self.borders()) }
        }
    }

    /// The edges of the two halves. They are one line, unless a middle rank lies between them.
    fn borders(&self) -> Markup {
        let right = self.far_corner().x - MARGIN;
        let half = self.ranks / 2;

        html! {
            @for ranks_above in half..=self.ranks - half {
                @let y = MARGIN + SQUARE * f64::from(ranks_above);
                (svg::line(&[point(MARGIN, y), point(right, y)], 1.5, self.look.frame))
            }
        }
    }

    /// The name of a square's file or rank, if it is the first square of that.
    fn coordinates(&self, (file, rank): Square) -> Markup {
        let Point { x, y } = self.centre((file, rank));
        let below = point(x, self.far_corner().y - MARGIN / 2.0);
        let file_name = char::from(self.look.first_file + file).to_string();

        html! {
            @if rank == 0 { (frame_label(below, &file_name)) }
            @if file == 0 && !self.has_columns() {
                (frame_label(point(MARGIN / 2.0, y), &(rank + 1).to_string()))
            }
        }
    }
}

/// A whole square in one colour.
pub(crate) fn tile(centre: Point, colour: &str) -> Markup {
    svg::rect(centre, size(SQUARE, SQUARE), 0.0, colour)
}

fn frame_label(centre: Point, text: &str) -> Markup {
    svg::label(centre, 12.0, FRAME_INK, text)
}
