//! Results go to standard output; progress and warnings to standard error.

use std::io::{self, Write};

use anyhow::Context;
use serde::Serialize;

use super::remedy::worded;
use crate::problem::{self, Problem};
use crate::report::text::printable;

#[derive(Clone, Copy)]
pub(super) struct Console {
    pub json: bool,
}

impl Console {
    pub fn print(self, result: &impl Serialize, text: impl FnOnce() -> String) -> anyhow::Result<()> {
        write(&if self.json { problem::to_json(result, worded)? + "\n" } else { printable(&text()) })
    }

    /// For a result without warnings of its own: in JSON it gains those of the job's that qualify it.
    pub fn print_with(
        self,
        warnings: &[Problem],
        result: &impl Serialize,
        text: impl FnOnce() -> String,
    ) -> anyhow::Result<()> {
        #[derive(Serialize)]
        struct Qualified<'a, T> {
            #[serde(flatten)]
            result: T,
            warnings: Vec<&'a Problem>,
        }
        let warnings = warnings.iter().filter(|warning| warning.limits_result);
        self.print(&Qualified { result, warnings: warnings.collect() }, text)
    }

    /// Prints a text of our own, which holds nothing from the user. In JSON it stands under `key`.
    pub fn print_verbatim(self, key: &str, text: &str) -> anyhow::Result<()> {
        if self.json { self.print(&serde_json::json!({ key: text }), String::new) } else { write(text) }
    }
}

fn write(output: &str) -> anyhow::Result<()> {
    match io::stdout().lock().write_all(output.as_bytes()) {
        // No failure: the reader, such as `head`, has all that it wants.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
            say("note", "the pipe was closed before the end of the output");
            Ok(())
        }
        outcome => outcome.context("cannot write the result"),
    }
}

pub(super) fn say(label: &str, message: &str) {
    // If standard error is closed, there is nowhere left to complain.
    let _ = writeln!(io::stderr(), "{label}: {}", printable(message));
}

pub(super) fn warn(message: &str) {
    say("warning", message);
}
