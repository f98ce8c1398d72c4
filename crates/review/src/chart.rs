//! Line charts.

use maud::{Markup, html};

use crate::Grade;
use crate::svg::{self, Point, Size, point, size};

const SIZE: Size = size(720.0, 180.0);

/// The plot lies within these edges, and its labels outside them.
const LEFT: f64 = 56.0;
const RIGHT: f64 = SIZE.width - 10.0;
const TOP: f64 = 12.0;
const BOTTOM: f64 = SIZE.height - 28.0;

const FONT_SIZE: f64 = 12.0;
const LABEL_COLOUR: &str = "#555";
const GRID_COLOUR: &str = "#ddd";
pub const LINE_COLOUR: &str = "#2b8a3e";

/// A game narrower than this share of the chart has no room for its number.
const NARROWEST_NUMBERED_GAME: f64 = 0.03;

/// A place in the plot, as shares of its width from the left and of its height from the bottom.
pub fn place(across: f64, up: f64) -> Point {
    let x = LEFT + across * (RIGHT - LEFT);
    let y = BOTTOM - up.clamp(0.0, 1.0) * (BOTTOM - TOP);
    point(x, y)
}

/// A label under the plot.
pub fn tick(across: f64, text: &str) -> Markup {
    let centre = point(place(across, 0.0).x, (BOTTOM + SIZE.height) / 2.0);
    svg::label(centre, FONT_SIZE, LABEL_COLOUR, text)
}

/// A sign of a chart with its colour, and what it stands for.
pub type Key<'a> = (char, &'a str, &'a str);

/// The legend of [`course_of_play`].
pub const COURSE_KEYS: [Key; 3] = [
    ('━', LINE_COLOUR, "after each decision"),
    ('●', "#f59f00", "an error"),
    ('●', "#c92a2a", "a blunder"),
];

/// A chart around `plot`. `scale` labels its bottom, its middle and its top.
pub fn chart(title: &str, scale: [&str; 3], plot: Markup, legend: &[Key]) -> Markup {
    let shapes = html! {
        @for (text, up) in scale.into_iter().zip([0.0, 0.5, 1.0]) {
            @let start = place(0.0, up);
            (svg::line(&[start, place(1.0, up)], 1.0, GRID_COLOUR))
            (svg::label(point(LEFT / 2.0, start.y), FONT_SIZE, LABEL_COLOUR, text))
        }
        (plot)
    };
    html! {
        figure.chart {
            figcaption { (title) }
            (svg::picture(SIZE, title, shapes))
            p.legend {
                @for (sign, colour, meaning) in legend {
                    span { b style={ "color:" (colour) } { (sign) } " " (meaning) }
                }
            }
        }
    }
}

/// How play stood after one decision.
pub struct Sample {
    /// From 0 at the chart's bottom to 1 at its top.
    pub value: f64,
    pub grade: Grade,
    /// The ID of the decision's step in the viewer.
    pub step: String,
}

/// How one game went.
pub struct Course {
    pub number: usize,
    pub samples: Vec<Sample>,
}

/// A plot with a line through each game's samples. Its mistakes link to their steps.
pub fn course_of_play(games: &[Course]) -> Markup {
    let samples: usize = games.iter().map(|game| game.samples.len()).sum();
    let spacing = 1.0 / samples.max(1) as f64;

    let mut plots = Vec::new();
    let mut start = 0.0;
    for Course { number, samples } in games {
        plots.push(course_of_game(samples, start, spacing));

        let width = spacing * samples.len() as f64;
        if games.len() > 1 && width >= NARROWEST_NUMBERED_GAME {
            plots.push(tick(start + width / 2.0, &number.to_string()));
        }
        start += width;
    }
    html! { @for plot in plots { (plot) } }
}

fn course_of_game(samples: &[Sample], start: f64, spacing: f64) -> Markup {
    let points: Vec<Point> = samples
        .iter()
        .enumerate()
        .map(|(index, sample)| place(start + spacing * index as f64, sample.value))
        .collect();

    html! {
        (svg::line(&[place(start, 0.0), place(start, 1.0)], 1.0, GRID_COLOUR))
        (svg::line(&points, 1.5, LINE_COLOUR))
        @for (sample, &point) in samples.iter().zip(&points) {
            @if sample.grade.is_mistake() {
                @let radius = if sample.grade == Grade::Blunder { 5.0 } else { 3.5 };
                a.(sample.grade) href={ "#" (sample.step) } { (svg::circle(point, radius)) }
            }
        }
    }
}
