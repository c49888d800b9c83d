//! A program that is fed lines, with nothing done to its answers.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

pub struct Bare {
    child: Child,
    output: Lines<BufReader<ChildStdout>>,
}

impl Bare {
    pub fn start(command: &mut Command) -> Bare {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Bare { output: BufReader::new(child.stdout.take().unwrap()).lines(), child }
    }

    /// Sends a line, and waits for one that starts with `end`, if any.
    pub fn send(&mut self, line: &str, end: Option<&str>) {
        self.child.stdin.as_ref().unwrap().write_all(format!("{line}\n").as_bytes()).unwrap();
        if let Some(end) = end {
            self.output
                .find(|line| line.as_ref().unwrap().starts_with(end))
                .expect("the program has ended")
                .unwrap();
        }
    }

    /// Sends UCI commands, and waits for the end of each answer.
    pub fn replay(&mut self, commands: &str) {
        let ends = [("uci", "uciok"), ("isready", "readyok"), ("go", "bestmove")];
        for command in commands.lines() {
            self.send(
                command,
                ends.iter().find(|(verb, _)| command.split(' ').next() == Some(verb)).map(|(_, end)| *end),
            );
        }
    }
}

impl Drop for Bare {
    fn drop(&mut self) {
        self.child.wait().unwrap();
    }
}
