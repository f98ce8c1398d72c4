//! Finds the mistakes in recorded games, and draws boards as SVG. A review displays as a summary for the terminal,
//! serialises as flat rows, and makes a self-contained HTML report.

pub mod backgammon;
pub mod baso;
mod html;
mod svg;

/// How bad a decision was.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Grade {
    /// The best, or close to it.
    Good,
    /// A clear mistake.
    Error,
    /// A serious one.
    Blunder,
}

impl Grade {
    fn of(loss: f64, [error, blunder]: [f64; 2]) -> Grade {
        match loss {
            _ if loss >= blunder => Grade::Blunder,
            _ if loss >= error => Grade::Error,
            _ => Grade::Good,
        }
    }
}

impl std::fmt::Display for Grade {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(["good", "error", "blunder"][*self as usize])
    }
}

/// A name for the terminal; records may leave it empty.
fn shown(name: &str, fallback: &str) -> String {
    if name.trim().is_empty() {
        fallback.into()
    } else {
        oihan_files::printable(name)
    }
}
