//! A benchmark's own arguments.

/// Those that follow the program's name, without the `--bench` that Cargo adds.
pub fn arguments() -> Vec<String> {
    let is_ours = |argument: &String| !argument.starts_with("--");
    std::env::args().skip(1).filter(is_ours).collect()
}
