//! One child process that speaks in lines, and cannot outlive this program.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::{Engine, EngineError};

const MAX_LINE_BYTES: u64 = 1 << 16;
/// `info` lines are gathered for up to this long, since waking a thread for each disturbs the engine.
const HOLD: Duration = Duration::from_millis(500);

pub(super) struct Process {
    child: Child,
    input: ChildStdin,
    output: Receiver<Vec<String>>,
    unread: std::vec::IntoIter<String>,
    pub timeout: Duration,
    _guard: Guard,
}

impl Process {
    pub fn spawn(engine: &Engine) -> io::Result<Process> {
        let mut command = Command::new(engine.path());
        command.args(&engine.arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let (mut child, guard) = Guard::spawn(&mut command)?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        let (sender, receiver) = mpsc::sync_channel(64);
        std::thread::Builder::new().spawn(move || {
            let mut output = BufReader::with_capacity(1 << 16, output);
            let (mut line, mut batch, mut sent) = (Vec::new(), Vec::new(), Instant::now());
            while output
                .by_ref()
                .take(MAX_LINE_BYTES)
                .read_until(b'\n', &mut line)
                .is_ok_and(|length| length > 0)
            {
                batch.push(String::from_utf8_lossy(&line).trim().to_owned());
                let can_wait = line.starts_with(b"info") && sent.elapsed() < HOLD;
                line.clear();
                if !can_wait {
                    sent = Instant::now();
                    if sender.send(std::mem::take(&mut batch)).is_err() {
                        break;
                    }
                }
            }
        })?;
        let unread = Vec::new().into_iter();
        Ok(Process { child, input, output: receiver, unread, timeout: engine.timeout, _guard: guard })
    }

    pub fn send(&mut self, line: &str) -> Result<(), EngineError> {
        self.input.write_all(format!("{line}\n").as_bytes()).map_err(|_| EngineError::Crashed)
    }

    /// The next line, provided that it comes within the time-out counted from `since`.
    pub fn receive(&mut self, since: Instant) -> Result<String, EngineError> {
        loop {
            if let Some(line) = self.unread.next() {
                return Ok(line);
            }
            let hung = EngineError::Hung(self.timeout.as_secs_f64());
            let Some(left) = self.timeout.checked_sub(since.elapsed()) else { return Err(hung) };
            match self.output.recv_timeout(left) {
                Ok(batch) => self.unread = batch.into_iter(),
                Err(RecvTimeoutError::Timeout) => return Err(hung),
                Err(RecvTimeoutError::Disconnected) => return Err(EngineError::Crashed),
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Either call fails only if the engine is gone already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// A shell that leads the engine's process group, and kills the group when its input closes.
///
/// The kernel closes that pipe however this program ends, so even `kill -9` leaves behind
/// neither a hung engine nor the child of a wrapper script.
#[cfg(unix)]
struct Guard(Child);

#[cfg(unix)]
impl Guard {
    fn spawn(engine: &mut Command) -> io::Result<(Child, Guard)> {
        use std::os::unix::process::CommandExt;
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", "read -r line; kill -s KILL 0"]).process_group(0);
        let guard = Guard(shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?);
        Ok((engine.process_group(guard.0.id().cast_signed()).spawn()?, guard))
    }
}

#[cfg(unix)]
impl Drop for Guard {
    fn drop(&mut self) {
        // `wait` closes the shell's input first.
        let _ = self.0.wait();
    }
}

/// A job object, whose processes Windows kills when this program's handle to it closes.
#[cfg(windows)]
struct Guard(#[expect(dead_code, reason = "held until dropped")] win32job::Job);

#[cfg(windows)]
impl Guard {
    fn spawn(engine: &mut Command) -> io::Result<(Child, Guard)> {
        use std::os::windows::io::AsRawHandle;
        let mut limits = win32job::ExtendedLimitInfo::new();
        limits.limit_kill_on_job_close();
        let job = win32job::Job::create_with_limit_info(&limits).map_err(io::Error::other)?;
        let child = engine.spawn()?;
        job.assign_process(child.as_raw_handle() as isize).map_err(io::Error::other)?;
        Ok((child, Guard(job)))
    }
}
