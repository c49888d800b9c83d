//! Tells the kinds of input apart.

use std::io::{self, BufRead, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::Encoding;

use super::{AnalysisError, file};
use crate::cancel::Cancel;
use crate::games::census::Census;
use crate::games::correction::Correction;
use crate::games::format::{self, Wanted};
use crate::games::occasion::Stated;
use crate::games::source::{self, Source};
use crate::games::{Entry, Game, PgnReader, RatingsFrom, roster::Roster, roster::Usage};
use crate::problem::Problem;

/// What the user supplies to correct or complete the inputs.
#[derive(Default)]
pub(crate) struct Corrections {
    /// The rosters, which are applied in order.
    pub rosters: Arc<[Roster]>,
    pub ratings_from: Option<RatingsFrom>,
    pub stated: Stated,
    /// The encoding of the files that are not in UTF-8.
    pub encoding: Option<&'static Encoding>,
    /// The corrections that were made by hand, if there is a list of them.
    pub by_hand: Option<Vec<Correction>>,
    /// The books whose positions do not count.
    pub books: Vec<PathBuf>,
    /// For files that are copies: the start of their path, and what messages say in its place.
    pub aliases: Vec<(String, String)>,
}

/// A file's name as the user knows it, by [`Corrections::aliases`].
pub(crate) fn aliased(aliases: &[(String, String)], name: &str) -> String {
    let replaced = |(start, alias): &(String, String)| Some(format!("{alias}{}", name.strip_prefix(start)?));
    aliases.iter().find_map(replaced).unwrap_or_else(|| name.to_owned())
}

impl Corrections {
    /// Corrects a game. `usages` has one entry for each roster, and records how that roster was used.
    pub(super) fn apply(&self, game: &mut Game, usages: &mut [Usage]) {
        game.state(&self.stated);
        self.rosters.iter().zip(usages).for_each(|(roster, usage)| roster.correct(game, usage));
    }

    pub(super) fn usages(&self) -> Vec<Usage> {
        self.rosters.iter().map(|_| Usage::default()).collect()
    }
}

pub(super) enum Input<'a> {
    Pgn(&'a mut dyn BufRead),
    Analysis(&'a mut dyn BufRead),
    /// A file in a folder or archive whose name does not mark it as PGN or analysis.
    Foreign,
}

/// A stream that fails once the job is cancelled.
struct UntilCancelled<'a, R>(R, &'a Cancel);

impl<R> UntilCancelled<'_, R> {
    fn check(&self) -> io::Result<()> {
        self.1.check().map_err(|_| io::Error::other("cancelled"))
    }
}

impl<R: Read> Read for UntilCancelled<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.check()?;
        self.0.read(buffer)
    }
}

impl<R: BufRead> BufRead for UntilCancelled<'_, R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.check()?;
        self.0.fill_buf()
    }

    fn consume(&mut self, amount: usize) {
        self.0.consume(amount);
    }
}

/// Hands the name and content of each input to `read`, until that fails.
pub(super) fn each(
    inputs: &[impl AsRef<Path>],
    corrections: &Corrections,
    cancel: &Cancel,
    mut read: impl FnMut(&str, Input<'_>) -> Result<(), Problem>,
) -> Result<(), AnalysisError> {
    let mut open = |name: &str, source: Source<'_>| match source {
        Source::Unreadable(error) => Err(error.to_string().into()),
        Source::Foreign => read(name, Input::Foreign),
        Source::Stream(reader) => {
            let mut head = Vec::new();
            Read::take(&mut *reader, 64).read_to_end(&mut head).map_err(|error| error.to_string())?;
            // Text is read no further here, since a file that is cut short must still give its first games.
            let more = if head.contains(&0) { format::HEAD_BYTES } else { 0 };
            Read::take(&mut *reader, more).read_to_end(&mut head).map_err(|error| error.to_string())?;
            if let Some(refusal) = format::refusal(name, &head, Wanted::Games) {
                return Err(refusal);
            }
            let whole = &mut UntilCancelled(Read::chain(&head[..], reader), cancel);
            read(name, if file::is_analysis(&head) { Input::Analysis(whole) } else { Input::Pgn(whole) })
        }
    };
    let mut failure = None;
    for input in inputs {
        source::visit(input.as_ref(), &mut |name, source| {
            if failure.is_none() {
                let name = aliased(&corrections.aliases, name);
                failure = open(&name, source)
                    .err()
                    .map(|cause| cause.after(format!("cannot read {name}: ")).into());
            }
        });
    }
    cancel.check()?;
    failure.map_or(Ok(()), Err)
}

/// A first pass over the tags alone. `None` if an input is a pipe.
pub(super) fn census(
    inputs: &[impl AsRef<Path>],
    corrections: &Corrections,
    cancel: &Cancel,
) -> Result<Option<Census>, AnalysisError> {
    if inputs.iter().any(|input| source::is_pipe(input.as_ref())) {
        return Ok(None);
    }
    let (mut census, mut usages) = (Census::default(), corrections.usages());
    let mut has_values = false;
    let mut count = |mut game: Game| {
        corrections.apply(&mut game, &mut usages);
        census.count(&game);
    };
    each(inputs, corrections, cancel, |_, input| match input {
        Input::Pgn(reader) => {
            // The second pass reports any error.
            for entry in
                PgnReader::in_encoding(reader, corrections.encoding).without_moves().map_while(Result::ok)
            {
                if let Entry::Game { game, .. } = entry {
                    count(game);
                }
            }
            Ok(())
        }
        Input::Analysis(_) => {
            has_values = true;
            Ok(())
        }
        Input::Foreign => Ok(()),
    })?;
    // The other players' values set a player's standard, so none may be dropped.
    Ok((!has_values).then_some(census))
}
