//! Baso Xake as an [`AnyGame`], for matches, records, review and play.
//!
//! ```
//! use oihan_baso::DrawRules;
//! use oihan_baso::variant::Variant;
//! use oihan_baso_engine::{EngineOptions, any};
//! use oihan_search::Limits;
//! use oihan_search::any::Driver;
//!
//! let game = any::game(Variant::usual(), DrawRules::default(), EngineOptions::default());
//! let board = game.parse_transcript("fen 7p/8/8/7S/8/8/8/P7 w")?;
//!
//! let mut engine = game.engine(Driver::default())?;
//! let analysis = engine.think(&board, &Limits::new().depth(3), 1, &mut |_| Ok(()))?;
//! assert_eq!(board.state().write_line(&analysis.lines[0].pv), ["h5h8"]);
//! # Ok::<(), oihan_search::Error>(())
//! ```

use std::borrow::BorrowMut;
use std::sync::Arc;

use oihan_baso::variant::Variant;
use oihan_baso::{Board, DrawRules, Move, Position, Reason};
use oihan_search::any::{self, Analysis, AnyGame, Driver, Drivers, Progress, State};
use oihan_search::{Error, Game, Limits, Notation, Outcome};

use crate::backend::Root;
use crate::endings::Probe;
use crate::game::outcome_for_mover;
use crate::{Engine, EngineOptions, Line, WdlModel};

/// The game of a variant, named by its [`Variant::title`]. Its states hold a [`Position`], and its
/// actions are the legal [`Move`]s in sorted order.
///
/// Its only driver is [`Driver::Best`], which is an [`Engine`] with these `options`, but on the
/// driver's threads and any memory that the driver names.
pub fn game(variant: &Variant, draw_rules: DrawRules, options: EngineOptions) -> AnyGame {
    let rules = Rules {
        variant: variant.clone(),
        draw_rules,
    };
    let start = State::new(rules.clone(), variant.start());
    AnyGame::from_parts(
        &variant.title(),
        start,
        Arc::new(Engines { rules, options }),
    )
}

/// The start and moves of `board` in a [`game`] of its variant, whose draw rules then hold.
pub fn to_any(game: &AnyGame, board: &Board) -> Result<any::Board, Error> {
    let variant = position_of(game.start())?.variant();
    if variant != board.variant() {
        let why = format!(
            "the board is of {}, not {}",
            board.variant().title(),
            game.name()
        );
        return Err(Error::InvalidOption(why));
    }

    let mut converted = match game.state_of(board.start()) {
        Some(start) if *board.start() != variant.start() => game.board_at(start),
        _ => game.board(),
    };
    for mv in board.moves() {
        let legal = converted.state().moves::<Move>().unwrap_or_default();
        converted.push(legal.binary_search(mv).or(Err(Error::GameOver))?)?;
    }
    Ok(converted)
}

/// The start and moves of a [`game`]'s board, under `draw_rules`. It fails if those end the game
/// before its last move.
pub fn from_any(board: &any::Board, draw_rules: DrawRules) -> Result<Board, Error> {
    let start = position_of(&board.states()[0])?;
    let mut converted = Board::new(start.clone(), draw_rules);

    for (state, &action) in board.states().iter().zip(board.actions()) {
        let legal = state.moves::<Move>().ok_or_else(another_game)?;
        converted.push(legal[action]).or(Err(Error::GameOver))?;
    }
    Ok(converted)
}

impl Engine {
    /// `board` in a [`game`] that has this engine's options. The game is kept for the next call,
    /// with what it has measured of the evaluation.
    pub fn any_board(&mut self, board: &Board) -> Result<any::Board, Error> {
        self.prepare(board.variant())?;

        let rules = (board.variant().clone(), board.rules());
        let known = self.any_game.take().filter(|(own, _)| *own == rules);
        let options = self.options().clone();
        let game = known.map_or_else(|| game(&rules.0, rules.1, options), |(_, game)| game);

        let (_, game) = self.any_game.insert((rules, game));
        to_any(game, board)
    }

    /// This engine, for the boards of a [`game`] with these draw rules.
    pub fn as_any(&mut self, draw_rules: DrawRules) -> impl any::Engine {
        AnyEngine {
            engine: self,
            draw_rules,
        }
    }
}

/// The moves that some actions stand for, one after another.
pub(crate) fn moves_of(state: &State, actions: &[usize]) -> Vec<Move> {
    let mut state = state.clone();
    let next_move = |&action: &usize| {
        let mv = state.moves::<Move>()?[action];
        state = state.after(action);
        Some(mv)
    };
    actions.iter().map_while(next_move).collect()
}

fn position_of(state: &State) -> Result<&Position, Error> {
    state.position().ok_or_else(another_game)
}

fn another_game() -> Error {
    Error::InvalidOption("this is not a game of Baso Xake".into())
}

/// The plain rules. No search runs on them, so they have no hints.
#[derive(Clone)]
struct Rules {
    variant: Variant,
    draw_rules: DrawRules,
}

impl Game for Rules {
    type Position = Position;
    type Move = Move;

    /// They are sorted, because stored runs drew their openings from such a list.
    fn moves(&self, position: &Position, moves: &mut Vec<Move>) {
        let mut legal = position.legal_moves();
        legal.sort_unstable();
        moves.extend(legal);
    }

    fn play(&self, position: &Position, mv: Move) -> Position {
        position.play(mv)
    }

