//! Marks the turns whose position is in a book of the user's. See "Your own books" in `docs/games.md`.

use std::fs::File;
use std::path::Path;

use foldhash::HashMap;
use shakmaty::Position;
use smallvec::SmallVec;

use super::{AnalysisError, Corpus, Corrections, reading};
use crate::cancel::Cancel;
use crate::engine::Plan;
use crate::games::{Color, Game, polyglot, source};
use crate::plural::count;
use crate::problem::{Kind, Problem};

/// The ply and key of each position in which the game has a move that could count.
fn keys(game: &Game) -> impl Iterator<Item = (usize, u64)> {
    let positions = game.positions().into_iter().take(game.plies()).enumerate();
    positions
        .filter(|(_, position)| position.fullmoves().get() >= Plan::FIRST_MOVE)
        .map(|(ply, position)| (ply, polyglot::key(&position)))
}

/// Whether the players of `judged` could have studied `source`. They could not if it is later, or is their own game.
/// Any one of its names, moves and date may be missing or wrong in a book, so two of the three show that.
fn could_teach(source: &Game, judged: &Game) -> bool {
    let dates = source.era().zip(judged.era());
    let is_later = dates.is_some_and(|(source, judged)| source.first_day() >= judged.last_day());
    let is_earlier = dates.is_some_and(|(source, judged)| source.last_day() < judged.first_day());
    let has_players = Color::BOTH.into_iter().all(|color| {
        judged.name(color) != "?"
            && Color::BOTH.into_iter().any(|theirs| judged.may_have_player_of(color, source, theirs))
    });
    let signs = [!is_earlier, has_players, source.moves == judged.moves];
    !is_later && signs.into_iter().filter(|&sign| sign).count() < 2
}

/// The turns, as a game's index and a ply, whose position a game of `book` could have taught.
fn taught(corpus: &Corpus, book: &Corpus) -> Vec<(usize, usize)> {
    let mut open: HashMap<u64, SmallVec<[(usize, usize); 1]>> = HashMap::default();
    for (index, game) in corpus.games().enumerate() {
        keys(game).for_each(|(ply, key)| open.entry(key).or_default().push((index, ply)));
    }
    let mut found = Vec::new();
    for source in book.games() {
        for (_, key) in keys(source) {
            let Some(turns) = open.get_mut(&key) else { continue };
            turns.retain(|&mut (index, ply)| {
                let is_taught = could_teach(source, corpus.game(index));
                found.extend(is_taught.then_some((index, ply)));
                !is_taught
            });
        }
    }
    found
}

/// Returns the faults of the book, and a warning that names it, which every result will carry too.
pub(super) fn mark(corpus: &mut Corpus, path: &Path, cancel: &Cancel) -> Result<Vec<Problem>, AnalysisError> {
    let refusal =
        |cause: String| Problem::bad_request(format!("cannot use the book {}: {cause}", path.display()));
    let (turns, content, mut problems) = if polyglot::is_named(path) {
        let entries =
            File::open(path).and_then(polyglot::read).map_err(|error| refusal(error.to_string()))?;
        let is_listed =
            |(_, key): &(usize, u64)| entries.binary_search_by_key(key, |entry| entry.key).is_ok();
        let of_game = |(index, game)| keys(game).filter(is_listed).map(move |(ply, _)| (index, ply));
        (corpus.games().enumerate().flat_map(of_game).collect(), count(entries.len(), "move"), Vec::new())
    } else {
        let (mut book, _) = reading::read(&[path], &Corrections::default(), &[], cancel)?;
        if book.games().all(|game| game.plies() == 0) {
            let cause = "it holds no game that could be read; give PGN, or a Polyglot book named *.bin";
            return Err(refusal(cause.to_owned()).into());
        }
        book.notices.retain(|notice| matches!(notice.kind, Kind::Broken | Kind::Incomplete));
        let content = format!("the main lines of {}", count(book.games().len(), "game"));
        (taught(corpus, &book), content, book.notices)
    };
    for (index, ply) in turns {
        corpus.records[index].game.in_book.insert(ply);
    }
    let hashes = source::digests(path).into_iter().filter_map(|digest| digest.blake3);
    let message = format!(
        "Positions in the book {} do not count ({content}{})",
        path.file_name().unwrap_or(path.as_os_str()).display(),
        String::from_iter(
            hashes.take(usize::from(path.is_file())).map(|hash| format!(", BLAKE3 {hash:.16}"))
        )
    );
    let warning = Problem::new(Kind::LeftOut, message);
    corpus.doubts.push(warning.clone());
    problems.push(warning);
    Ok(problems)
}
