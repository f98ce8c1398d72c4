//! Finds the mistakes in recorded games, and draws boards as SVG. A review displays as a summary
//! for the terminal, serialises as rows, and makes an HTML report that loads nothing else.
//!
//! [`any`] serves every game with a notation. The other modules are behind the Cargo features of
//! their names, and the classics' pictures are behind `games`. All are on by default.

// The drawing and the tables that only the games' own modules use.
#![cfg_attr(not(all(feature = "backgammon", feature = "baso")), allow(dead_code))]

pub mod any;
#[cfg(feature = "backgammon")]
pub mod backgammon;
#[cfg(feature = "baso")]
pub mod baso;
mod chart;
mod folder;
mod grade;
mod grid;
#[doc(hidden)]
pub mod html;
mod inputs;
mod page;
mod svg;
mod table;
mod text;
mod viewer;

pub use folder::ReportFolder;
pub use grade::Grade;
pub use inputs::record_files;
