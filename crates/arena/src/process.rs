//! A child process that cannot block the arena, and does not outlive it.

use std::io::{BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, Sender, channel, sync_channel};

use oihan_files::quoted;
use oihan_search::Stop;

use crate::Fault;
use crate::lines::{Deadline, Line, read_line};

const MAX_LINE: usize = 64 << 10;
/// More lines than this before the one that is wanted is a flood.
const MAX_LINES: usize = 100_000;

pub struct Process {
    child: Child,
    input: Option<Sender<String>>,
    output: Receiver<Result<String, Fault>>,
}

impl Process {
    /// Starts a program directly, with no shell.
    pub fn start(command: &[String]) -> Result<Process, Fault> {
        let (program, arguments) = command
            .split_first()
            .ok_or_else(|| Fault::new("the command is empty"))?;
        let mut command = Command::new(program);
        command
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        #[cfg(unix)]
        unix::isolate(&mut command);
        let mut child = command
            .spawn()
            .map_err(|error| Fault::new(format!("{} did not start: {error}", quoted(program))))?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        let ((input, to_write), (read, output)) = (channel::<String>(), sync_channel(256));
        let process = Process {
            child,
            input: Some(input),
            output,
        };
        let (mut stdin, stdout) = pipes.ok_or_else(|| Fault::new("the pipes did not open"))?;

        let writer = move || {
            to_write
                .iter()
                .try_for_each(|line| stdin.write_all(line.as_bytes()))
        };
        let reader = move || {
            let mut stdout = BufReader::new(stdout);
            loop {
                match read_line(&mut stdout, MAX_LINE) {
                    Ok(Line::Text(line)) if read.send(Ok(line.clone())).is_ok() => {}
                    Ok(Line::TooLong) => {
                        return drop(read.send(Err(Fault::new(
                            "flooded its output with a line of over 64 KB",
                        ))));
                    }
                    _ => return,
                }
            }
        };
        std::thread::Builder::new()
            .spawn(writer)
            .and(std::thread::Builder::new().spawn(reader))
            .map_err(Fault::new)?;
        Ok(process)
    }

    /// Queues a line. If the process has died, the next read says so.
    pub fn send(&self, line: &str) {
        self.input
            .iter()
            .for_each(|input| drop(input.send(format!("{line}\n"))));
    }

    /// Reads until `wanted` accepts a line.
    pub fn wait_for<T>(
        &self,
        deadline: Deadline,
        stop: &Stop,
        mut wanted: impl FnMut(&str) -> Option<T>,
    ) -> Result<T, Fault> {
        for _ in 0..MAX_LINES {
            if let Some(found) = wanted(&deadline.receive(&self.output, stop)??) {
                return Ok(found);
            }
        }
        Err(Fault::new(format!(
            "flooded its output with over {MAX_LINES} lines"
        )))
    }

    /// Throws away what has been printed so far, and says whether the process is still there to print more.
    pub fn drain(&self) -> bool {
        self.output.try_iter().take(MAX_LINES).for_each(drop);
        !matches!(
            self.output.try_recv(),
            Err(std::sync::mpsc::TryRecvError::Disconnected)
        )
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Closing its input gives the process a moment to leave by itself.
        self.input = None;
        let _ = self.wait_for(Deadline::after(Deadline::SLICE * 5), &Stop::new(), |_| {
            None::<()>
        });
        #[cfg(unix)]
        unix::kill_group(&self.child);
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[cfg(unix)]
#[allow(
    unsafe_code,
    reason = "the standard library has no process groups to kill and no parent-death signal"
)]
mod unix {
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command};

    /// Gives the process a group of its own, so that its children can be killed with it. On Linux it is also killed
    /// when the thread that started it ends, even if the arena is killed outright.
    pub fn isolate(command: &mut Command) {
        command.process_group(0);
        #[cfg(target_os = "linux")]
        // SAFETY: `prctl` is a plain system call, which is allowed between fork and exec.
        unsafe {
            command.pre_exec(|| {
                libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
                Ok(())
            });
        }
    }

    pub fn kill_group(child: &Child) {
        // SAFETY: no memory is passed. The child has not been waited for, so its number still names its own group.
        unsafe { libc::killpg(child.id() as libc::pid_t, libc::SIGKILL) };
    }
}
