//! Ctrl-C and the signals that ask a program to end.

use std::sync::OnceLock;

use oihan::Stop;

static INTERRUPT: OnceLock<Stop> = OnceLock::new();

/// A handle that the first signal sets, so that the command can finish with what it has. A second
/// signal ends the process, and so does the first in a command that never calls this.
pub fn stop() -> &'static Stop {
    INTERRUPT.get_or_init(|| {
        // If no handler can be set, the signal ends the process as usual.
        let _ = ctrlc::set_handler(on_signal);
        Stop::new()
    })
}

/// Whether a signal has asked the command to finish.
pub fn has_come() -> bool {
    INTERRUPT.get().is_some_and(Stop::is_stopped)
}

fn on_signal() {
    if has_come() {
        std::process::exit(crate::INTERRUPTED.into());
    }
    stop().stop();
}
