//! The built `oihan` command, run as users run it.

mod analyse;
mod bench;
mod convert;
mod folder;
mod json;
mod position;
mod rollout;
