//! What `oihan.search.learn`, `Model` and `self_play` are built on.

pub mod model;
pub mod run;
pub mod samples;
