//! The table that every tool is shown as.

use std::fmt;

use maud::html;
use oihan_backgammon::Dice;

use crate::table::text_table;

// Blue and orange can be told apart with any kind of colour vision.
const GOOD: &str = "28 126 214";
const BAD: &str = "217 72 15";

/// The strongest tint leaves text readable on a light page or a dark one.
const MAX_OPACITY: f64 = 0.6;

const CELL_STYLE: &str = "text-align:center;padding:.3em .6em";

const FACES: [u8; 6] = [1, 2, 3, 4, 5, 6];

#[derive(Default)]
pub struct Cell {
    pub text: String,
    /// What a page shows in small print below the text.
    pub note: String,
    /// From -1, bad for the player on roll, to 1, good.
    pub tint: f64,
}

impl From<String> for Cell {
    fn from(text: String) -> Cell {
        Cell {
            text,
            ..Cell::default()
        }
    }
}

impl Cell {
    fn style(&self) -> String {
        let colour = if self.tint < 0.0 { BAD } else { GOOD };
        let opacity = MAX_OPACITY * self.tint.abs().min(1.0);
        format!("background:rgb({colour}/{opacity:.2});{CELL_STYLE}")
    }
}

pub struct Row {
    pub label: String,
    pub cells: Vec<Cell>,
}

pub struct Grid {
    pub caption: String,
    /// The first stands above the rows' labels.
    pub headings: Vec<String>,
    pub rows: Vec<Row>,
}

impl Grid {
    /// One die down the side and the other along the top, so that each cell is one throw in 36.
    pub fn of_throws(caption: String, cell: impl Fn(Dice) -> Cell) -> Grid {
        let throw = |first, second| cell(Dice::new(first, second).expect("both are faces"));
        let row = |first: u8| Row {
            label: first.to_string(),
            cells: FACES.map(|second| throw(first, second)).into(),
        };

        let mut headings = vec![String::new()];
        headings.extend(FACES.map(|face| face.to_string()));
        Grid {
            caption,
            headings,
            rows: FACES.map(row).into(),
        }
    }

    /// It carries its own styles, since a notebook has none of ours.
    pub fn to_html(&self) -> String {
        let table = html! {
            table style="border-collapse:collapse" {
                caption { (self.caption) }
                tr { @for heading in &self.headings { th style=(CELL_STYLE) { (heading) } } }
                @for row in &self.rows {
                    tr {
                        th { (row.label) }
                        @for cell in &row.cells {
                            td style=(cell.style()) {
                                (cell.text)
                                @if !cell.note.is_empty() { div { small { (cell.note) } } }
                            }
                        }
                    }
                }
            }
        };
        table.into_string()
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = self.rows.iter().map(|row| {
            let texts = row.cells.iter().map(|cell| &cell.text);
            [&row.label].into_iter().chain(texts).collect::<Vec<_>>()
        });
        write!(f, "{}\n{}", self.caption, text_table(&self.headings, rows))
    }
}
