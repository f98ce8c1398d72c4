//! The built `oihan` command, run as users run it.

mod bench;
mod convert;
mod folder;
mod json;
mod position;
