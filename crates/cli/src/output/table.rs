//! The one look of the command's tables: no rules, and two spaces between columns.

use std::fmt;

use comfy_table::CellAlignment;

/// Spaces before and after a cell.
const PADDING: (u16, u16) = (0, 2);

/// A column's heading, and the side that its cells keep to.
#[derive(Clone, Copy)]
pub struct Column {
    heading: &'static str,
    alignment: CellAlignment,
}

impl Column {
    pub const fn left(heading: &'static str) -> Column {
        Column {
            heading,
            alignment: CellAlignment::Left,
        }
    }

    pub const fn right(heading: &'static str) -> Column {
        Column {
            heading,
            alignment: CellAlignment::Right,
        }
    }
}

pub struct Table(comfy_table::Table);

impl Table {
    /// A table whose headings are all empty has no line for them.
    pub fn new(columns: &[Column]) -> Table {
        let mut table = comfy_table::Table::new();
        table.load_style(comfy_table::presets::NOTHING);
        table.set_header(columns.iter().map(|column| column.heading));

        for (drawn, column) in table.column_iter_mut().zip(columns) {
            drawn.set_padding(PADDING);
            drawn.set_cell_alignment(column.alignment);
        }
        Table(table)
    }

    pub fn add_row(&mut self, cells: impl Into<Vec<String>>) {
        self.0.add_row(cells.into());
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.trim_fmt().trim_start_matches('\n'))
    }
}
