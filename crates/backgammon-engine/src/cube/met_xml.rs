//! Match equity tables in GNU Backgammon's XML.

use std::path::Path;

use oihan_files::{printable, quoted, trimmed};
use roxmltree::{Document, Node, ParsingOptions};

use super::met::{MatchEquityTable, invalid};
use crate::Error;

// A table for 64 points has about 4,000 entries, five elements deep.
const MAX_BYTES: u64 = 1 << 20;
const MAX_NODES: u32 = 100_000;
const MAX_NESTING: usize = 32;

impl MatchEquityTable {
    /// Reads a file of up to 1 MB in GNU Backgammon's XML format, with explicit tables.
    pub fn load(path: impl AsRef<Path>) -> Result<MatchEquityTable, Error> {
        let parse = |bytes: &[u8]| MatchEquityTable::from_xml(&oihan_files::decode(bytes));
        Ok(oihan_files::load(path.as_ref(), MAX_BYTES, parse)?)
    }

    /// Reads the text of such a file.
    pub fn from_xml(text: &str) -> Result<MatchEquityTable, Error> {
        let document = parse(text)?;
        let post_crawford = rows(&document, "post-crawford-table")?;
        let pre_crawford = rows(&document, "pre-crawford-table")?;

        let trailer = post_crawford.into_iter().next().unwrap_or_default();
        MatchEquityTable::new(pre_crawford, trailer)
    }
}

fn parse(text: &str) -> Result<Document<'_>, Error> {
    // The parser recurses into elements, and so could overflow the stack.
    if text.len() as u64 > MAX_BYTES || nesting(text) > MAX_NESTING {
        return invalid(format!(
            "it is larger than 1 MB, or nested more than {MAX_NESTING} deep"
        ));
    }

    let options = ParsingOptions {
        allow_dtd: true,
        nodes_limit: MAX_NODES,
        ..ParsingOptions::default()
    };
    Document::parse_with_options(trimmed(text), options).or_else(|error| {
        let why = printable(&error.to_string());
        invalid(format!("it is not GNU Backgammon's XML: {why}"))
    })
}

/// How deep the elements of `text` go.
fn nesting(text: &str) -> usize {
    let mut depth = 0usize;
    let mut deepest = 0;
    for after_bracket in text.split('<').skip(1) {
        let tag = after_bracket.split('>').next().unwrap_or_default();
        if tag.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !tag.starts_with(['!', '?']) && !tag.ends_with('/') {
            depth += 1;
        }
        deepest = deepest.max(depth);
    }
    deepest
}

/// The rows of the table in the element `name`.
fn rows(document: &Document, name: &str) -> Result<Vec<Vec<f64>>, Error> {
    let Some(table) = document.descendants().find(|node| node.has_tag_name(name)) else {
        return invalid(format!("it has no <{name}>"));
    };
    if let Some(kind) = table.attribute("type").filter(|&kind| kind != "explicit") {
        return invalid(format!(
            "line {}: only explicit tables are read, not {}",
            line(table),
            quoted(kind)
        ));
    }

    children(table, "row")
        .map(|row| children(row, "me").map(number).collect())
        .collect()
}

fn children<'a, 'input>(
    parent: Node<'a, 'input>,
    name: &'static str,
) -> impl Iterator<Item = Node<'a, 'input>> {
    parent
        .children()
        .filter(move |child| child.has_tag_name(name))
}

fn number(entry: Node) -> Result<f64, Error> {
    let text = entry.text().unwrap_or_default().trim();
    text.parse().or_else(|_| {
        invalid(format!(
            "line {}: {} is not a number",
            line(entry),
            quoted(text)
        ))
    })
}

fn line(node: Node) -> u32 {
    node.document().text_pos_at(node.range().start).row
}
