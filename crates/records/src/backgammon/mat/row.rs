//! Splitting a row into its cells. Columns drift, so cells are found by their first words.

use oihan_files::{is_blank, quoted};

use super::entry::{Entry, starts_entry};

/// Cells that start at or beyond this column belong to the right-hand player.
const RIGHT_COLUMN: usize = 20;

const TAB_WIDTH: usize = 8;

/// No row has nearly so many words.
const MAX_WORDS: usize = 200;

#[derive(Clone, Copy, PartialEq)]
pub enum Column {
    Left,
    Right,
}

pub struct Cell<'a> {
    pub entry: Entry<'a>,
    /// `None` where the spacing does not show it.
    pub column: Option<Column>,
    /// Nothing but blanks comes before it on its line.
    pub starts_line: bool,
}

/// A word, and the byte of the line at which it starts.
#[derive(Clone, Copy)]
struct Word<'a> {
    start: usize,
    text: &'a str,
}

/// The number of a word such as `12)`.
pub fn row_number(word: &str) -> Option<usize> {
    let digits = word.strip_suffix(')')?;
    digits.parse().ok().filter(|_| !digits.starts_with('+'))
}

fn is_row_number(word: &Word) -> bool {
    row_number(word.text).is_some()
}

fn words(line: &str) -> Result<Vec<Word<'_>>, String> {
    let mut words = Vec::new();
    let mut rest = line.trim_start_matches(is_blank);

    while !rest.is_empty() {
        if words.len() == MAX_WORDS {
            return Err("the row is far too long".into());
        }
        let start = line.len() - rest.len();
        let (text, after) = rest.split_at(word_length(rest));
        words.push(Word { start, text });
        rest = after.trim_start_matches(is_blank);
    }
    Ok(words)
}

fn word_length(text: &str) -> usize {
    // A position in parentheses is one word, though the names in it may have spaces.
    let unbroken = if text.starts_with('(') {
        text.find(";)").or(text.rfind(';')).unwrap_or(0)
    } else {
        0
    };
    let gap = text[unbroken..].find(is_blank);
    gap.map_or(text.len(), |gap| unbroken + gap)
}

fn is_in_same_cell(word: &Word, next: &Word) -> bool {
    !is_row_number(word) && !is_row_number(next) && !starts_entry(next.text)
}

/// The column of a row's first cell, from all that comes before it in the row.
fn column_after(indent: &str) -> Option<Column> {
    let mut width = 0;
    for c in indent.chars() {
        width += if c == '\t' {
            TAB_WIDTH - width % TAB_WIDTH
        } else {
            1
        };
    }

    if width >= RIGHT_COLUMN {
        Some(Column::Right)
    } else if indent.contains('\t') {
        // One tab may stand for any amount of space.
        None
    } else {
        Some(Column::Left)
    }
}

pub fn parse(line: &str) -> Result<Vec<Cell<'_>>, String> {
    let words = words(line)?;
    let mut cells: Vec<Cell> = Vec::new();
    let mut row_start = 0;
    let mut cells_before_row = 0;

    for group in words.chunk_by(is_in_same_cell) {
        let first = group[0];
        let last = group[group.len() - 1];

        if is_row_number(&first) {
            // Some exporters glue the next row to the end of this one.
            row_start = if cells.is_empty() { 0 } else { first.start };
            cells_before_row = cells.len();
            continue;
        }

        let text = &line[first.start..last.start + last.text.len()];
        let Some(entry) = Entry::parse(text) else {
            let text = quoted(text);
            return Err(format!("{text} is not a roll, a cube action or a result"));
        };

        // Galaxy writes the right-hand player's resignation alone, with no number and no indent.
        let starts_line = first.start == words[0].start;
        let is_stray = starts_line && first.text.eq_ignore_ascii_case("losses");

        let column = match cells.get_mut(cells_before_row) {
            Some(first_of_row) => {
                first_of_row.column.get_or_insert(Column::Left);
                Some(Column::Right)
            }
            None if is_stray => Some(Column::Right),
            None => column_after(&line[row_start..first.start]),
        };
        cells.push(Cell {
            entry,
            column,
            starts_line,
        });
    }
    Ok(cells)
}
