//! The built `oihan` command, run as users run it.

mod analyse;
mod bench;
mod classics;
mod convert;
mod folder;
mod json;
mod learning;
mod losses;
mod matches;
mod play;
mod position;
mod review;
mod rollout;
mod saving;
mod tools;
mod variants;
