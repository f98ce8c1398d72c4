//! The private module `oihan._native`.
//!
//! It converts types, and waits without holding the GIL. The Python package gives everything its
//! public name, defaults and documentation, and the Rust crates do the work.

mod arena;
mod arguments;
mod backgammon;
mod baso;
mod board;
mod errors;
mod executor;
mod files;
mod games;
mod interpreter;
mod learn;
mod limits;
mod plugin;
mod pool;
mod search;
mod toolkit;
mod values;
mod worker;

use std::ffi::OsString;

use pyo3::prelude::*;

/// Runs the `oihan` command and returns its exit status.
#[pyfunction]
fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| oihan_cli::run(arguments))
}

// A fork is safe only because the engines' locks are taken with the GIL held.
#[pymodule(name = "_native", gil_used = true)]
mod native {
    #[pymodule_export]
    use super::{
        arena::games::{backgammon_tournament, baso_tournament, score_suite, search_tournament},
        arena::players::Callable,
        arena::results::Results,
        arena::server::serve_ugi,
        arena::tournament::{Plan, Tournament},
        backgammon::engine::BackgammonEngine,
        backgammon::evaluator::{BackgammonEvaluator, checker_counts},
        backgammon::packed::{pack_ranking, unpack_ranking},
        backgammon::play::Play,
        backgammon::position::Position,
        backgammon::record::{MatchRecord, read_positions},
        backgammon::review::{Cards, ReviewData, SeasonFolder, SeasonIndex, record_files},
        backgammon::rollout::{RolloutData, RolloutRun},
        backgammon::table::load_table,
        backgammon::tools::effective_pips,
        baso::board::{BasoBoard, piece_planes},
        baso::engine::BasoEngine,
        baso::learning::BasoWeights,
        baso::moves::Move,
        baso::record::{parse_games, read_games, read_transcript, write_game},
        baso::study::{study_faults, study_figures, study_games},
        baso::variant::BasoVariant,
        board::BoardServer,
        files::{read_bytes, write_export, write_text},
        games::{CompiledEngine, CompiledGame, State},
        learn::model::Model,
        learn::run::{learn_model, perform_task},
        learn::samples::self_play_game,
        limits::Limits,
        main,
        search::alphabeta::search_alphabeta,
        search::check::search_check,
        search::expectiminimax::search_expectiminimax,
        search::mcts::{mcts_tree, search_mcts},
        search::retrograde::{StoredTable, search_retrograde},
        search::searcher::Searcher,
        search::solve::{perform_solve_task, search_solve},
        search::tree::{KeptTree, TreeNode},
        toolkit::play::{choose_at_level, play_in_terminal},
        toolkit::record::{first_position, last_state, parse_records},
        toolkit::record::{read_record_text, write_record},
        toolkit::review::review_record,
        worker::{Controls, Stop},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_export]
    const WIN: i64 = super::baso::answers::WIN;
}
