//! Statistics on which quiet moves have caused cut-offs.

use super::MOVE_CLASSES;

const IDS: usize = 4096;
const LIMIT: i32 = 10_000;

/// A quiet move as the statistics see it.
#[derive(Clone, Copy, Default)]
pub struct Tag {
    pub id: u16,
    pub class: u16,
}

/// Who is to move, and the classes of the moves one and two plies ago.
#[derive(Clone, Copy)]
pub struct Setting {
    pub side: usize,
    pub earlier: [u16; 2],
}

type ByClass = [i16; MOVE_CLASSES];

pub struct History {
    by_id: Vec<[i16; IDS]>,
    /// By side and earlier move: how each class did as a reply to it, or as its follow-up.
    by_earlier: [Vec<ByClass>; 2],
    countermoves: Vec<Option<u16>>,
}

/// The rows for one setting.
pub struct Scores<'a> {
    by_id: &'a mut [i16; IDS],
    by_earlier: [&'a ByClass; 2],
    /// The entries that hold a bonus for now, with their own values.
    raised: [(usize, i16); 3],
}

impl Drop for Scores<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        for &(index, score) in self.raised.iter().rev() {
            self.by_id[index % IDS] = score;
        }
    }
}

impl Scores<'_> {
    #[inline(always)]
    pub fn of(&self, tag: Tag) -> i32 {
        let class = usize::from(tag.class) % MOVE_CLASSES;
        i32::from(self.by_id[usize::from(tag.id) % IDS])
            + i32::from(self.by_earlier[0][class])
            + i32::from(self.by_earlier[1][class])
    }
}

impl Setting {
    #[inline(always)]
    fn row(&self, back: usize) -> usize {
        self.side * MOVE_CLASSES + usize::from(self.earlier[back])
    }
}

impl History {
    pub fn new() -> History {
        History {
            by_id: vec![[0; IDS]; 2],
            by_earlier: [(); 2].map(|()| vec![[0; MOVE_CLASSES]; 2 * MOVE_CLASSES]),
            countermoves: vec![None; 2 * MOVE_CLASSES],
        }
    }

    pub fn clear(&mut self) {
        self.by_id.as_flattened_mut().fill(0);
        self.by_earlier
            .iter_mut()
            .for_each(|rows| rows.as_flattened_mut().fill(0));
        self.countermoves.fill(None);
    }

    /// The killers' and the countermove's bonuses go into the table while it is read, so no move is compared with them.
    #[inline(always)]
    pub fn scores(&mut self, setting: &Setting, killers: [Option<u16>; 2]) -> Scores<'_> {
        let (by_id, countermove) = (
            &mut self.by_id[setting.side],
            self.countermoves[setting.row(0)],
        );
        let mut raise = |id: Option<u16>, bonus: i16| {
            let index = usize::from(id.unwrap_or(0)) % IDS;
            let score = by_id[index];
            by_id[index] = score.saturating_add(bonus * i16::from(id.is_some()));
            (index, score)
        };
        let raised = [
            raise(killers[0], 24_000),
            raise(killers[1], 12_000),
            raise(countermove, 6_000),
        ];
        Scores {
            by_id,
            by_earlier: [
                &self.by_earlier[0][setting.row(0)],
                &self.by_earlier[1][setting.row(1)],
            ],
            raised,
        }
    }

    /// `best` caused a cut-off at this depth after `failed` had not.
    pub fn reward(&mut self, setting: &Setting, depth: i32, best: Tag, failed: &[Tag]) {
        let bonus = (150 * depth - 50).min(1500);
        self.countermoves[setting.row(0)] = Some(best.id);
        self.adjust(setting, best, bonus);
        failed
            .iter()
            .for_each(|&tag| self.adjust(setting, tag, -bonus));
    }

    #[inline(always)]
    fn adjust(&mut self, setting: &Setting, tag: Tag, bonus: i32) {
        // The pull towards zero keeps scores within the limit and lets old evidence fade.
        let adjust =
            |score: &mut i16| *score += (bonus - i32::from(*score) * bonus.abs() / LIMIT) as i16;
        adjust(&mut self.by_id[setting.side][usize::from(tag.id) % IDS]);
        for (back, rows) in self.by_earlier.iter_mut().enumerate() {
            adjust(&mut rows[setting.row(back)][usize::from(tag.class) % MOVE_CLASSES]);
        }
    }
}
