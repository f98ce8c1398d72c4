//! Hands out a node's moves, most promising first, generating each group only if the search gets that far.

use super::history::{History, Setting, Tag};
use super::pool::Pool;
use super::{Game, MOVE_CLASSES};
use crate::machine::Instructions;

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
    /// The gain of a noisy move or the statistics of a quiet one; the table's move has the greatest.
    pub priority: i32,
}

/// One for each ply, reused so that the search does not allocate.
pub struct Picker<M> {
    stage: Stage,
    /// Until it has been tried.
    table_move: Option<u16>,
    tried_first: Option<M>,
    pub killers: [Option<u16>; 2],
    pub wants_quiets: bool,
    pub noisy: Pool<M, 8>,
    quiet: Pool<M, 32>,
}

#[inline(always)]
pub fn tag<G: Game>(game: &G, position: &G::Position, mv: G::Move) -> Tag {
    Tag {
        id: game.move_id(mv),
        class: (game.move_class(position, mv) % MOVE_CLASSES) as u16,
    }
}

impl<M: Copy + Eq> Picker<M> {
    pub fn new() -> Self {
        Picker {
            stage: Stage::TableMove,
            table_move: None,
            tried_first: None,
            killers: [None; 2],
            wants_quiets: true,
            noisy: Pool::new(),
            quiet: Pool::new(),
        }
    }

    #[inline(always)]
    pub fn start(&mut self, table_move: Option<u16>, wants_quiets: bool) {
        (
            self.stage,
            self.table_move,
            self.tried_first,
            self.wants_quiets,
        ) = (Stage::TableMove, table_move, None, wants_quiets);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn next<G: Game<Move = M>>(
        &mut self,
        instructions: impl Instructions,
        game: &G,
        position: &G::Position,
        history: &mut History,
        setting: &Setting,
    ) -> Option<Picked<M>> {
        if self.stage == Stage::TableMove {
            self.stage = Stage::GenerateNoisy;
            if let Some(id) = self.table_move
                && let Some((mv, noisy)) = game.move_from_id(position, id)
                && (noisy || self.wants_quiets)
            {
                (self.tried_first, self.table_move) = (Some(mv), None);
                return Some(Picked {
                    mv,
                    quiet: !noisy,
                    priority: i32::MAX,
                });
            }
        }
        if self.stage == Stage::GenerateNoisy {
            self.stage = Stage::GoodNoisy;
            self.generate_noisy(game, position);
            if let Some(id) = self.table_move {
                self.noisy.favour(|mv| game.move_id(mv) == id);
            }
        }
        if self.stage == Stage::GoodNoisy {
            while let Some((mv, priority)) = self.noisy.take_best(instructions, 0) {
                if Some(mv) != self.tried_first {
                    return Some(Picked {
                        mv,
                        quiet: false,
                        priority,
                    });
                }
            }
            self.stage = Stage::Quiet;
            if self.wants_quiets {
                self.generate_quiets(game, position, history, setting);
            }
        }
        if self.stage == Stage::Quiet {
            while self.wants_quiets
                && let Some((mv, priority)) = self.quiet.take_best(instructions, i32::MIN)
            {
                if Some(mv) != self.tried_first {
                    return Some(Picked {
                        mv,
                        quiet: true,
                        priority,
                    });
                }
            }
            self.stage = Stage::BadNoisy;
        }
        loop {
            let (mv, priority) = self.noisy.take_best(instructions, i32::MIN)?;
            if Some(mv) != self.tried_first {
                return Some(Picked {
                    mv,
                    quiet: false,
                    priority,
                });
            }
        }
    }

    /// Fills [`Picker::noisy`], ranked by gain.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn generate_noisy<G: Game<Move = M>>(&mut self, game: &G, position: &G::Position) {
        self.noisy.moves.clear();
        game.noisy_moves(position, &mut self.noisy.moves);
        self.noisy.rank(
            #[inline(always)]
            |mv| game.gain(position, mv),
        );
    }

    #[inline(always)]
    fn generate_quiets<G: Game<Move = M>>(
        &mut self,
        game: &G,
        position: &G::Position,
        history: &mut History,
        setting: &Setting,
    ) {
        self.quiet.moves.clear();
        game.quiet_moves(position, &self.noisy.moves, &mut self.quiet.moves);
        let scores = history.scores(setting, self.killers);
        self.quiet.rank(
            #[inline(always)]
            |mv| {
                scores
                    .of(tag(game, position, mv))
                    .saturating_add(game.promise(position, mv))
            },
        );
        if let Some(id) = self.table_move {
            self.quiet.favour(|mv| game.move_id(mv) == id);
        }
    }
}
