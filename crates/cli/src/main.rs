//! The `oihan` command.

fn main() -> std::process::ExitCode {
    oihan_cli::run(std::env::args_os()).into()
}
