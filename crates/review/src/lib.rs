//! Finds the mistakes in recorded games, and draws boards as SVG. A review displays as a summary
//! for the terminal, serialises as rows, and makes an HTML report that loads nothing else.
//!
//! Each game's module is behind the Cargo feature of its name. Both are on by default.

// With neither game there is nothing to review.
#![cfg(any(feature = "backgammon", feature = "baso"))]

#[cfg(feature = "backgammon")]
pub mod backgammon;
#[cfg(feature = "baso")]
pub mod baso;
mod chart;
mod folder;
mod grade;
mod inputs;
mod page;
mod svg;
mod table;
mod text;
mod viewer;

pub use folder::ReportFolder;
pub use grade::Grade;
pub use inputs::record_files;
