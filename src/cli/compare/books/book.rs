//! An opening book: the moves played in each position, however it was reached.

use std::collections::{BinaryHeap, HashSet};
use std::io::{self, Read};

use foldhash::HashMap;
use shakmaty::{Chess, Move, Position};
use smallvec::SmallVec;

use crate::games::polyglot::{self, key};
use crate::games::{Color, Game};

/// One move in one position.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BookEntry {
    code: u16,
    /// The number of games in which the selected player made this move, or its weight in a Polyglot book.
    pub games: u32,
    /// The number of games in which anyone made this move. It is used to follow lines to later positions.
    passed: u32,
    /// How many of `games` have a result.
    pub finished: u32,
    /// White's half points in the finished games.
    pub half_points: u32,
}

#[derive(Default)]
pub(crate) struct Book {
    positions: HashMap<u64, SmallVec<[BookEntry; 1]>>,
    /// The number of games in the book. `None` for a Polyglot book, whose weights are not numbers of games.
    pub games: Option<usize>,
}

/// Polyglot's encoding of a move, in which the king castles onto its rook.
fn code(played: Move) -> u16 {
    let (from, promotion) =
        (played.from().map_or(0, u16::from), played.promotion().map_or(0, |role| role as u16 - 1));
    u16::from(played.to()) | from << 6 | promotion << 12
}

impl Book {
    fn entry(&mut self, key: u64, code: u16) -> &mut BookEntry {
        let entries = self.positions.entry(key).or_default();
        let index = entries.iter().position(|entry| entry.code == code).unwrap_or_else(|| {
            entries.push(BookEntry { code, ..BookEntry::default() });
            entries.len() - 1
        });
        &mut entries[index]
    }

    /// Builds a book from the first `plies` plies of each game, counting the moves of the given sides. A
    /// position that recurs within a game counts once.
    pub fn of_games<'a>(games: impl Iterator<Item = (&'a Game, &'a [Color])>, plies: usize) -> Book {
        let (mut book, mut count, mut seen) = (Book::default(), 0, Vec::new());
        for (game, sides) in games {
            let (mut position, half_points) = (game.start.clone(), game.white_half_points());
            count += 1;
            seen.clear();
            for (ply, &played) in game.moves.iter().enumerate().take(plies) {
                let key = key(&position);
                if !seen.contains(&key) {
                    seen.push(key);
                    let (entry, counts) =
                        (book.entry(key, code(played)), u32::from(sides.contains(&game.mover(ply))));
                    entry.passed += 1;
                    entry.games += counts;
                    entry.finished += counts * u32::from(half_points.is_some());
                    entry.half_points += counts * half_points.unwrap_or(0);
                }
                position.play_unchecked(played);
            }
        }
        Book { games: Some(count), ..book }
    }

    pub fn of_polyglot(file: impl Read) -> io::Result<Book> {
        let mut book = Book::default();
        for polyglot::Entry { key, code, weight } in polyglot::read(file)? {
            let entry = book.entry(key, code);
            entry.games = entry.games.saturating_add(weight.into());
            entry.passed = entry.games;
        }
        Ok(book)
    }

    pub fn size(&self) -> usize {
        self.positions.len()
    }

    fn entries(&self, position: &Chess) -> impl Iterator<Item = (Move, BookEntry)> {
        let entries = self.positions.get(&key(position)).map_or(&[][..], |entries| entries);
        position
            .legal_moves()
            .into_iter()
            .filter_map(|legal| Some((legal, *entries.iter().find(|entry| entry.code == code(legal))?)))
    }

    /// A position's moves, most popular first; none if it has fewer than `least` games. Ties have one fixed
    /// order, so that they cannot make two books differ.
    pub fn moves(&self, position: &Chess, least: u32) -> Vec<(Move, BookEntry)> {
        let mut moves: Vec<_> = self.entries(position).filter(|(_, entry)| entry.games > 0).collect();
        moves.sort_by_key(|(_, entry)| (std::cmp::Reverse(entry.games), entry.code));
        let games = moves.iter().map(|(_, entry)| entry.games).fold(0, u32::saturating_add);
        if self.suffices(games, least) { moves } else { Vec::new() }
    }

    /// Whether `games` reaches the minimum, `least`. In a Polyglot book, any positive weight is enough.
    pub fn suffices(&self, games: u32, least: u32) -> bool {
        games >= if self.games.is_some() { least.max(1) } else { 1 }
    }
}

/// Up to `count` positions that every book has in at least `least` games, the commonest first, each
/// with a line that reaches it.
pub(crate) fn common_positions(books: &[&Book], least: u32, count: usize) -> Vec<(Chess, Vec<Move>)> {
    let fewest = |position: &Chess, games: fn(BookEntry) -> u32| {
        let totals = books.iter().map(|book| {
            (book, book.entries(position).map(|(_, entry)| games(entry)).fold(0, u32::saturating_add))
        });
        totals
            .map(|(book, total)| book.suffices(total, least).then_some((book.games.is_none(), total)))
            .min()
            .flatten()
    };
    let (mut reached, mut found) = (vec![(Chess::default(), Vec::new())], Vec::new());
    let (mut seen, mut waiting) =
        (HashSet::from([key(&reached[0].0)]), BinaryHeap::from([(0, std::cmp::Reverse(0))]));
    while let Some((_, std::cmp::Reverse(index))) = waiting.pop().filter(|_| found.len() < count) {
        let (position, line) = reached[index].clone();
        for (played, _) in books[0].entries(&position) {
            let mut next = position.clone();
            next.play_unchecked(played);
            if let Some((_, games)) = fewest(&next, |entry| entry.passed).filter(|_| seen.insert(key(&next)))
            {
                waiting.push((games, std::cmp::Reverse(reached.len())));
                reached.push((next, [&line[..], &[played]].concat()));
            }
        }
        found.extend(fewest(&position, |entry| entry.games).map(|_| (position, line)));
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::{notation::parse_move, start::from_fen};

    #[test]
    fn keys_and_moves_are_polyglots() {
        let after_f5 =
            from_fen("rnbqkbnr/ppp1p1pp/8/3pPp2/8/8/PPPP1PPP/RNBQKBNR w KQkq f6 0 3", false).unwrap();
        assert_eq!([key(&Chess::default()), key(&after_f5)], [0x463b_9618_1691_fc9c, 0x22a4_8b5a_8e47_ff78]);
        let position = from_fen("4k3/P7/8/8/8/8/8/4K2R w K - 0 1", false).unwrap();
        assert_eq!(
            ["O-O", "a8=N"].map(|san| code(parse_move(&position, san).unwrap())),
            [4 << 6 | 7, 1 << 12 | 48 << 6 | 56]
        );
    }
}
