//! The parts of the reports that the command's board is built from too. It makes no promise of a
//! stable interface.

#[cfg(feature = "backgammon")]
pub use crate::backgammon::{
    picture::{Arrow, Picture},
    tables::{PlayRow, chances, cube_analysis, plays_table},
};
#[cfg(feature = "baso")]
pub use crate::baso::picture::lay_out;
pub use crate::grid::{Journey, Layout, Square};
pub use crate::page::{STYLE, diagram, note};
pub use crate::svg::{BETTER, PLAYED};
pub use crate::table::html_table;
pub use crate::viewer::START_VIEWER;
