//! A table of text, for the terminal or a page.

use std::fmt;

use comfy_table::{CellAlignment, Row};
use maud::{Markup, Render, html};

/// Spaces before and after a cell in the terminal.
const PADDING: (u16, u16) = (0, 2);

/// The first column names the rows, and the others hold figures.
pub struct Table<const COLUMNS: usize> {
    pub headings: [&'static str; COLUMNS],
    pub rows: Vec<[String; COLUMNS]>,
}

impl<const COLUMNS: usize> fmt::Display for Table<COLUMNS> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&text_table(self.headings, &self.rows))
    }
}

/// Columns lined up for the terminal, with all but the first to the right.
pub fn text_table(headings: impl Into<Row>, rows: impl IntoIterator<Item: Into<Row>>) -> String {
    let mut table = comfy_table::Table::new();
    table.load_style(comfy_table::presets::NOTHING);
    table.set_header(headings);
    table.add_rows(rows);

    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding(PADDING);
        if index > 0 {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt()
}

impl<const COLUMNS: usize> Render for Table<COLUMNS> {
    fn render(&self) -> Markup {
        let rows = html! {
            @for row in &self.rows {
                tr { @for cell in row { td { (cell) } } }
            }
        };
        html_table(&self.headings, rows)
    }
}

/// A table whose `rows` are already markup. On a narrow screen it scrolls by itself.
pub fn html_table(headings: &[&str], rows: Markup) -> Markup {
    html! {
        div.table {
            table {
                tr { @for heading in headings { th { (heading) } } }
                (rows)
            }
        }
    }
}
