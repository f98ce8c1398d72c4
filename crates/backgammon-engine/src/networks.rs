//! The networks without the search: what a program needs to train weights for the engine, or to
//! evaluate boards in bulk.
//!
//! [`Networks`] reads and writes weights files, and an [`Evaluator`] runs them. To train a value
//! network, [`encode`] a board for the network of its [`Class`], and turn the outputs into chances
//! with [`softmax`] over the [`possible_outcomes`]. A screen takes [`encode_board`]'s inputs.

pub use crate::evaluator::{Evaluator, Phase, results};
pub use crate::net::class::Class;
pub use crate::net::inputs::{
    BOARD_INPUTS, INPUTS, Inputs, VERSION_1_INPUTS, encode, encode_board, input_scales,
};
pub use crate::net::outputs::{possible_outcomes, softmax};
pub use crate::net::screen::{SCREEN_WIDTH, Shortlist};
pub use crate::net::version_1::rescale_version_1;
pub use crate::net::{Networks, Trained};
