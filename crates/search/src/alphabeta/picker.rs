//! Hands out a node's moves, most promising first, generating each group only if the search gets that far.

use super::history::{History, Setting, Tag};
use super::{Game, MOVE_CLASSES};

/// The moves of one kind, with their priorities.
struct Pool<M> {
    moves: Vec<M>,
    /// The priority in the high bits and the index in the low 20, so that the best is a plain maximum.
    keys: Vec<i64>,
}

impl<M: Copy> Pool<M> {
    const INDEX: i64 = (1 << 20) - 1;
    const TAKEN: i64 = i64::MIN;

    fn new() -> Self {
        Pool { moves: Vec::new(), keys: Vec::new() }
    }

    #[inline(always)]
    fn rank(&mut self, mut priority: impl FnMut(M) -> i32) {
        self.keys.clear();
        // The index is inverted so that ties go to the move generated first.
        self.keys.extend(
            self.moves.iter().zip(0..).map(|(&mv, index)| i64::from(priority(mv)) << 20 | (Self::INDEX - index)),
        );
    }

    #[inline(always)]
    fn take_best(&mut self, least: i32) -> Option<(M, i32)> {
        // Four running maxima do not wait for each other.
        let (blocks, rest) = self.keys.as_chunks::<4>();
        let tops =
            blocks.iter().fold([Self::TAKEN; 4], |tops, keys| std::array::from_fn(|lane| tops[lane].max(keys[lane])));
        let key = rest.iter().fold(tops[0].max(tops[1]).max(tops[2].max(tops[3])), |top, &key| top.max(key));
        (key >> 20 >= least.into()).then(|| {
            let index = (!key & Self::INDEX) as usize;
            self.keys[index] = Self::TAKEN;
            (self.moves[index], (key >> 20) as i32)
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TableMove,
    GenerateNoisy,
    GoodNoisy,
    Quiet,
    BadNoisy,
}

/// A move with what the picker learnt about it.
#[derive(Clone, Copy)]
pub struct Picked<M> {
    pub mv: M,
    pub quiet: bool,
    /// The gain of a noisy move or the statistics of a quiet one; the table's move has the maximum.
    pub priority: i32,
}

/// One for each ply, reused so that the search does not allocate.
pub struct Picker<M> {
    stage: Stage,
    table_move: Option<u16>,
    tried_first: Option<M>,
    pub killers: [Option<u16>; 2],
    pub wants_quiets: bool,
    noisy: Pool<M>,
    quiet: Pool<M>,
}

#[inline]
pub fn tag<G: Game>(game: &G, position: &G::Position, mv: G::Move) -> Tag {
    Tag { id: game.move_id(mv), class: (game.move_class(position, mv) % MOVE_CLASSES) as u16 }
}

impl<M: Copy + Eq> Picker<M> {
    pub fn new() -> Self {
        let (noisy, quiet) = (Pool::new(), Pool::new());
        Picker {
            stage: Stage::TableMove,
            table_move: None,
            tried_first: None,
            killers: [None; 2],
            wants_quiets: true,
            noisy,
            quiet,
        }
    }

    #[inline]
    pub fn start(&mut self, table_move: Option<u16>, wants_quiets: bool) {
        (self.stage, self.table_move, self.tried_first, self.wants_quiets) =
            (Stage::TableMove, table_move, None, wants_quiets);
    }

    #[inline]
    pub fn next<G: Game<Move = M>>(
        &mut self,
        game: &G,
        position: &G::Position,
        history: &History,
        setting: &Setting,
    ) -> Option<Picked<M>> {
        loop {
            let (found, quiet) = match self.stage {
                Stage::TableMove => {
                    self.stage = Stage::GenerateNoisy;
                    let known = self.table_move.and_then(|id| game.move_from_id(position, id));
                    if let Some((mv, noisy)) = known.filter(|&(_, noisy)| noisy || self.wants_quiets) {
                        self.tried_first = Some(mv);
                        return Some(Picked { mv, quiet: !noisy, priority: i32::MAX });
                    }
                    continue;
                }
                Stage::GenerateNoisy => {
                    self.noisy.moves.clear();
                    game.noisy_moves(position, &mut self.noisy.moves);
                    let table_move = self.table_move;
                    self.noisy.rank(|mv| {
                        if table_move == Some(game.move_id(mv)) { i32::MAX } else { game.gain(position, mv) }
                    });
                    self.stage = Stage::GoodNoisy;
                    continue;
                }
                Stage::GoodNoisy => (self.noisy.take_best(0), false),
                Stage::Quiet => (if self.wants_quiets { self.quiet.take_best(i32::MIN) } else { None }, true),
                Stage::BadNoisy => (self.noisy.take_best(i32::MIN), false),
            };
            match (found, self.stage) {
                (Some((mv, _)), _) if Some(mv) == self.tried_first => {}
                (Some((mv, priority)), _) => return Some(Picked { mv, quiet, priority }),
                (None, Stage::GoodNoisy) if self.wants_quiets => self.generate_quiets(game, position, history, setting),
                (None, Stage::BadNoisy) => return None,
                (None, _) => self.stage = Stage::BadNoisy,
            }
        }
    }

    fn generate_quiets<G: Game<Move = M>>(
        &mut self,
        game: &G,
        position: &G::Position,
        history: &History,
        setting: &Setting,
    ) {
        self.stage = Stage::Quiet;
        self.quiet.moves.clear();
        game.quiet_moves(position, &self.noisy.moves, &mut self.quiet.moves);
        let scores = history.scores(setting);
        let favourites = [self.table_move, self.killers[0], self.killers[1], history.countermove(setting)];
        let [table_move, killer, old_killer, countermove] = favourites.map(|id| id.map_or(-1, i32::from));
        self.quiet.rank(|mv| {
            let tag = tag(game, position, mv);
            let bonus = |favourite: i32, bonus: i32| i32::from(favourite == i32::from(tag.id)) * bonus;
            let bonuses = bonus(table_move, 1 << 24)
                + bonus(killer, 24_000)
                + bonus(old_killer, 12_000)
                + bonus(countermove, 6_000);
            (scores.of(tag) + bonuses).saturating_add(game.promise(position, mv))
        });
    }
}
