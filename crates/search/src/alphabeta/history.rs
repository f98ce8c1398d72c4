//! Statistics on which quiet moves have caused cut-offs.

use super::{Game, MOVE_CLASSES};

/// Move IDs are taken modulo this, which keeps a side's scores in 8 KB.
const IDS: usize = 4096;
/// No score passes this, so that one with its bonuses still fits an `i16`, or nearly.
const LIMIT: i32 = 10_000;

/// The newest killer outranks nearly any statistics, and each bonus after it is worth half.
const KILLER_BONUSES: [i16; 2] = [24_000, 12_000];
const COUNTERMOVE_BONUS: i16 = 6_000;

/// A cut-off is better evidence the deeper its search was, up to about depth 10.
const REWARD_PER_PLY: i32 = 150;
const REWARD_OFFSET: i32 = 50;
const MOST_REWARD: i32 = 1500;

/// A quiet move as the statistics see it.
#[derive(Clone, Copy, Default)]
pub struct Tag {
    pub id: u16,
    pub class: u16,
}

impl Tag {
    #[inline(always)]
    pub fn of<G: Game>(game: &G, position: &G::Position, mv: G::Move) -> Tag {
        Tag {
            id: game.move_id(mv),
            class: (game.move_class(position, mv) % MOVE_CLASSES) as u16,
        }
    }

    #[inline(always)]
    fn id_index(self) -> usize {
        usize::from(self.id) % IDS
    }

    /// The class is already in range. Saying so again spares a bounds check.
    #[inline(always)]
    fn class_index(self) -> usize {
        usize::from(self.class) % MOVE_CLASSES
    }
}

/// Who is to move, and the classes of the moves one and two plies ago.
#[derive(Clone, Copy)]
pub struct Setting {
    pub side: usize,
    pub earlier: [u16; 2],
}

impl Setting {
    /// The row for the last move when `back` is 0, and for the one before when it is 1.
    #[inline(always)]
    fn row(&self, back: usize) -> usize {
        self.side * MOVE_CLASSES + usize::from(self.earlier[back])
    }
}

type ByClass = [i16; MOVE_CLASSES];

/// A score that holds a bonus for now.
#[derive(Clone, Copy)]
struct Raised {
    index: usize,
    own_score: i16,
}

/// The rows for one setting.
pub struct Scores<'a> {
    by_id: &'a mut [i16; IDS],
    by_earlier: [&'a ByClass; 2],
    raised: [Raised; 3],
}

impl Scores<'_> {
    #[inline(always)]
    pub fn of(&self, tag: Tag) -> i32 {
        i32::from(self.by_id[tag.id_index()])
            + i32::from(self.by_earlier[0][tag.class_index()])
            + i32::from(self.by_earlier[1][tag.class_index()])
    }
}

impl Drop for Scores<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        // In reverse, because one move can have had two bonuses.
        for raised in self.raised.iter().rev() {
            self.by_id[raised.index % IDS] = raised.own_score;
        }
    }
}

/// Adds `bonus` to the score of the move, if there is one, without a branch.
#[inline(always)]
fn raise(by_id: &mut [i16; IDS], id: Option<u16>, bonus: i16) -> Raised {
    let index = usize::from(id.unwrap_or(0)) % IDS;
    let own_score = by_id[index];
    by_id[index] = own_score.saturating_add(bonus * i16::from(id.is_some()));
    Raised { index, own_score }
}

/// The pull towards zero keeps scores within the limit and lets old evidence fade.
#[inline(always)]
fn nudge(score: &mut i16, reward: i32) {
    let pull = i32::from(*score) * reward.abs() / LIMIT;
    *score += (reward - pull) as i16;
}

pub struct History {
    by_id: Vec<[i16; IDS]>,
    /// By side and earlier move: how each class did as a reply to it, or as its follow-up.
    by_earlier: [Vec<ByClass>; 2],
    /// By side and last move: the reply that last refuted it.
    countermoves: Vec<Option<u16>>,
}

impl History {
    pub fn new() -> History {
        const ROWS: usize = 2 * MOVE_CLASSES;
        History {
            by_id: vec![[0; IDS]; 2],
            by_earlier: std::array::from_fn(|_| vec![[0; MOVE_CLASSES]; ROWS]),
            countermoves: vec![None; ROWS],
        }
    }

    pub fn clear(&mut self) {
        self.by_id.as_flattened_mut().fill(0);
        for rows in &mut self.by_earlier {
            rows.as_flattened_mut().fill(0);
        }
        self.countermoves.fill(None);
    }

    /// The killers' and the countermove's bonuses go into the table while it is read, so no move is
    /// compared with them.
    #[inline(always)]
    pub fn scores(&mut self, setting: &Setting, killers: [Option<u16>; 2]) -> Scores<'_> {
        let by_id = &mut self.by_id[setting.side];
        let countermove = self.countermoves[setting.row(0)];
        let raised = [
            raise(by_id, killers[0], KILLER_BONUSES[0]),
            raise(by_id, killers[1], KILLER_BONUSES[1]),
            raise(by_id, countermove, COUNTERMOVE_BONUS),
        ];

        let [replies, follow_ups] = &self.by_earlier;
        Scores {
            by_id,
            by_earlier: [&replies[setting.row(0)], &follow_ups[setting.row(1)]],
            raised,
        }
    }

    /// `best` caused a cut-off at this depth after `failed` had not.
    pub fn reward(&mut self, setting: &Setting, depth: i32, best: Tag, failed: &[Tag]) {
        let reward = (REWARD_PER_PLY * depth - REWARD_OFFSET).min(MOST_REWARD);
        self.countermoves[setting.row(0)] = Some(best.id);

        self.adjust(setting, best, reward);
        for &tag in failed {
            self.adjust(setting, tag, -reward);
        }
    }

    #[inline(always)]
    fn adjust(&mut self, setting: &Setting, tag: Tag, reward: i32) {
        nudge(&mut self.by_id[setting.side][tag.id_index()], reward);
        for (back, rows) in self.by_earlier.iter_mut().enumerate() {
            nudge(&mut rows[setting.row(back)][tag.class_index()], reward);
        }
    }
}