    fn outcome(&self, position: &Position) -> Option<Outcome> {
        outcome_for_mover(position.state(), position.outcome(), self.draw_rules)
    }

    fn key(&self, position: &Position) -> u64 {
        position.key()
    }

    fn repetitions_to_draw(&self) -> Option<u32> {
        self.draw_rules.repetitions()
    }

    fn plies_to_limit(&self, position: &Position) -> Option<u32> {
        let limit = self.draw_rules.quiet_plies()?;
        Some(limit.saturating_sub(position.quiet_plies()))
    }

    fn reversible_plies(&self, position: &Position) -> usize {
        position.quiet_plies() as usize
    }
}

impl Notation for Rules {
    fn write_move(&self, _: &Position, mv: Move) -> String {
        mv.to_string()
    }

    fn write_position(&self, position: &Position) -> String {
        position.fen()
    }

    fn parse_position(&self, fen: &str) -> Result<Position, String> {
        self.variant
            .position(fen)
            .map_err(|error| error.to_string())
    }

    fn parse_move(&self, position: &Position, _: &[Move], text: &str) -> Result<Move, String> {
        let legal = text
            .parse()
            .and_then(|mv| position.try_play(mv).map(|_| mv));
        legal.map_err(|error| error.to_string())
    }

    fn diagram(&self, position: &Position) -> String {
        position.to_string()
    }

    fn player_to_move(&self, position: &Position) -> Option<usize> {
        Some(position.turn() as usize)
    }

    fn player_names(&self) -> [&str; 2] {
        ["White", "Black"]
    }

    fn ending_reason(&self, position: &Position) -> Option<String> {
        let is_too_quiet = self.draw_rules.is_too_quiet(position.state());
        let reason = match position.outcome() {
            Some(win) => win.reason,
            None => is_too_quiet.then_some(Reason::QuietPlies)?,
        };
        Some(reason.to_string())
    }
}

struct Engines {
    rules: Rules,
    options: EngineOptions,
}

impl Drivers for Engines {
    fn engine(&self, driver: Driver) -> Result<Box<dyn any::Engine>, Error> {
        let Driver::Best { threads, memory_mb } = driver else {
            return Err(driver.refusal("it has an engine of its own"));
        };

        let table_mb = memory_mb.unwrap_or(self.options.table_mb);
        let mut engine = Engine::new(self.options.clone().threads(threads).table_mb(table_mb))?;
        engine.prepare(&self.rules.variant)?;

        let draw_rules = self.rules.draw_rules;
        Ok(Box::new(AnyEngine { engine, draw_rules }))
    }
}

/// An [`Engine`] that is owned or borrowed.
struct AnyEngine<E> {
    engine: E,
    draw_rules: DrawRules,
}

impl<E> AnyEngine<E> {
    fn root(&self, board: &any::Board) -> Result<Root, Error> {
        // The table of endings can be trusted only if the earlier positions are all known.
        let endings = if board.earlier().len() == board.actions().len() {
            let positions = board.states().iter().filter_map(State::position);
            Probe::after(positions, self.draw_rules)
        } else {
            Probe::NEVER
        };

        Ok(Root {
            position: position_of(board.state())?.clone(),
            draw_rules: self.draw_rules,
            earlier_keys: board.earlier().to_vec(),
            endings,
        })
    }
}

impl<E: BorrowMut<Engine> + Send> any::Engine for AnyEngine<E> {
    fn think(
        &mut self,
        board: &any::Board,
        limits: &Limits,
        lines: usize,
        progress: Progress<Analysis>,
    ) -> Result<Analysis, Error> {
        let root = self.root(board)?;
        if board.state().actions() == 0 {
            return Err(Error::GameOver);
        }
        let engine = self.engine.borrow_mut();
        engine.prepare(root.position.variant())?;

        let mut on_depth = |so_far: &[Line]| progress(&analysis(board.state(), so_far));
        let found = engine.backend.think(&root, limits, lines, &mut on_depth)?;
        Ok(analysis(board.state(), &found))
    }

    fn reset(&mut self, _: u64) {
        self.engine.borrow_mut().clear();
    }
}

fn analysis(state: &State, lines: &[Line]) -> Analysis {
    let as_actions = |line: &Line| {
        let mut converted = any::Line::new(state.actions_of(&line.pv), line.score, line.depth);
        converted.expectation = Some(line.wdl.expectation());
        converted
    };

    let Line { nodes, elapsed, .. } = lines[0];
    Analysis::new(lines.iter().map(as_actions).collect(), nodes, elapsed)
}

/// The lines that [`analysis`] was given.
pub(crate) fn lines(state: &State, analysis: &Analysis, model: WdlModel) -> Vec<Line> {
    let as_moves = |line: &any::Line| Line {
        pv: moves_of(state, &line.pv),
        score: line.score,
        wdl: model.wdl(line.score),
        depth: line.depth,
        nodes: analysis.nodes,
        elapsed: analysis.elapsed,
    };
    analysis.lines.iter().map(as_moves).collect()
}

#[cfg(test)]
mod tests {
    use oihan_search::{CheckOptions, check};

    use super::*;

    #[test]
    fn the_rules_pass_the_check() {
        for text in ["usual", "rwbwr/ppppp/5/5/PPPPP/RWBWR w B=2"] {
            let rules = Rules {
                variant: text.parse().unwrap(),
                draw_rules: DrawRules::default(),
            };
            check(&rules, &rules.variant.start(), &CheckOptions::default()).unwrap();
        }
    }
}
