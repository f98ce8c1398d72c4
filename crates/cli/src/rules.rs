//! `oihan rules`: how to play Baso Xake, or a variant of it.

use oihan::baso::variant::{Rules, Variant};
use oihan::baso::{Colour, DrawRules, Piece};

use crate::Result;
use crate::input::ChosenVariant;
use crate::output::{counted, say};

const WIDTH: usize = 80;

pub fn run(chosen: &ChosenVariant) -> Result {
    let variant = chosen.read()?;
    let sentences = sentences(&variant, DrawRules::default()).join("\n");
    say(format!(
        "{}\n\n{}",
        variant.start(),
        textwrap::fill(&sentences, WIDTH)
    ))
}

/// The rules, one to an item.
pub fn sentences(variant: &Variant, draws: DrawRules) -> Vec<String> {
    let rules = variant.rules();
    let is_in_play = |&piece: &Piece| rules.is_in_play(piece);
    let pieces = Vec::from_iter(Piece::ALL.into_iter().rev().filter(is_in_play));

    let mut sentences =
        vec![
        format!("{} starts. A side with no pawn, or with no move, loses.", variant.start().turn()),
        "A step goes one square up, down, left or right. A piece may turn between steps, passes \
         only through empty squares, and stops when it captures."
            .into(),
    ];
    sentences.extend(pieces.iter().map(|&piece| powers(rules, piece, &pieces)));
    sentences.push(
        "A pawn that ends a move in the other side's half may become an animal that its own side \
         has lost."
            .into(),
    );

    if let Some(times) = draws.repetitions() {
        sentences.push(format!("A position that occurs {times} times is a draw."));
    }
    if let Some(plies) = draws.quiet_plies() {
        sentences.push(format!(
            "The game is drawn after {plies} moves, counting both sides', with no capture or promotion."
        ));
    }
    sentences
}

fn powers(rules: &Rules, piece: Piece, in_play: &[Piece]) -> String {
    let steps = usize::from(rules.steps(piece));
    let at_most = if steps > 1 { "up to " } else { "" };

    let prey = in_play.iter().filter(|&&prey| rules.captures(piece, prey));
    let prey = match &Vec::from_iter(prey.map(Piece::to_string))[..] {
        [] => "nothing".into(),
        all if all.len() == in_play.len() => "everything".into(),
        [only] => format!("only the {only}"),
        [others @ .., last] => format!("the {} and {last}", others.join(", ")),
    };

    let letter = piece.letter(Colour::White);
    let steps = counted(steps, "step");
    format!("The {piece} ({letter}) takes {at_most}{steps}, and captures {prey}.")
}
