use std::path::Path;
use std::sync::{Arc, LazyLock};

use oihan_backgammon::{Player, Stakes};
use roxmltree::{Document, Node, ParsingOptions};

use crate::Error;

const MAX_BYTES: u64 = 1 << 20;

/// The chance of winning a match from each score. The default is Neil Kazaross's XG2 table, for up to 25 points.
#[derive(Clone, PartialEq, Debug)]
pub struct MatchEquityTable(Arc<Tables>);

#[derive(PartialEq, Debug)]
struct Tables {
    pre_crawford: Vec<Vec<f64>>,
    post_crawford: Vec<f64>,
    checksum: u32,
}

fn invalid<T>(why: String) -> Result<T, Error> {
    Err(Error::InvalidData(format!(
        "invalid match equity table: {why}"
    )))
}

fn read_rows(document: &Document, name: &str) -> Result<Vec<Vec<f64>>, Error> {
    let Some(table) = document.descendants().find(|node| node.has_tag_name(name)) else {
        return invalid(format!("it has no <{name}>"));
    };
    let line = |node: Node| document.text_pos_at(node.range().start).row;
    if let Some(kind) = table.attribute("type").filter(|kind| *kind != "explicit") {
        return invalid(format!(
            "line {}: only explicit tables are read, not {kind:?}",
            line(table)
        ));
    }
    let entry = |node: Node| {
        let text = node.text().unwrap_or("").trim();
        let shown = || text.chars().take(20).collect::<String>();
        text.parse().or_else(|_| {
            invalid(format!(
                "line {}: {:?} is not a number",
                line(node),
                shown()
            ))
        })
    };
    let row = |row: Node| {
        row.children()
            .filter(|node| node.has_tag_name("me"))
            .map(entry)
            .collect()
    };
    table
        .children()
        .filter(|node| node.has_tag_name("row"))
        .map(row)
        .collect()
}

impl MatchEquityTable {
    /// Builds a table for up to 64 points. `pre_crawford[i][j]` is the chance of a player who needs `i + 1` points
    /// against one who needs `j + 1`, with the Crawford game still to come. `post_crawford[i]` is the chance of a
    /// trailer who needs `i + 1` after it.
    pub fn new(
        mut pre_crawford: Vec<Vec<f64>>,
        mut post_crawford: Vec<f64>,
    ) -> Result<MatchEquityTable, Error> {
        let size = pre_crawford.len();
        if !(1..=64).contains(&size) {
            return invalid(format!("it needs 1 to 64 rows, not {size}"));
        }
        if post_crawford.len() < size - 1 {
            return invalid(format!(
                "the post-Crawford row has {} entries, and needs {}",
                post_crawford.len(),
                size - 1
            ));
        }
        post_crawford.truncate(size);
        if let Some(row) = pre_crawford.iter().position(|row| row.len() != size) {
            return invalid(format!(
                "row {} has {} entries instead of {size}",
                row + 1,
                pre_crawford[row].len()
            ));
        }
        for (index, row) in pre_crawford.iter().chain([&post_crawford]).enumerate() {
            if let Some(column) = row.iter().position(|chance| !(0.0..=1.0).contains(chance)) {
                let row_name = if index < size {
                    format!("row {}", index + 1)
                } else {
                    "the post-Crawford row".into()
                };
                return invalid(format!(
                    "{row_name}, entry {}: {} is not a chance from 0 to 1",
                    column + 1,
                    row[column]
                ));
            }
        }
        for (i, j) in (0..size).flat_map(|i| (0..=i).map(move |j| (i, j))) {
            let excess = pre_crawford[i][j] + pre_crawford[j][i] - 1.0;
            if excess.abs() > 0.011 {
                return invalid(format!(
                    "the two players' chances at {}-away, {}-away do not sum to 1",
                    i + 1,
                    j + 1
                ));
            }
            // Published tables are rounded, and the search needs both players to agree.
            pre_crawford[j][i] = if i == j {
                0.5
            } else {
                pre_crawford[j][i] - excess / 2.0
            };
            pre_crawford[i][j] = 1.0 - pre_crawford[j][i];
        }
        // Rounding keeps the checksum when a table is rebuilt from its own numbers.
        let numbers: Vec<f32> = pre_crawford
            .iter()
            .flatten()
            .chain(&post_crawford)
            .map(|&chance| chance as f32)
            .collect();
        let checksum = crc32fast::hash(bytemuck::cast_slice(&numbers));
        Ok(MatchEquityTable(Arc::new(Tables {
            pre_crawford,
            post_crawford,
            checksum,
        })))
    }

