//! Match equity tables.

use std::sync::{Arc, LazyLock};

use oihan_backgammon::{Player, Stakes};

use crate::Error;

/// The longest match that a table can cover.
const MAX_POINTS: usize = 64;

/// How far the two players' chances may be from summing to 1. Some tables are in whole percents.
const ROUNDING: f64 = 0.011;

/// The chance of winning a match from each score. The default is Neil Kazaross's XG2 table, for up
/// to 25 points.
///
/// ```
/// use oihan_backgammon::{Player, Rules};
/// use oihan_backgammon_engine::MatchEquityTable;
///
/// // Winning the first game of a match to 3.
/// let stakes = Rules::default().length(3).stakes()?;
/// let chance = MatchEquityTable::default().chance_after(&stakes, Player::One, 1)?;
/// assert!((chance - 0.6).abs() < 0.01);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Debug)]
pub struct MatchEquityTable(Arc<Tables>);

#[derive(PartialEq, Debug)]
struct Tables {
    pre_crawford: Vec<Vec<f64>>,
    post_crawford: Vec<f64>,
    checksum: u32,
}

impl MatchEquityTable {
    /// Builds a table for up to 64 points. `pre_crawford[i][j]` is the chance of a player who needs
    /// `i + 1` points against one who needs `j + 1`, with the Crawford game still to come.
    /// `post_crawford[i]` is the chance of a trailer who needs `i + 1` after it.
    pub fn new(
        mut pre_crawford: Vec<Vec<f64>>,
        mut post_crawford: Vec<f64>,
    ) -> Result<MatchEquityTable, Error> {
        check_shape(&pre_crawford, &post_crawford)?;
        post_crawford.truncate(pre_crawford.len());

        for (index, row) in pre_crawford.iter().enumerate() {
            check_chances(row, &format!("row {}", index + 1))?;
        }
        check_chances(&post_crawford, "the post-Crawford row")?;
        reconcile(&mut pre_crawford)?;

        Ok(MatchEquityTable(Arc::new(Tables {
            checksum: checksum(&pre_crawford, &post_crawford),
            pre_crawford,
            post_crawford,
        })))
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

    /// The chance that `player` wins the match once the current game has given them `points`, or
    /// their opponent if that is negative. It fails for money play, or when a player needs more
    /// points than the table covers.
    pub fn chance_after(&self, stakes: &Stakes, player: Player, points: i64) -> Result<f64, Error> {
        let Some((own, other)) = stakes.away(player).zip(stakes.away(player.other())) else {
            return Err(Error::InvalidOption(
                "money play has no match-winning chances".into(),
            ));
        };

        let size = self.pre_crawford().len();
        let needed = own.max(other);
        if usize::from(needed) > size {
            return Err(Error::InvalidOption(format!(
                "the match equity table covers {size} points, and a player needs {needed}"
            )));
        }

        // Any points end this game, and with it the Crawford game if this is that one.
        let is_post_crawford = own.min(other) == 1 && (points != 0 || !stakes.is_crawford());
        let own = i64::from(own) - points.max(0);
        let other = i64::from(other) + points.min(0);
        Ok(match (own, other) {
            (..=0, _) => 1.0,
            (_, ..=0) => 0.0,
            (1, 1) => 0.5,
            (_, 1) if is_post_crawford => self.trailer(own),
            (1, _) if is_post_crawford => 1.0 - self.trailer(other),
            _ => self.pre_crawford()[own as usize - 1][other as usize - 1],
        })
    }

    /// The chance of a trailer who needs `away` points after the Crawford game.
    fn trailer(&self, away: i64) -> f64 {
        let chance = self.post_crawford().get(away as usize - 1);
        chance.copied().unwrap_or(0.0)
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

pub(super) fn invalid<T>(why: String) -> Result<T, Error> {
    Err(Error::InvalidData(format!(
        "invalid match equity table: {why}"
    )))
}

fn check_shape(pre_crawford: &[Vec<f64>], post_crawford: &[f64]) -> Result<(), Error> {
    let size = pre_crawford.len();
    if !(1..=MAX_POINTS).contains(&size) {
        return invalid(format!("it needs 1 to {MAX_POINTS} rows, not {size}"));
    }

    // A trailer who is still in the match has won the Crawford game, and so a point.
    if post_crawford.len() < size - 1 {
        return invalid(format!(
            "the post-Crawford row has {} entries, and needs {}",
            post_crawford.len(),
            size - 1
        ));
    }

    match pre_crawford.iter().position(|row| row.len() != size) {
        Some(index) => invalid(format!(
            "row {} has {} entries instead of {size}",
            index + 1,
            pre_crawford[index].len()
        )),
        None => Ok(()),
    }
}

fn check_chances(row: &[f64], name: &str) -> Result<(), Error> {
    match row.iter().position(|chance| !(0.0..=1.0).contains(chance)) {
        Some(index) => invalid(format!(
            "{name}, entry {}: {} is not a chance from 0 to 1",
            index + 1,
            row[index]
        )),
        None => Ok(()),
    }
}

/// Makes the two players' chances sum to exactly 1, as the search needs. Published tables are
/// rounded.
fn reconcile(table: &mut [Vec<f64>]) -> Result<(), Error> {
    let size = table.len();
    let scores = (0..size).flat_map(|trailer| (0..=trailer).map(move |leader| (trailer, leader)));

    for (trailer, leader) in scores {
        let excess = table[trailer][leader] + table[leader][trailer] - 1.0;
        if excess.abs() > ROUNDING {
            return invalid(format!(
                "the two players' chances at {}-away, {}-away do not sum to 1",
                trailer + 1,
                leader + 1
            ));
        }

        let leading = if leader == trailer {
            0.5
        } else {
            table[leader][trailer] - excess / 2.0
        };
        table[leader][trailer] = leading;
        table[trailer][leader] = 1.0 - leading;
    }
    Ok(())
}

fn checksum(pre_crawford: &[Vec<f64>], post_crawford: &[f64]) -> u32 {
    // Rounding keeps the checksum when a table is rebuilt from its own numbers.
    let chances = pre_crawford.iter().flatten().chain(post_crawford);
    let rounded: Vec<f32> = chances.map(|&chance| chance as f32).collect();
    crc32fast::hash(bytemuck::cast_slice(&rounded))
}
