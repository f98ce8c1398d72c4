//! Uses every public item of each release, so that this crate stops compiling when one is removed
//! or changed. Mend the library, never the frozen program: see `../README.md`.

#![allow(
    warnings,
    clippy::all,
    reason = "the frozen programs are generated, and never run"
)]

mod release_0_1_0 {
    include!("../0.1.0/api.rs");
}

mod release_0_1_1 {
    include!("../0.1.1/api.rs");
}
