//! How a report came about, and how to get it again.

use serde::Serialize;

use crate::games::correction::Logged;
use crate::games::source::Digest;
use crate::report::text::shell_word;
use crate::time;
use crate::workflow::Papers;

#[derive(Serialize)]
pub(crate) struct Origin {
    /// The name that the user has given the event, if any.
    pub title: Option<String>,
    made: String,
    /// What to do before the commands, if anything.
    pub preparation: Option<String>,
    command: String,
    /// The command that searches a sample of its positions afresh, if there is an export for that.
    pub confirmation: Option<String>,
    inputs: Vec<Digest>,
    /// What was corrected by hand, in words.
    corrections: Vec<String>,
    log: Vec<LogEntry>,
    /// Why the figures may yet change, if they may.
    pub provisional: Option<&'static str>,
}

#[derive(Serialize)]
struct LogEntry {
    at: String,
    text: String,
    after_results: bool,
}

/// A call of this program, as a shell takes it.
pub(crate) fn command(arguments: impl IntoIterator<Item = impl AsRef<str>>) -> anyhow::Result<String> {
    let words = arguments.into_iter().map(|word| shell_word(word.as_ref())).collect::<Result<Vec<_>, _>>()?;
    Ok(format!("touchstone {}\n", words.join(" ")))
}

impl Origin {
    pub fn new(command: String, inputs: Vec<Digest>, papers: &Papers) -> Origin {
        let mut log = Vec::from_iter(&papers.log);
        log.sort_by_key(|entry| entry.stamp.at);
        let entry = |Logged { stamp, text }: &Logged| LogEntry {
            at: time::written(stamp.at),
            text: text.clone(),
            after_results: stamp.after_results,
        };
        Origin {
            title: papers.title.clone(),
            made: time::written(time::now()),
            preparation: None,
            command,
            confirmation: None,
            inputs,
            corrections: papers.corrections.clone(),
            log: log.into_iter().map(entry).collect(),
            provisional: None,
        }
    }
}
