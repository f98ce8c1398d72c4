//! The shapes that pictures are drawn with. They use no IDs or style sheets, so that any number of
//! pictures can share a page.

use maud::{Markup, html};

/// The colour of the play that was made, or of the only one shown.
pub const PLAYED: &str = "#d9480f";
/// The colour of the better play.
pub const BETTER: &str = "#1c7ed6";

/// How one player's pieces look.
#[derive(Clone, Copy)]
pub struct Livery {
    pub fill: &'static str,
    /// A colour that shows on the fill.
    pub ink: &'static str,
}

/// The first player's pieces are light, and the second's dark.
pub const LIVERIES: [Livery; 2] = [
    Livery {
        fill: "#fdf6e3",
        ink: "#222",
    },
    Livery {
        fill: "#2b2b33",
        ink: "#fff",
    },
];

/// From the middle of a digit or a capital down to its baseline, as a share of the font's size.
const BASELINE_DROP: f64 = 0.36;

const ARROW_HEAD_LENGTH: f64 = 14.0;
const ARROW_HEAD_HALF_WIDTH: f64 = 8.0;
const ARROW_SHAFT_HALF_WIDTH: f64 = 2.5;
/// Between the arrows of two moves, so that both show where they share a step.
const ARROW_GAP: f64 = 11.0;

/// A place in a picture, with `y` growing downwards.
#[derive(Clone, Copy)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

pub const fn point(x: f64, y: f64) -> Point {
    Point { x, y }
}

impl Point {
    pub fn moved(self, right: f64, down: f64) -> Point {
        point(self.x + right, self.y + down)
    }
}

#[derive(Clone, Copy)]
pub struct Size {
    pub width: f64,
    pub height: f64,
}

pub const fn size(width: f64, height: f64) -> Size {
    Size { width, height }
}

/// A tenth of a pixel is as fine as shows, and a report has many thousands of numbers.
fn short(number: f64) -> f64 {
    (number * 10.0).round() / 10.0
}

/// A whole picture. `title` is what a screen reader says of it.
pub fn picture(size: Size, title: &str, shapes: Markup) -> Markup {
    html! {
        svg xmlns="http://www.w3.org/2000/svg"
            viewBox={ "0 0 " (size.width) " " (size.height) }
            width=(size.width) height=(size.height)
            role="img" font-family="sans-serif" text-anchor="middle"
        {
            title { (title) }
            (shapes)
        }
    }
}

pub fn rect(centre: Point, size: Size, corner_radius: f64, fill: &str) -> Markup {
    let left = short(centre.x - size.width / 2.0);
    let top = short(centre.y - size.height / 2.0);
    html! {
        rect x=(left) y=(top) width=(size.width) height=(size.height)
            rx=(corner_radius) fill=(fill) {}
    }
}

/// A circle that takes its colours from the [`group`] around it.
pub fn circle(centre: Point, radius: f64) -> Markup {
    html! { circle cx=(short(centre.x)) cy=(short(centre.y)) r=(radius) {} }
}

pub fn group(fill: &str, outline: &str, shapes: impl IntoIterator<Item = Markup>) -> Markup {
    html! {
        g fill=(fill) stroke=(outline) {
            @for shape in shapes { (shape) }
        }
    }
}

/// `shapes` with their origin at `to`.
pub fn moved(to: Point, shapes: &Markup) -> Markup {
    html! { g transform={ "translate(" (short(to.x)) " " (short(to.y)) ")" } { (shapes) } }
}

pub fn polygon(corners: &[Point], fill: &str) -> Markup {
    html! { polygon points=(list(corners)) fill=(fill) {} }
}

pub fn line(points: &[Point], width: f64, colour: &str) -> Markup {
    html! { polyline points=(list(points)) fill="none" stroke=(colour) stroke-width=(width) {} }
}

pub fn label(centre: Point, font_size: f64, colour: &str, text: &str) -> Markup {
    let baseline = centre.y + BASELINE_DROP * font_size;
    html! {
        text x=(short(centre.x)) y=(short(baseline)) font-size=(font_size) fill=(colour) { (text) }
    }
}

/// How far aside the arrows of one of `count` moves are drawn.
pub fn arrow_shift(index: usize, count: usize) -> f64 {
    ARROW_GAP * (index as f64 - (count as f64 - 1.0) / 2.0)
}

/// An arrow that runs `shift` to one side of the straight way.
pub fn arrow(from: Point, to: Point, shift: f64, colour: &str) -> Markup {
    let length = (to.x - from.x).hypot(to.y - from.y).max(1.0);
    let cosine = (to.x - from.x) / length;
    let sine = (to.y - from.y) / length;

    // Opposite arrows must keep to their own sides too.
    let shift = if (cosine, sine) < (0.0, 0.0) {
        -shift
    } else {
        shift
    };
    let at = |along: f64, across: f64| {
        let across = across + shift;
        from.moved(
            along * cosine - across * sine,
            along * sine + across * cosine,
        )
    };

    let neck = (length - ARROW_HEAD_LENGTH).max(0.0);
    let outline = [
        at(0.0, ARROW_SHAFT_HALF_WIDTH),
        at(neck, ARROW_SHAFT_HALF_WIDTH),
        at(neck, ARROW_HEAD_HALF_WIDTH),
        at(length, 0.0),
        at(neck, -ARROW_HEAD_HALF_WIDTH),
        at(neck, -ARROW_SHAFT_HALF_WIDTH),
        at(0.0, -ARROW_SHAFT_HALF_WIDTH),
    ];
    html! { polygon.arrow points=(list(&outline)) fill=(colour) stroke="white" opacity="0.88" {} }
}

fn list(points: &[Point]) -> String {
    let pairs = points
        .iter()
        .map(|point| format!("{},{}", short(point.x), short(point.y)));
    pairs.collect::<Vec<_>>().join(" ")
}

/// Shapes that a page holds once, for its pictures to [`reuse`].
pub fn definition(id: &str, shapes: Markup) -> Markup {
    html! {
        svg.definitions aria-hidden="true" {
            defs { g id=(id) { (shapes) } }
        }
    }
}

pub fn reuse(id: &str) -> Markup {
    html! { use href={ "#" (id) } {} }
}

/// A part of a board that can be clicked.
pub struct Spot {
    pub name: String,
    /// What a screen reader says of it.
    pub label: String,
    pub centre: Point,
    pub size: Size,
}

/// A clear sheet to lay over a picture of this size.
pub fn spots(size: Size, spots: impl Iterator<Item = Spot>) -> Markup {
    html! {
        svg viewBox={ "0 0 " (size.width) " " (size.height) } role="group" aria-label="The board" {
            @for Spot { name, label, centre, size } in spots {
                rect data-spot=(name) role="button" aria-label=(label) tabindex="-1" rx="5"
                    x=(short(centre.x - size.width / 2.0)) y=(short(centre.y - size.height / 2.0))
                    width=(size.width) height=(size.height) {}
            }
        }
    }
}
