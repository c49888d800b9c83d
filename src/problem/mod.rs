//! What a user must be told: what is wrong, whom it concerns, how serious it is, and what would mend it.
//!
//! A message names no flag and no button. Each front words the [`Remedy`] for itself: the command line in
//! `cli/remedy.rs`, and the pages in `report/html/remedy.rs`.
//!
//! To add a warning, add a [`Kind`], and raise it with `Problem::new`. Those on one player's result are raised in
//! `assess/vetting.rs`, and those on one game in `games/problem.rs`. Both fronts then show it.

mod kind;
mod remedy;

use std::cell::Cell;
use std::fmt;

use serde::{Deserialize, Serialize, Serializer};

pub use kind::{Kind, Severity};
pub use remedy::{Remedy, WayToFit};

/// Something that limits a result, prevents one, or should be known. It prints as its message, and its JSON is
/// {`code`, `message`}.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{context}{message}")]
pub struct Problem {
    /// What is wrong.
    pub kind: Kind,
    /// Whom or what it concerns.
    pub subject: Subject,
    /// What the user can set or run to mend it, beyond what the message advises.
    pub remedy: Option<Remedy>,
    /// For one that a job reports while it runs: whether it limits the result, so that a report must show it.
    pub limits_result: bool,
    /// Whether it is a part of a result's summary of its input.
    pub(crate) sums_up_input: bool,
    /// The words before the message, which say where.
    context: String,
    pub(crate) message: String,
}

/// Whom or what a problem concerns.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Subject {
    /// The whole job, and so every player.
    Everyone,
    /// These players.
    Players(Vec<Who>),
    /// The selected games with these indices, and so their players.
    Games(Vec<usize>),
    /// A file, or a game as it stands in one.
    Input(Box<Place>),
}

/// A player's name and FIDE id.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Who {
    /// The name.
    pub name: String,
    /// The FIDE id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fide_id: Option<u64>,
}

/// A place in the inputs.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Place {
    /// The file's name.
    pub file: String,
    /// The game's number in its file, starting at 1.
    pub game: Option<usize>,
    /// The line number, starting at 1.
    pub line: Option<usize>,
    /// The game's players and event.
    pub title: Option<String>,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.file)?;
        if let Some((game, line)) = self.game.zip(self.line) {
            write!(f, ", game {game}, line {line}")?;
        }
        self.title.iter().filter(|title| *title != "? - ?").try_for_each(|title| write!(f, " ({title})"))
    }
}

impl Problem {
    /// A problem that concerns everyone.
    pub(crate) fn new(kind: Kind, message: impl Into<String>) -> Problem {
        let (remedy, limits_result, sums_up_input, context) = Default::default();
        let (subject, message) = (Subject::Everyone, message.into());
        Problem { kind, subject, remedy, limits_result, sums_up_input, context, message }
    }

    /// An error that is the request's fault.
    pub(crate) fn bad_request(message: impl Into<String>) -> Problem {
        Problem::new(Kind::BadRequest, message)
    }

    /// Any other error.
    pub(crate) fn failure(message: impl Into<String>, remedy: impl Into<Option<Remedy>>) -> Problem {
        Problem::new(Kind::Failed, message).with(remedy)
    }

    pub(crate) fn with(self, remedy: impl Into<Option<Remedy>>) -> Problem {
        Problem { remedy: remedy.into(), ..self }
    }

    pub(crate) fn about(self, subject: Subject) -> Problem {
        Problem { subject, ..self }
    }

    /// Puts these words before all others.
    pub(crate) fn after(self, words: impl fmt::Display) -> Problem {
        Problem { context: format!("{words}{}", self.context), ..self }
    }

    pub(crate) fn at(self, place: Place) -> Problem {
        self.after(format_args!("{place}: ")).about(Subject::Input(place.into()))
    }

    pub(crate) fn in_file(self, file: &str) -> Problem {
        self.at(Place { file: file.to_owned(), ..Place::default() })
    }

    pub(crate) fn with_full_stop(self) -> Problem {
        Problem { message: self.message + ".", ..self }
    }

    pub(crate) fn place(&self) -> Option<&Place> {
        if let Subject::Input(place) = &self.subject { Some(place) } else { None }
    }

    /// What those problems of games have in common that differ only in a detail. Analysis files store an odd
    /// game's words and no kind, so those words, up to the detail in brackets, stand in for one.
    pub(crate) fn likeness(&self) -> (Kind, Option<String>) {
        (self.kind, self.message.split('(').next().filter(|_| self.kind == Kind::OddGame).map(str::to_owned))
    }

    /// How serious it is.
    pub fn severity(&self) -> Severity {
        self.kind.severity()
    }

    /// A name that stays the same in every release. It is `input` for all that a result repeats of its input.
    pub fn code(&self) -> &'static str {
        if self.sums_up_input { "input" } else { self.kind.code() }
    }
}

/// An error that has no remedy of its own.
impl From<String> for Problem {
    fn from(message: String) -> Problem {
        Problem::failure(message, None)
    }
}

/// How a front writes a problem as text, with its remedy.
pub(crate) type Wording = fn(&Problem) -> String;

thread_local! {
    /// Serde has no other way to hand an argument to a part of a value. Only [`to_json`] changes it.
    static WORDING: Cell<Wording> = const { Cell::new(Problem::to_string) };
}

/// The JSON of a result, with each of its problems in this wording.
pub(crate) fn to_json(result: &impl Serialize, wording: Wording) -> serde_json::Result<String> {
    let before = WORDING.replace(wording);
    let json = serde_json::to_string_pretty(result);
    WORDING.set(before);
    json
}

impl Serialize for Problem {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map([("code", self.code()), ("message", &WORDING.get()(self))])
    }
}

/// Writes problems of the input as {`kind`, `file`, `game`, `line`, `title`, `reason`}.
pub(crate) fn by_place<S: Serializer>(problems: &[Problem], serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Listed<'a> {
        kind: &'static str,
        #[serde(flatten)]
        place: Option<&'a Place>,
        reason: String,
    }
    serializer.collect_seq(problems.iter().map(|problem| {
        let reason = WORDING.get()(&Problem { context: String::new(), ..problem.clone() });
        Listed { kind: problem.code(), place: problem.place(), reason }
    }))
}

/// Writes a problem as its text alone.
pub(crate) fn as_text<S: Serializer>(problem: &Option<Problem>, serializer: S) -> Result<S::Ok, S::Error> {
    problem.as_ref().map(WORDING.get()).serialize(serializer)
}

/// Writes problems as their codes alone.
pub(crate) fn by_code<S: Serializer>(problems: &[Problem], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(problems.iter().map(Problem::code))
}