    /// Reads a file of up to 1 MB in GNU Backgammon's XML format, with explicit tables.
    pub fn load(path: impl AsRef<Path>) -> Result<MatchEquityTable, Error> {
        Ok(oihan_files::load(path.as_ref(), MAX_BYTES, |bytes| {
            MatchEquityTable::from_xml(&oihan_files::decode(bytes))
        })?)
    }

    /// Reads the text of such a file.
    pub fn from_xml(text: &str) -> Result<MatchEquityTable, Error> {
        // The parser recurses into elements, and a table has no use for more than a few levels.
        let depths = text.split('<').skip(1).scan(0i32, |depth, tag| {
            let opens = !tag.starts_with(['!', '?', '/'])
                && !tag.split('>').next().is_some_and(|tag| tag.ends_with('/'));
            *depth = (*depth + i32::from(opens) - i32::from(tag.starts_with('/'))).max(0);
            Some(*depth)
        });
        if text.len() as u64 > MAX_BYTES || depths.max() > Some(32) {
            return invalid("it is larger than 1 MB, or nested more than 32 deep".into());
        }
        let options = ParsingOptions {
            allow_dtd: true,
            nodes_limit: 100_000,
            ..ParsingOptions::default()
        };
        let document = Document::parse_with_options(
            text.trim_start_matches(['\u{feff}', ' ', '\r', '\n', '\t']),
            options,
        );
        let document = document.or_else(|error| {
            invalid(format!(
                "it is not GNU Backgammon's XML: {}",
                error.to_string().escape_debug()
            ))
        })?;
        let post_crawford = read_rows(&document, "post-crawford-table")?
            .into_iter()
            .next()
            .unwrap_or_default();
        MatchEquityTable::new(read_rows(&document, "pre-crawford-table")?, post_crawford)
    }

    /// The first table given to [`MatchEquityTable::new`].
    pub fn pre_crawford(&self) -> &[Vec<f64>] {
        &self.0.pre_crawford
    }

    /// The second table given to [`MatchEquityTable::new`].
    pub fn post_crawford(&self) -> &[f64] {
        &self.0.post_crawford
    }

    /// A number that tells one table from another.
    pub fn checksum(&self) -> u32 {
        self.0.checksum
    }

    /// The chance that `player` wins the match once the current game has given them `points`, or their opponent if
    /// that is negative. Fails for money play, or when a player needs more points than the table covers.
    pub fn chance_after(&self, stakes: &Stakes, player: Player, points: i64) -> Result<f64, Error> {
        let size = self.0.pre_crawford.len();
        let Some((own, other)) = stakes.away(player).zip(stakes.away(player.other())) else {
            return Err(Error::InvalidOption(
                "money play has no match-winning chances".into(),
            ));
        };
        if usize::from(own.max(other)) > size {
            let why = format!(
                "the match equity table covers {size} points, and a player needs {}",
                own.max(other)
            );
            return Err(Error::InvalidOption(why));
        }
        let after_crawford = own.min(other) == 1 && (points != 0 || !stakes.is_crawford());
        let trailer = |away: i64| {
            self.0
                .post_crawford
                .get(away as usize - 1)
                .copied()
                .unwrap_or(0.0)
        };
        Ok(
            match (
                i64::from(own) - points.max(0),
                i64::from(other) + points.min(0),
            ) {
                (..=0, _) => 1.0,
                (_, ..=0) => 0.0,
                (1, 1) => 0.5,
                (own, 1) if after_crawford => trailer(own),
                (1, other) if after_crawford => 1.0 - trailer(other),
                (own, other) => self.0.pre_crawford[own as usize - 1][other as usize - 1],
            },
        )
    }
}

impl Default for MatchEquityTable {
    fn default() -> MatchEquityTable {
        static KAZAROSS_XG2: LazyLock<MatchEquityTable> = LazyLock::new(|| {
            MatchEquityTable::from_xml(include_str!("../../data/Kazaross-XG2.xml"))
                .expect("the built-in table is valid")
        });
        KAZAROSS_XG2.clone()
    }
}
