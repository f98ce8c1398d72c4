//! The Universal Game Interface: lines on standard input and output, modelled on chess's UCI.
//!
//! A server answers until `quit` or the end of its input. A line that is wrong gets
//! `info string error: …` and changes nothing. Lines may be up to 1 MB long.

#[cfg(feature = "baso")]
mod baso;
mod commands;
mod server;
mod worker;

use std::io::{BufRead, Write};
use std::sync::Arc;

#[cfg(feature = "baso")]
pub use baso::serve_baso;
use oihan_search::Notation;
use oihan_search::any::{AnyGame, Blind};

use crate::search::{Referee, Turn};
use crate::{Entrant, Error, Game};

/// The option that names the variant, as `UCI_Variant` does in chess.
pub(crate) const VARIANT_OPTION: &str = "UGI_Variant";

/// Serves a game's best engine, with the options `Threads`, `Hash`, `MultiPV` and `Level`.
///
/// ```
/// use oihan_arena::protocols::ugi;
///
/// // A real engine passes `stdin().lock()` and `stdout()`.
/// let commands = "position startpos moves 4 4 5 5 6 6\ngo depth 2\n";
/// let mut replies = Vec::new();
/// ugi::serve_game(&oihan_games::named("connect-four")?, commands.as_bytes(), &mut replies)?;
///
/// assert!(String::from_utf8(replies)?.contains("score mate 1"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn serve_game(
    game: &AnyGame,
    input: impl BufRead,
    output: impl Write + Send,
) -> Result<(), Error> {
    server::serve::<Referee>(game.clone(), None, input, output)
}

/// Serves any player of a game. It searches under the limits of each `go`, unless it has its own,
/// and a [`Thinker`](crate::search::Thinker) sends `info` lines as it goes.
pub fn serve_player<G: Game<View = Turn, Action = usize>>(
    game: &AnyGame,
    entrant: &Entrant<G>,
    input: impl BufRead,
    output: impl Write + Send,
) -> Result<(), Error> {
    entrant.start().map_err(|fault| entrant.failed(&fault))?;

    let player = Arc::clone(&entrant.factory);
    server::serve(game.clone(), Some(player), input, output)
}

/// [`serve_player`] for the game of a referee from [`Referee::new`].
///
/// ```
#[doc = include_str!("../../search/stones.md")]
/// use oihan_arena::Roster;
/// use oihan_arena::protocols::ugi;
/// use oihan_arena::search::{Notation, Referee};
///
/// impl Notation for Stones {
///     fn write_move(&self, _: &u8, taken: u8) -> String {
///         taken.to_string()
///     }
///
///     fn write_position(&self, left: &u8) -> String {
///         left.to_string()
///     }
///
///     fn parse_position(&self, text: &str) -> Result<u8, String> {
///         text.parse().map_err(|_| "expected a number of stones".into())
///     }
/// }
///
/// let referee = Referee::new(Stones, 21);
/// let engine = referee.entrant("alphabeta:hash=1")?;
///
/// let commands = "position fen 11 moves 1\ngo depth 9\n";
/// let mut replies = Vec::new();
/// ugi::serve(referee, &engine, commands.as_bytes(), &mut replies)?;
///
/// assert!(replies.ends_with(b"bestmove 2\n"));
/// # Ok::<(), oihan_arena::Error>(())
/// ```
pub fn serve<G: Notation<Dice> + Blind<Dice>, Dice: 'static>(
    referee: Referee<G, Dice>,
    entrant: &Entrant<Referee<G, Dice>>,
    input: impl BufRead,
    output: impl Write + Send,
) -> Result<(), Error> {
    serve_player(referee.with_notation().game(), entrant, input, output)
}
