//! Results go to standard output; progress and warnings to standard error.

use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Context;
use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

use crate::analysis::{Corpus, Side, searcher::FORETASTE};
use crate::assess::Coded;
use crate::report::text::{count, printable};

const MOST_WARNINGS: usize = 10;
const LOG_INTERVAL: Duration = Duration::from_secs(60);
const LONG_RUN: Duration = Duration::from_secs(60);

/// A call that is wrong in a way that clap cannot see. The exit code is 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(super) struct WrongCall(pub String);

#[derive(Clone, Copy)]
pub(super) struct Console {
    pub json: bool,
}

impl Console {
    pub fn print(self, result: &impl Serialize, text: impl FnOnce() -> String) -> anyhow::Result<()> {
        write(&if self.json { serde_json::to_string_pretty(result)? + "\n" } else { printable(&text()) })
    }

    /// For a result without warnings of its own: in JSON it gains those about the games behind it.
    pub fn print_with(
        self,
        corpus: &Corpus,
        result: &impl Serialize,
        text: impl FnOnce() -> String,
    ) -> anyhow::Result<()> {
        #[derive(Serialize)]
        struct Qualified<T> {
            #[serde(flatten)]
            result: T,
            warnings: Vec<Coded>,
        }
        self.print(&Qualified { result, warnings: Coded::of_input(corpus).collect() }, text)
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

/// Warns of the first few of many, and says where to find the rest.
pub(super) fn warn_of(messages: &[String], rest: &str) {
    messages.iter().take(MOST_WARNINGS).for_each(|message| warn(message));
    if messages.len() > MOST_WARNINGS {
        warn(&format!("and {} more; {rest}", messages.len() - MOST_WARNINGS));
    }
}

pub(super) fn warn_of_failures(failures: &[String]) {
    let failures: Vec<String> =
        failures.iter().map(|failure| format!("could not analyse {failure}")).collect();
    warn_of(&failures, "`touchstone analyze --json` lists them");
}

/// Warns of play that cannot calibrate or test a model.
pub(super) fn warn_of_unusable(sides: &[Side]) {
    let unusable = sides
        .iter()
        .filter(|side| !side.turns.is_empty() && (side.rating.is_none() || side.player_index.is_none()));
    if let turns @ 1.. = unusable.map(|side| side.turns.len()).sum() {
        warn(&format!("left out: {} by players without a name or a rating", count(turns, "turn")));
    }
}

fn rough(time: Duration) -> String {
    match time.as_secs_f64() / 60.0 {
        minutes @ ..90.0 => count(minutes.round() as usize, "minute"),
        minutes => format!("{:.1} hours", minutes / 60.0),
    }
}

/// A bar with the time left on a terminal, and a line a minute in a log. A long run is announced.
pub(super) struct Progress {
    bar: ProgressBar,
    unit: String,
    last_logged: Mutex<Instant>,
    announces: bool,
}

impl Progress {
    pub fn new(unit: impl AsRef<str>) -> Progress {
        let unit = printable(unit.as_ref());
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {msg}, {eta} left")
            .expect("the template is valid");
        let bar = ProgressBar::no_length()
            .with_style(style)
            .with_message(unit.clone())
            .with_finish(ProgressFinish::AndClear);
        Progress { bar, unit, last_logged: Mutex::new(Instant::now()), announces: false }
    }

    /// For searches that go into the cache.
    pub fn of_searches(unit: impl AsRef<str>) -> Progress {
        Progress { announces: true, ..Progress::new(unit) }
    }

    pub fn set(&self, done: usize, total: usize) {
        if total == 0 {
            return;
        }
        if done == 0 {
            self.bar.reset();
        }
        self.bar.update(|state| {
            state.set_len(total as u64);
            state.set_pos(done as u64);
        });
        if done == FORETASTE && self.announces {
            let left = self.bar.elapsed().mul_f64(total.saturating_sub(done) as f64 / done as f64);
            let advice = "Ctrl-C loses nothing: the same command goes on from there";
            if left >= LONG_RUN {
                self.bar.suspend(|| {
                    say("note", &format!("{total} {} will take about {}. {advice}", self.unit, rough(left)))
                });
            }
        }
        let mut last = self.last_logged.lock().unwrap_or_else(PoisonError::into_inner);
        if !io::stderr().is_terminal() && done > 0 && last.elapsed() >= LOG_INTERVAL {
            *last = Instant::now();
            say("progress", &format!("{done}/{total} {}, {} left", self.unit, HumanDuration(self.bar.eta())));
        }
    }
}
