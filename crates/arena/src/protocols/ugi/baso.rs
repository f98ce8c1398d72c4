//! Baso Xake's own options: its weights and its variant.

use std::io::{BufRead, Write};

use oihan_baso::DrawRules;
use oihan_baso::variant::Variant;
use oihan_baso_engine::{EngineOptions, Evaluation, any};
use oihan_search::any::{AnyGame, Board};

use super::VARIANT_OPTION;
use super::server::{self, Served};
use crate::search::Referee;
use crate::{Error, Fault};

/// [`serve_game`](super::serve_game) for Baso Xake, with the options `Weights` and `UGI_Variant` too.
///
/// ```
/// let commands = "position startpos moves e2e3\ngo depth 2\n";
///
/// let mut replies = Vec::new();
/// oihan_arena::protocols::ugi::serve_baso(commands.as_bytes(), &mut replies)?;
/// assert!(String::from_utf8_lossy(&replies).contains("bestmove"));
/// # Ok::<(), oihan_arena::Error>(())
/// ```
pub fn serve_baso(input: impl BufRead, output: impl Write + Send) -> Result<(), Error> {
    let baso = ServedBaso::new(Variant::default(), Evaluation::default());
    server::serve::<Referee>(baso, None, input, output)
}

struct ServedBaso {
    variant: Variant,
    evaluation: Evaluation,
    game: AnyGame,
    /// A referee with other draw rules may play on where ours have ended the game.
    without_draws: AnyGame,
}

impl ServedBaso {
    fn new(variant: Variant, evaluation: Evaluation) -> ServedBaso {
        let game = |rules| any::game(&variant, rules, EngineOptions::new(evaluation.clone()));
        let no_draws = DrawRules::new(None, None).expect("each draw rule is optional");

        ServedBaso {
            game: game(DrawRules::default()),
            without_draws: game(no_draws),
            variant,
            evaluation,
        }
    }
}

impl Served for ServedBaso {
    const OPTIONS: &[(&str, &str)] = &[("Weights", "default"), (VARIANT_OPTION, "usual")];

    fn game(&self) -> &AnyGame {
        &self.game
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<(), Fault> {
        let mut variant = self.variant.clone();
        let mut evaluation = self.evaluation.clone();

        match (name, value) {
            (VARIANT_OPTION, text) => variant = text.parse().map_err(Fault::new)?,
            (_, "" | "default") => evaluation = Evaluation::default(),
            (_, "handmade") => evaluation = Evaluation::HandMade,
            (_, path) => evaluation = Evaluation::load(path).map_err(Fault::new)?,
        }
        *self = ServedBaso::new(variant, evaluation);
        Ok(())
    }

    fn read(&self, transcript: &str) -> Result<Board, oihan_search::Error> {
        let board = self.game.parse_transcript(transcript);
        board.or_else(|_| self.without_draws.parse_transcript(transcript))
    }
}
