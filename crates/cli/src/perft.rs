//! `oihan perft`: counts of move sequences, for checking one move generator against another.

use oihan::baso::Position;

use crate::Result;
use crate::input::VariantArgs;
use crate::output::say;

#[derive(clap::Args)]
pub struct Options {
    /// Plies to count, and optionally a FEN before or after it
    #[arg(required = true, value_name = "DEPTH|FEN", num_args = 1..=2)]
    arguments: Vec<String>,
    /// Show the count under each first move too
    #[arg(long)]
    divide: bool,
    #[command(flatten)]
    variant: VariantArgs,
}

impl Options {
    fn depth(&self) -> Result<u32> {
        let mut numbers = self.arguments.iter().filter(|argument| !is_fen(argument));
        let depth = match (numbers.next(), numbers.next()) {
            (Some(only), None) => only.trim().parse().ok(),
            _ => None,
        };
        Ok(depth.ok_or("perft needs one depth, a whole number")?)
    }

    fn position(&self) -> Result<Position> {
        let variant = self.variant.or_usual()?;
        match self.arguments.iter().find(|argument| is_fen(argument)) {
            Some(fen) => Ok(variant.position(fen)?),
            None => Ok(variant.start()),
        }
    }
}

fn is_fen(argument: &str) -> bool {
    argument.contains('/')
}

pub fn run(options: &Options) -> Result {
    let depth = options.depth()?;
    let position = options.position()?;

    // At depth 0 there are no first moves to add up.
    if !options.divide || depth == 0 {
        return say(position.perft(depth)?);
    }

    let mut total = 0;
    for (first_move, count) in position.perft_divide(depth)? {
        say(format!("{first_move} {count}"))?;
        total += count;
    }
    say(total)
}
