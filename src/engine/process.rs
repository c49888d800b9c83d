//! One child process with line-based input and output, which cannot outlive this program.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::{Engine, EngineError, last_words::LastWords};
use crate::cancel::Cancel;

const MAX_LINE_BYTES: u64 = 1 << 16;
/// `info` lines are batched for up to this long, since waking a thread for each one disturbs the engine.
const HOLD: Duration = Duration::from_millis(250);
const MOST_HELD: usize = 1024;
/// How often to check for cancellation while waiting for the engine's output.
const CANCEL_POLL: Duration = Duration::from_millis(100);
/// How long an engine that has closed its output gets to finish dying.
const DYING: Duration = Duration::from_secs(2);

pub(super) struct Process {
    child: Child,
    input: ChildStdin,
    output: Receiver<Vec<String>>,
    unread: std::vec::IntoIter<String>,
    pub timeout: Duration,
    cancel: Cancel,
    pub last_words: LastWords,
    /// Nothing is sent here. It closes once all of standard error has been heard.
    silence: Receiver<()>,
    _guard: Guard,
}

/// The lines of an engine's output, trimmed. An endless one comes in pieces.
fn lines(output: impl Read) -> impl Iterator<Item = String> {
    let (mut output, mut line) = (BufReader::with_capacity(1 << 16, output), Vec::new());
    std::iter::from_fn(move || {
        line.clear();
        output
            .by_ref()
            .take(MAX_LINE_BYTES)
            .read_until(b'\n', &mut line)
            .ok()
            .filter(|&length| length > 0)?;
        Some(String::from_utf8_lossy(&line).trim().to_owned())
    })
}

impl Process {
    pub fn spawn(engine: &Engine) -> io::Result<Process> {
        let mut command = Command::new(engine.path());
        command.args(&engine.arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (mut child, guard) = Guard::spawn(&mut command, engine.in_background)?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        let ((sender, receiver), hold) = (mpsc::sync_channel(4), HOLD.min(engine.timeout / 8));
        let (errors, (speaking, silence)) =
            (child.stderr.take().ok_or(io::ErrorKind::BrokenPipe)?, mpsc::channel());
        let last_words = LastWords::default();
        let [of_errors, of_output] = [last_words.clone(), last_words.clone()];
        std::thread::Builder::new().spawn(move || {
            lines(errors).for_each(|line| of_errors.hear(&line));
            drop(speaking);
        })?;
        std::thread::Builder::new().spawn(move || {
            let (mut held, mut sent) = (Vec::new(), Instant::now());
            for line in lines(output) {
                of_output.overhear(&line);
                let is_due = !line.starts_with("info") || sent.elapsed() >= hold;
                held.push(line);
                if is_due || held.len() == MOST_HELD {
                    sent = Instant::now();
                    if sender.send(std::mem::take(&mut held)).is_err() {
                        break;
                    }
                }
            }
        })?;
        Ok(Process {
            child,
            input,
            output: receiver,
            unread: Default::default(),
            timeout: engine.timeout,
            cancel: engine.cancel.clone(),
            last_words,
            silence,
            _guard: guard,
        })
    }

    pub fn send(&mut self, line: &str) -> Result<(), EngineError> {
        self.input.write_all(format!("{line}\n").as_bytes()).map_err(|_| self.crash())
    }

    fn crash(&self) -> EngineError {
        // This ends in an error either way: the channel's closing, or the time-out.
        let _ = self.silence.recv_timeout(DYING);
        self.last_words.text().map_or(EngineError::Crashed, EngineError::Failed)
    }

    /// How the process has ended, if it does within a moment.
    pub fn ending(&mut self) -> Option<ExitStatus> {
        let began = Instant::now();
        while self.child.try_wait().ok()?.is_none() && began.elapsed() < DYING {
            std::thread::sleep(Duration::from_millis(5));
        }
        self.child.try_wait().ok()?
    }

    /// The next line, provided that it comes within the time-out counted from `since`.
    pub fn receive(&mut self, since: Instant) -> Result<String, EngineError> {
        self.receive_within(since, self.timeout)?.ok_or(EngineError::Hung(self.timeout.as_secs_f64()))
    }

    /// The next line, or `None` once `patience` has run out.
    pub fn receive_within(
        &mut self,
        since: Instant,
        patience: Duration,
    ) -> Result<Option<String>, EngineError> {
        loop {
            if let Some(line) = self.unread.next() {
                return Ok(Some(line));
            }
            self.cancel.check()?;
            let Some(left) = patience.checked_sub(since.elapsed()) else { return Ok(None) };
            match self.output.recv_timeout(left.min(CANCEL_POLL)) {
                Ok(lines) => self.unread = lines.into_iter(),
                Err(RecvTimeoutError::Disconnected) => return Err(self.crash()),
                Err(RecvTimeoutError::Timeout) => {}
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
    fn spawn(engine: &mut Command, in_background: bool) -> io::Result<(Child, Guard)> {
        use std::os::unix::process::CommandExt;
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", "read -r line; kill -s KILL 0"]).process_group(0);
        let guard = Guard(shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?);
        let child = engine.process_group(guard.0.id().cast_signed()).spawn()?;
        if in_background {
            // The group, since Linux has a priority for each thread. This fails only if the priority is lower already.
            let _ = rustix::process::setpriority_pgrp(Some(rustix::process::Pid::from_child(&guard.0)), 15);
        }
        Ok((child, guard))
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
    fn spawn(engine: &mut Command, in_background: bool) -> io::Result<(Child, Guard)> {
        use std::os::windows::{io::AsRawHandle, process::CommandExt};
        const BELOW_NORMAL_PRIORITY_CLASS: u32 = 0x4000;
        if in_background {
            engine.creation_flags(BELOW_NORMAL_PRIORITY_CLASS);
        }
        let mut limits = win32job::ExtendedLimitInfo::new();
        limits.limit_kill_on_job_close();
        let job = win32job::Job::create_with_limit_info(&limits).map_err(io::Error::other)?;
        let child = engine.spawn()?;
        job.assign_process(child.as_raw_handle() as isize).map_err(io::Error::other)?;
        Ok((child, Guard(job)))
    }
}
