//! A child process that cannot block the arena, and does not outlive it.

use std::io::{self, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc::{Receiver, Sender, SyncSender, channel, sync_channel};
use std::thread;
use std::time::Duration;

use oihan_files::quoted;
use oihan_search::Stop;

use super::lines::{Line, read_line};
use crate::Fault;
use crate::deadline::Deadline;

/// Debian installs games here, and leaves it off many users' PATH.
const GAMES_FOLDER: &str = "/usr/games";

const MAX_LINE_KB: usize = 64;

/// More lines than this before the one that is wanted is a flood.
const MAX_LINES: usize = 100_000;

/// With this many lines unread, the process waits, so a flood cannot fill our memory.
const BUFFERED_LINES: usize = 256;

/// How long a process has to leave by itself once its input is closed.
const TIME_TO_LEAVE: Duration = Duration::from_millis(100);

/// Each pipe has a thread of its own, since either can block for ever.
pub struct Process {
    child: Child,
    input: Option<Sender<String>>,
    output: Receiver<Result<String, Fault>>,
}

/// The program with this name or path: on the PATH, or where Debian puts games.
pub fn find_program(name: &str) -> Option<PathBuf> {
    let in_games = || {
        which::which_in_global(name, Some(GAMES_FOLDER))
            .ok()?
            .next()
    };
    which::which(name).ok().or_else(in_games)
}

fn spawn(words: &[String]) -> Result<Child, Fault> {
    let Some((program, arguments)) = words.split_first() else {
        return Err(Fault::new("the command is empty"));
    };

    let mut command = Command::new(find_program(program).unwrap_or_else(|| program.into()));
    command
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    #[cfg(unix)]
    unix::isolate(&mut command);

    command
        .spawn()
        .map_err(|error| Fault::new(format!("{} did not start: {error}", quoted(program))))
}

fn write_lines(lines: Receiver<String>, mut pipe: ChildStdin) -> io::Result<()> {
    for line in lines {
        pipe.write_all((line + "\n").as_bytes())?;
    }
    Ok(())
}

fn read_lines(pipe: ChildStdout, lines: SyncSender<Result<String, Fault>>) {
    let mut pipe = BufReader::new(pipe);
    loop {
        let line = match read_line(&mut pipe, MAX_LINE_KB << 10) {
            Ok(Line::Text(line)) => Ok(line),
            Ok(Line::TooLong) => Err(Fault::new(format!(
                "flooded its output with a line of over {MAX_LINE_KB} KB"
            ))),
            Ok(Line::End) | Err(_) => return,
        };

        let is_flood = line.is_err();
        if lines.send(line).is_err() || is_flood {
            return;
        }
    }
}

impl Process {
    /// Starts a program directly, with no shell.
    pub fn start(command: &[String]) -> Result<Process, Fault> {
        let mut child = spawn(command)?;
        let stdin = child.stdin.take().expect("the input is piped");
        let stdout = child.stdout.take().expect("the output is piped");

        let (input, lines_to_write) = channel();
        let (lines_read, output) = sync_channel(BUFFERED_LINES);
        // From here on, a failure drops the process and so kills the child.
        let process = Process {
            child,
            input: Some(input),
            output,
        };

        thread::Builder::new()
            .spawn(move || write_lines(lines_to_write, stdin))
            .map_err(Fault::new)?;
        thread::Builder::new()
            .spawn(move || read_lines(stdout, lines_read))
            .map_err(Fault::new)?;
        Ok(process)
    }

    /// Queues a line. If the process has died, the next read says so.
    pub fn send(&self, line: &str) {
        if let Some(input) = &self.input {
            let _ = input.send(line.to_owned());
        }
    }

    /// Reads until `wanted` accepts a line.
    pub fn wait_for<T>(
        &self,
        deadline: Deadline,
        stop: &Stop,
        mut wanted: impl FnMut(&str) -> Option<T>,
    ) -> Result<T, Fault> {
        for _ in 0..MAX_LINES {
            let line = deadline.receive(&self.output, stop)??;
            if let Some(found) = wanted(&line) {
                return Ok(found);
            }
        }
        Err(Fault::new(format!(
            "flooded its output with over {MAX_LINES} lines"
        )))
    }

    /// Throws away what has been printed so far, and says whether the process is still there to
    /// print more.
    #[cfg(feature = "backgammon")]
    pub fn drain(&self) -> bool {
        use std::sync::mpsc::TryRecvError;

        self.output.try_iter().take(MAX_LINES).for_each(drop);
        self.output.try_recv() != Err(TryRecvError::Disconnected)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.input = None;
        let no_line = |_: &str| None::<()>;
        let _ = self.wait_for(Deadline::after(TIME_TO_LEAVE), &Stop::new(), no_line);

        #[cfg(unix)]
        unix::kill_group(&self.child);
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[cfg(unix)]
mod unix {
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command};

    use rustix::process::{Pid, Signal};

    /// Gives the process a group of its own, so that its children can be killed with it. On Linux
    /// it is also killed when the thread that started it ends, even if the arena is killed
    /// outright.
    pub fn isolate(command: &mut Command) {
        command.process_group(0);

        #[cfg(target_os = "linux")]
        #[allow(unsafe_code, reason = "only the child can ask to die with its parent")]
        // SAFETY: it makes one plain system call, which is allowed between fork and exec.
        unsafe {
            command.pre_exec(|| {
                let _ = rustix::process::set_parent_process_death_signal(Some(Signal::KILL));
                Ok(())
            });
        }
    }

    /// The child has not been waited for, so its number still names its own group.
    pub fn kill_group(child: &Child) {
        let _ = rustix::process::kill_process_group(Pid::from_child(child), Signal::KILL);
    }
}
