//! The tags that say where a game starts, and under which rules. They may come in any order.

use oihan_baso::variant::Variant;
use oihan_baso::{Board, DrawRules};
use oihan_files::quoted;

use super::{GAME, USUAL_VERSION, VERSION};
use crate::error::Fault;

#[derive(Default)]
pub struct SetUp {
    variant: Variant,
    variant_line: usize,
    /// It can be read only once the variant is known.
    fen: Option<String>,
    fen_line: usize,
    rules: DrawRules,
}

impl SetUp {
    /// Takes note of a tag, if it is one of these.
    pub fn add_tag(&mut self, name: &str, value: &str, line: usize) -> Result<(), Fault> {
        let rules = self.rules;

        match name.to_ascii_lowercase().as_str() {
            "variant" => {
                self.variant = parse_variant(value)?;
                self.variant_line = line;
            }
            "formatversion" if ![USUAL_VERSION, VERSION].contains(&value) => {
                let shown = quoted(value);
                let known = format!("{USUAL_VERSION} or {VERSION}");
                let why = format!("format version {shown} is not {known}, which this oihan reads");
                return Err(why.into());
            }
            "fen" => {
                self.fen = Some(value.into());
                self.fen_line = line;
            }
            "repetitions" => self.rules = DrawRules::new(parse_limit(value)?, rules.quiet_plies())?,
            "quietplies" => self.rules = DrawRules::new(rules.repetitions(), parse_limit(value)?)?,
            _ => {}
        }
        Ok(())
    }

    /// The game before its first move.
    pub fn board(&self) -> Result<Board, oihan_baso::Error> {
        let start = match &self.fen {
            Some(fen) => self.variant.position(fen)?,
            None => self.variant.start(),
        };
        Ok(Board::new(start, self.rules))
    }

    /// The line of the tag that gives the starting position.
    pub fn line(&self) -> usize {
        match self.fen {
            Some(_) => self.fen_line,
            None => self.variant_line,
        }
    }
}

fn parse_variant(value: &str) -> Result<Variant, Fault> {
    let is_the_game = |name: &str| name.trim_end().eq_ignore_ascii_case(GAME);
    match value.split_once(':') {
        None if is_the_game(value) => Ok(Variant::default()),
        Some((game, variant)) if is_the_game(game) => Ok(variant.parse()?),
        _ => Err(format!("this is a game of {}, not {GAME}", quoted(value)).into()),
    }
}

fn parse_limit(value: &str) -> Result<Option<u32>, Fault> {
    if value.eq_ignore_ascii_case("off") {
        return Ok(None);
    }
    match value.parse() {
        Ok(limit) => Ok(Some(limit)),
        Err(_) => Err(format!("{} is neither a number nor off", quoted(value)).into()),
    }
}
