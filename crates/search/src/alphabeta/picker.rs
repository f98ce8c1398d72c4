//! Hands out a node's moves, most promising first, generating each group only if the search gets
//! that far.

use super::history::{History, Setting, Tag};
use super::pool::Pool;
use super::preview::{FEW_MOVES, PREVIEW_DEPTH};
use super::worker::Worker;
use super::{Evaluator, Game};
use crate::machine::Instructions;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TableMove,
    GenerateNoisy,
    GoodNoisy,
    /// The quiet moves are listed, and wait for [`Worker::preview`] to rank them.
    Preview,
    Quiet,
    BadNoisy,
}

/// A move with what the picker learnt about it.
#[derive(Clone, Copy)]
pub struct Picked<M> {
    pub mv: M,
    pub quiet: bool,
    /// The gain of a noisy move or the statistics of a quiet one; the table's move has the
    /// greatest.
    pub priority: i32,
}

/// One for each ply, reused so that the search does not allocate.
pub struct Picker<M> {
    stage: Stage,
    /// Until it has been tried.
    table_move: Option<u16>,
    tried_first: Option<M>,
    /// The last two quiet moves that caused a cut-off at this ply.
    pub killers: [Option<u16>; 2],
    pub wants_quiets: bool,
    /// The node's depth in a full-width search, and otherwise 0.
    pub full_width_depth: i32,
    pub noisy: Pool<M, 8>,
    pub quiet: Pool<M, 32>,
}

impl<G: Game, E: Evaluator<G>, I: Instructions> Worker<'_, G, E, I> {
    #[inline(always)]
    pub fn next_move(
        &mut self,
        position: &G::Position,
        setting: &Setting,
        ply: usize,
    ) -> Option<Picked<G::Move>> {
        let history = &mut self.memory.history;
        let picker = &mut self.memory.frames[ply].picker;
        let picked = picker.next(self.instructions, self.game, position, history, setting);
        if picked.is_some() || picker.stage != Stage::Preview {
            return picked;
        }

        self.preview(position, ply);
        let picker = &mut self.memory.frames[ply].picker;
        picker.stage = Stage::Quiet;
        picker.next_ranked(self.instructions)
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
            full_width_depth: 0,
            noisy: Pool::new(),
            quiet: Pool::new(),
        }
    }

    #[inline(always)]
    pub fn start(&mut self, table_move: Option<u16>, wants_quiets: bool) {
        self.stage = Stage::TableMove;
        self.table_move = table_move;
        self.tried_first = None;
        self.wants_quiets = wants_quiets;
        self.full_width_depth = 0;
    }

    /// Whether the last quiet moves to be listed at this ply were few.
    #[inline(always)]
    pub fn had_few_quiets(&self) -> bool {
        self.quiet.moves.len() <= FEW_MOVES
    }

    /// Whether quiet moves are ranked by [`Worker::preview`] here, and not by statistics.
    #[inline(always)]
    pub fn previews(&self) -> bool {
        self.full_width_depth >= PREVIEW_DEPTH && self.had_few_quiets()
    }

    #[inline(always)]
    pub fn add_killer(&mut self, id: u16) {
        let [newest, _] = self.killers;
        if newest != Some(id) {
            self.killers = [Some(id), newest];
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next<G: Game<Move = M>>(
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
                return Some(self.try_first(mv, !noisy));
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
            if let Some(picked) = self.next_noisy(instructions, 0) {
                return Some(picked);
            }
            self.stage = Stage::Quiet;
            if self.wants_quiets {
                self.generate_quiets(game, position, history, setting);
            }
        }

        if self.stage == Stage::Preview {
            // The table's move usually makes the preview needless.
            return self.listed_table_move(game);
        }
        self.next_ranked(instructions)
    }

    #[inline(always)]
    fn listed_table_move<G: Game<Move = M>>(&mut self, game: &G) -> Option<Picked<M>> {
        let id = self.table_move.take()?;
        let mv = *self
            .quiet
            .moves
            .iter()
            .find(|&&mv| game.move_id(mv) == id)?;
        Some(self.try_first(mv, true))
    }

    #[inline(always)]
    fn try_first(&mut self, mv: M, quiet: bool) -> Picked<M> {
        self.tried_first = Some(mv);
        self.table_move = None;
        Picked {
            mv,
            quiet,
            priority: i32::MAX,
        }
    }

    /// The next of the quiet moves, and then of the bad noisy ones.
    #[inline(always)]
    fn next_ranked(&mut self, instructions: impl Instructions) -> Option<Picked<M>> {
        if self.stage == Stage::Quiet {
            if self.wants_quiets
                && let Some(picked) = self.next_quiet(instructions)
            {
                return Some(picked);
            }
            self.stage = Stage::BadNoisy;
        }

        self.next_noisy(instructions, i32::MIN)
    }

    #[inline(always)]
    fn next_noisy(&mut self, instructions: impl Instructions, least: i32) -> Option<Picked<M>> {
        loop {
            let ranked = self.noisy.take_best(instructions, least)?;
            if Some(ranked.mv) != self.tried_first {
                return Some(Picked {
                    mv: ranked.mv,
                    quiet: false,
                    priority: ranked.priority,
                });
            }
        }
    }

    #[inline(always)]
    fn next_quiet(&mut self, instructions: impl Instructions) -> Option<Picked<M>> {
        loop {
            let ranked = self.quiet.take_best(instructions, i32::MIN)?;
            if Some(ranked.mv) != self.tried_first {
                return Some(Picked {
                    mv: ranked.mv,
                    quiet: true,
                    priority: ranked.priority,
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
        if self.previews() && self.quiet.moves.len() > 1 {
            self.stage = Stage::Preview;
            return;
        }

        let scores = history.scores(setting, self.killers);
        self.quiet.rank(
            #[inline(always)]
            |mv| {
                let statistics = scores.of(Tag::of(game, position, mv));
                statistics.saturating_add(game.promise(position, mv))
            },
        );

        if let Some(id) = self.table_move {
            self.quiet.favour(|mv| game.move_id(mv) == id);
        }
    }
}
