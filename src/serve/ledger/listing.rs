//! One game as a file lists it, sound or not.

use std::io;

use crate::games::{Entry, Game, PgnReader};

pub(super) struct Listing {
    pub text: String,
    /// `None` if it cannot be read.
    pub game: Option<Game>,
    /// Why it cannot be read, or else what is odd about it.
    pub faults: Vec<String>,
    /// Whether a result or `*` ends its text. If not, it may be cut short.
    pub is_ended: bool,
    pub heading: Heading,
}

/// The tags that say which game is meant, which a broken game has too.
#[derive(PartialEq, Hash)]
pub(super) struct Heading {
    /// White's and Black's.
    pub names: [Option<String>; 2],
    pub event: Option<String>,
    pub round: Option<String>,
}

impl Heading {
    fn of(text: &str) -> Heading {
        let tag = |name: &str| {
            let (value, _) = text.split_once(&format!("[{name} \""))?.1.lines().next()?.split_once("\"]")?;
            value.contains(char::is_alphanumeric).then(|| value.trim().to_owned())
        };
        Heading { names: ["White", "Black"].map(tag), event: tag("Event"), round: tag("Round") }
    }

    pub fn is_named(&self) -> bool {
        self.names.iter().all(Option::is_some)
    }

    pub fn shares_a_player(&self, other: &Heading) -> bool {
        self.names.iter().any(|name| name.is_some() && other.names.contains(name))
    }
}

impl Listing {
    /// The listings of a text as far as it can be read, and the error if that is not to its end.
    pub fn all(pgn: &[u8]) -> (Vec<Listing>, Option<io::Error>) {
        let (mut listings, mut failure) = (Vec::new(), None);
        for read in PgnReader::new(pgn).with_texts() {
            match read {
                Ok((entry, text, is_ended)) => listings.push(Listing::of(entry, text, is_ended)),
                Err(error) => failure = Some(error),
            }
        }
        if let Some(stub) = listings.last_mut().filter(|last| last.is_stub() && last.game.is_some()) {
            (stub.game, stub.faults) = (None, vec!["it ends before its moves".to_owned()]);
        }
        (listings, failure)
    }

    fn of(entry: Entry, text: String, is_ended: bool) -> Listing {
        let (game, faults) = match entry {
            Entry::Game { game, notes, .. } => {
                let faults =
                    notes.into_iter().chain(game.problems().iter().map(ToString::to_string)).collect();
                (Some(game), faults)
            }
            Entry::Broken { title, line, reason } => (None, vec![format!("line {line} ({title}): {reason}")]),
        };
        Listing { heading: Heading::of(&text), text, game, faults, is_ended }
    }

    /// The moves as they are written, with the words of any comments.
    pub fn words(&self) -> impl DoubleEndedIterator<Item = &str> {
        let movetext = self.text.lines().filter(|line| !line.trim_start().starts_with('['));
        movetext.flat_map(|line| line.split([' ', '.'])).filter(|word| word.starts_with(char::is_alphabetic))
    }

    /// Whether it is only the start of a game's tags.
    pub fn is_stub(&self) -> bool {
        !self.is_ended && !self.text.ends_with("\n\n") && self.words().next().is_none()
    }

    /// Whether it is a game, or a broken one that its user could mend.
    pub fn is_worth_keeping(&self) -> bool {
        self.game.is_some() || self.heading.is_named() && !self.is_stub()
    }

    pub fn is_finished(&self) -> bool {
        self.is_ended && self.game.as_ref().is_some_and(|game| game.result() != "*")
    }

    pub fn plies(&self) -> usize {
        self.game.as_ref().map_or(0, Game::plies)
    }
}
