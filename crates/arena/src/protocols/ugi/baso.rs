//! Baso Xake and its engine over the protocol.

use std::io::{self, BufRead, Write};

use oihan_baso::variant::Variant;
use oihan_baso::{Board, DrawRules, Move};
use oihan_baso_engine::{Engine, EngineOptions, Evaluation, Level, Line};
use oihan_search::{Clock, Limits, MAX_TABLE_MB, MAX_THREADS};

use super::engine::{self, Info, Report};
use super::options::{EngineOption, Kind, SetOption, Value};
use super::{Spoken, server};
use crate::Fault;
use crate::baso::Turn;

/// The option that names the variant, as `UCI_Variant` does in chess.
pub const VARIANT_OPTION: &str = "UGI_Variant";

/// More than any position of the usual game has moves.
const MAX_MULTIPV: usize = 256;

/// The protocol has no seed for a level's lots.
const LEVEL_SEED: u64 = 0;

/// Runs the Baso Xake engine until `quit` or the end of `input`.
///
/// A line that is wrong gets `info string error: …` and changes nothing. Lines may be up to 1 MB
/// long.
///
/// ```
/// let commands = "position startpos moves e2e3\ngo depth 2\n";
///
/// let mut replies = Vec::new();
/// oihan_arena::protocols::ugi::serve_baso(commands.as_bytes(), &mut replies)?;
/// assert!(String::from_utf8_lossy(&replies).contains("bestmove"));
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn serve_baso(input: impl BufRead, output: impl Write + Send) -> io::Result<()> {
    let start_engine = || BasoEngine {
        engine: Engine::default(),
        variant: Variant::default(),
        multipv: 1,
        level: None,
    };
    let start = Turn::new(Board::default());
    server::serve(start_engine, options(), start, input, output)
}

fn options() -> Vec<EngineOption> {
    let defaults = EngineOptions::default();
    let number = |name, default, range| EngineOption {
        name,
        kind: Kind::Number { default, range },
    };
    let text = |name, default| EngineOption {
        name,
        kind: Kind::Text { default },
    };

    vec![
        number("Threads", defaults.threads, 1..=MAX_THREADS),
        number("Hash", defaults.table_mb, 1..=MAX_TABLE_MB),
        number("MultiPV", 1, 1..=MAX_MULTIPV),
        number("Level", 0, 0..=Level::MAX.number() as usize),
        text("Weights", "default"),
        text(VARIANT_OPTION, "usual"),
    ]
}

impl Spoken for Turn {
    fn transcript(&self) -> String {
        self.board.transcript_in_variant()
    }

    fn read_transcript(&self, text: &str) -> Result<Self, Fault> {
        let variant = self.board.start().variant();
        let read = |rules| Board::from_transcript_in(variant, text, rules);

        // A referee with other draw rules may play on where ours have ended the game.
        read(DrawRules::default())
            .or_else(|_| read(DrawRules::new(None, None)?))
            .map(Turn::new)
            .map_err(Fault::new)
    }

    fn start_after(option: &SetOption) -> Result<Option<Self>, Fault> {
        let (VARIANT_OPTION, Value::Text(text)) = (option.name, &option.value) else {
            return Ok(None);
        };
        let variant = text.parse().map_err(Fault::new)?;
        Ok(Some(Turn::new(Board::of(&variant))))
    }

    fn parse_move(&self, text: &str) -> Result<Move, Fault> {
        text.parse().map_err(Fault::new)
    }

    fn clocks(&self) -> Option<[Clock; 2]> {
        self.clocks
    }
}

struct BasoEngine {
    engine: Engine,
    variant: Variant,
    multipv: usize,
    level: Option<Level>,
}

fn evaluation_named(name: &str) -> Result<Evaluation, Fault> {
    match name {
        "" | "default" => Ok(Evaluation::default()),
        "handmade" => Ok(Evaluation::HandMade),
        path => Evaluation::load(path).map_err(Fault::new),
    }
}

fn infos(lines: &[Line]) -> Vec<Info> {
    let info = |line: &Line| Info {
        depth: line.depth,
        score: line.score,
        nodes: line.nodes,
        elapsed: line.elapsed,
        pv: line.pv.iter().map(Move::to_string).collect(),
    };
    lines.iter().map(info).collect()
}

impl BasoEngine {
    fn rebuild(&mut self, change: impl FnOnce(&mut EngineOptions)) -> Result<(), Fault> {
        let mut options = self.engine.options().clone();
        change(&mut options);

        self.engine = Engine::new(options).map_err(Fault::new)?;
        Ok(())
    }

    fn best_move(
        &mut self,
        board: &Board,
        limits: &Limits,
        report: Report,
    ) -> Result<Move, oihan_baso_engine::Error> {
        if self.level.is_some() {
            return self
                .engine
                .choose(board, self.level, LEVEL_SEED, limits, |_| {});
        }

        let progress = |lines: &[Line]| report(infos(lines));
        let lines = self.engine.think(board, limits, self.multipv, progress)?;
        report(infos(&lines));
        Ok(lines[0].first_move())
    }
}

impl engine::Engine for BasoEngine {
    type Turn = Turn;

    fn set_option(&mut self, option: SetOption) -> Result<(), Fault> {
        match (option.name, option.value) {
            ("Threads", Value::Number(count)) => self.rebuild(|options| options.threads = count)?,
            ("Hash", Value::Number(size)) => self.rebuild(|options| options.table_mb = size)?,
            ("MultiPV", Value::Number(lines)) => self.multipv = lines,
            // Level 0 is no level, which is full strength.
            (_, Value::Number(level)) => self.level = Level::new(level as u32).ok(),
            (VARIANT_OPTION, Value::Text(text)) => {
                self.variant = text.parse().map_err(Fault::new)?
            }
            (_, Value::Text(weights)) => {
                let evaluation = evaluation_named(&weights)?;
                self.rebuild(|options| options.evaluation = evaluation)?;
            }
        }

        // Weights and their variant may be set in either order, so only a search minds a mismatch.
        let _ = self.engine.prepare(&self.variant);
        Ok(())
    }

    fn new_game(&mut self) -> Result<(), Fault> {
        self.engine.clear();
        Ok(())
    }

    fn search(
        &mut self,
        turn: &Self::Turn,
        limits: &Limits,
        report: Report,
    ) -> Result<String, Fault> {
        self.best_move(&turn.board, limits, report)
            .map(|mv| mv.to_string())
            .map_err(Fault::new)
    }
}
