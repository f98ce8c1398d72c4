//! The rules behind `oihan.baso.Variant`.

use oihan::baso::variant::Variant;
use oihan::baso::{Colour, Piece};
use pyo3::prelude::*;

use crate::arguments::Whole;
use crate::errors::OrRaise;

#[pyclass(frozen, module = "oihan._native")]
pub struct BasoVariant(pub Variant);

#[pymethods]
impl BasoVariant {
    /// The steps and captures are added to the text as its own rules are written, so that one given
    /// both ways is noticed.
    #[new]
    #[pyo3(signature = (text, *, steps, captures))]
    fn new(
        text: &str,
        steps: Vec<(String, Whole)>,
        captures: Vec<(String, Vec<String>)>,
    ) -> PyResult<BasoVariant> {
        let mut text = text.to_owned();
        for (piece, count) in steps {
            let count: u32 = count.get("steps")?;
            text += &format!(" {}={count}", letter_of(&piece)?);
        }
        for (hunter, prey) in captures {
            let letters: PyResult<String> = prey.iter().map(|name| letter_of(name)).collect();
            let letters = Some(letters?).filter(|letters| !letters.is_empty());
            text += &format!(
                " {}={}",
                letter_of(&hunter)?,
                letters.as_deref().unwrap_or("-")
            );
        }
        text.parse().map(BasoVariant).or_raise()
    }

    #[staticmethod]
    fn names() -> Vec<&'static str> {
        Variant::names().collect()
    }

    fn name(&self) -> Option<&'static str> {
        self.0.name()
    }

    fn text(&self) -> String {
        self.0.to_string()
    }

    fn fen(&self) -> String {
        self.0.start().fen()
    }

    fn width(&self) -> u8 {
        self.0.rules().width()
    }

    fn height(&self) -> u8 {
        self.0.rules().height()
    }

    fn steps(&self) -> Vec<(char, u8)> {
        by_letter(|piece| self.0.rules().steps(piece))
    }

    fn captures(&self) -> Vec<(char, String)> {
        by_letter(|hunter| {
            let is_prey = |&prey: &Piece| self.0.rules().captures(hunter, prey);
            Piece::ALL.into_iter().filter(is_prey).map(letter).collect()
        })
    }
}

/// The items of a dictionary with a value for each piece.
pub fn by_letter<T>(value: impl Fn(Piece) -> T) -> Vec<(char, T)> {
    Piece::ALL.map(|piece| (letter(piece), value(piece))).into()
}

fn letter(piece: Piece) -> char {
    piece.letter(Colour::White)
}

/// The letter of a piece that is given by its letter or its name.
fn letter_of(name: &str) -> PyResult<char> {
    name.parse().map(letter).or_raise()
}
