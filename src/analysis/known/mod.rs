//! The positions that a player may have studied before a game. See `docs/contributing/known-positions.md`.

#[cfg(any(test, feature = "cli"))]
pub(crate) mod gather;

use std::io::{self, ErrorKind};
use std::sync::LazyLock;

use shakmaty::Chess;

use crate::games::{Game, polyglot};

const HEADER: &[u8] = b"touchstone-known-positions 1\n";
/// A digest is a key's first 37 bits. So many of them choose a bucket, and the other 16 are stored.
const BUCKET_BITS: u32 = 21;
const BUCKETS: usize = 1 << BUCKET_BITS;
/// The index has the start of one bucket in this many.
const BUCKETS_IN_BLOCK: usize = 64;
/// The bit beside a position's month that says that two games had it.
const SHARED: u16 = 1 << 15;

static SHIPPED: LazyLock<KnownPositions> = LazyLock::new(|| {
    KnownPositions::read(include_bytes!("../../../positions/known.bin"))
        .expect("a test reads the shipped set")
});

fn month([year, month, _]: [u16; 3]) -> u16 {
    year.saturating_mul(12).saturating_add(month - 1).min(SHARED - 1)
}

fn digest(position: &Chess) -> u64 {
    polyglot::key(position) >> (u64::BITS - BUCKET_BITS - u16::BITS)
}

/// A set of positions, each with the month after which it is known.
pub(crate) struct KnownPositions {
    /// The size of each bucket, and then four columns with a byte for each position: two of the rest of its digest,
    /// and two of its month. Columns compress far better than rows.
    bytes: Vec<u8>,
    positions: usize,
    /// The row at which each block of buckets starts.
    starts: Vec<usize>,
}

fn total(sizes: &[u8]) -> usize {
    sizes.iter().map(|&size| usize::from(size)).sum()
}

impl KnownPositions {
    pub fn shipped() -> &'static KnownPositions {
        &SHIPPED
    }

    fn read(file: &[u8]) -> io::Result<KnownPositions> {
        let bytes = zstd::decode_all(file.strip_prefix(HEADER).ok_or(ErrorKind::InvalidData)?)?;
        let (sizes, columns) = bytes.split_at_checked(BUCKETS).ok_or(ErrorKind::UnexpectedEof)?;
        let (mut starts, mut positions) = (Vec::new(), 0);
        for block in sizes.chunks(BUCKETS_IN_BLOCK) {
            starts.push(positions);
            positions += total(block);
        }
        if columns.len() != 4 * positions {
            return Err(ErrorKind::InvalidData.into());
        }
        Ok(KnownPositions { bytes, positions, starts })
    }

    /// Whether the position was known when `game` was played. No game excuses itself: a dated one needs a source
    /// from an earlier month, and an undated one needs two sources.
    pub fn has(&self, position: &Chess, game: &Game) -> bool {
        self.since(digest(position)).is_some_and(|since| match game.era() {
            Some(date) => since & !SHARED < month(date.first_day()),
            None => since & SHARED != 0,
        })
    }

    fn since(&self, digest: u64) -> Option<u16> {
        let bucket = (digest >> u16::BITS) as usize;
        let block = bucket / BUCKETS_IN_BLOCK;
        let first = self.starts[block] + total(&self.bytes[block * BUCKETS_IN_BLOCK..bucket]);
        let number = |column: usize, row: usize| {
            u16::from_be_bytes(
                [column, column + 1].map(|column| self.bytes[BUCKETS + column * self.positions + row]),
            )
        };
        let mut rows = first..first + usize::from(self.bytes[bucket]);
        rows.find(|&row| number(0, row) == digest as u16).map(|row| number(2, row))
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::gather::Gathered;
    use super::*;
    use crate::games::{Entry, PgnReader};

    const MARSHALL: &str =
        "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O Be7 Re1 b5 Bb3 O-O c3 d5 exd5 Nxd5 Nxe5 Nxe5 Rxe5 c6";

    fn game(white: &str, date: &str, rating: u16, rest: &str) -> Game {
        let pgn = format!(
            "[White \"{white}\"]\n[Black \"Dorn\"]\n[Date \"{date}\"]\n[WhiteElo \"{rating}\"]\n[BlackElo \"2700\"]\n\
             {MARSHALL} {rest} *\n"
        );
        let Some(Ok(Entry::Game { game, .. })) = PgnReader::new(pgn.as_bytes()).next() else {
            panic!("{pgn}")
        };
        Game::clone(&game)
    }

    fn set(games: &[Game]) -> KnownPositions {
        KnownPositions::read(&Gathered::of(games.iter().map(|game| (game, false))).file().unwrap()).unwrap()
    }

    /// How many positions of the line, from move 9, are known in a game of this date.
    fn known(set: &KnownPositions, date: &str, rest: &str) -> usize {
        let game = game("Judged", date, 2000, rest);
        game.positions()[16..].iter().filter(|position| set.has(position, &game)).count()
    }

    #[test]
    fn a_position_of_two_games_is_known_from_the_month_after_the_second() {
        let set =
            set(&[game("Arvik", "1990.01.05", 2000, "d4 Bd6"), game("Belmar", "1995.06.10", 2000, "d3 Bd6")]);
        let dates = ["1927.03.01", "1995.06.30", "1995.??.??", "1995.07.01", "1996.??.??", "?"];
        assert_eq!(dates.map(|date| known(&set, date, "d4 Bd6")), [0, 0, 0, 7, 7, 7]);
    }

    #[test]
    fn one_game_is_enough_only_between_top_players_and_never_for_itself() {
        let twice = ["Arvik, T", "Arvik, Tove"].map(|white| game(white, "1990.01.05", 2000, "d4"));
        assert_eq!(known(&set(&twice), "2000.01.01", "d4"), 0);
        let studied = set(&[game("Arvik", "1990.??.??", 2650, "d4")]);
        assert_eq!(["1990.12.31", "?", "1991.01.01"].map(|date| known(&studied, date, "d4")), [0, 0, 7]);
    }

    #[test]
    fn the_shipped_set_has_old_theory_and_few_false_hits() {
        let set = KnownPositions::shipped();
        assert_eq!(["1890.01.01", "2025.01.01"].map(|date| known(set, date, "d4")), [0, 8]);
        let (digests, mut random) =
            (1u64 << (BUCKET_BITS + u16::BITS), rand_chacha::ChaCha8Rng::seed_from_u64(1));
        assert!(100_000 * (set.positions as u64) < digests);
        assert!((0..50_000).filter_map(|_| set.since(random.next_u64() % digests)).count() <= 3);
    }
}
