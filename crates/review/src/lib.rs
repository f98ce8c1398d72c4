//! Finds the mistakes in recorded games, and draws boards as SVG. A review displays as a summary
//! for the terminal, serialises as flat rows, and makes a self-contained HTML report.
//!
//! Each game's module is behind the Cargo feature of its name. Both are on by default.

#[cfg(feature = "backgammon")]
pub mod backgammon;
#[cfg(feature = "baso")]
pub mod baso;
mod grade;
#[cfg(any(feature = "backgammon", feature = "baso"))]
mod html;
#[cfg(any(feature = "backgammon", feature = "baso"))]
mod svg;

pub use grade::Grade;

/// A name for the terminal; records may leave it empty.
#[cfg(any(feature = "backgammon", feature = "baso"))]
fn shown(name: &str, fallback: &str) -> String {
    if name.trim().is_empty() {
        fallback.into()
    } else {
        oihan_files::printable(name)
    }
}
