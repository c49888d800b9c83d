//! Makes a set of known positions from games.

use std::hash::BuildHasher;
use std::io::{self, Write};

use foldhash::fast::FixedState;
use serde::Serialize;
use shakmaty::{Chess, Position};

use super::{BUCKETS, HEADER, SHARED, digest, month};
use crate::engine::Plan;
use crate::games::{Color, Game, RatingPool, Speed, name};

const LAST_MOVE: u32 = 30;
/// People study the classical games between two players of this rating.
const STUDIED_RATING: u16 = 2600;
/// So many take under 3 MB, and give one false hit in 160,000.
const MOST_POSITIONS: usize = 840_000;

/// One game's having had a position.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Sighting {
    digest: u64,
    month: u16,
    /// A hash of the two surnames. Games that share it count as one, which a game that is listed twice then does.
    pairing: u32,
    number: u8,
    is_studied: bool,
}

struct Known {
    digest: u64,
    /// The month, with the bit for a shared position.
    since: u16,
    /// The move at which it arose, if only one game had it.
    alone_at: Option<u8>,
}

/// The positions for a file.
#[derive(Serialize)]
pub(crate) struct Gathered {
    /// How many were had by two games.
    pub shared: usize,
    /// How many were had by one game that people study.
    pub studied: usize,
    /// The last move of such a game for which there is room.
    pub last_studied_move: u8,
    #[serde(skip)]
    positions: Vec<Known>,
}

fn is_of_top_players(game: &Game) -> bool {
    (game.occasion.speed, game.occasion.pool) == (Speed::Classical, RatingPool::Fide)
        && Color::BOTH.into_iter().all(|color| game.rating(color) >= Some(STUDIED_RATING))
}

/// The positions in which a move was made. A game without a date has none, since it cannot be shown to be earlier.
fn sightings((game, is_studied): (&Game, bool)) -> Vec<Sighting> {
    let Some(date) = game.era().filter(|_| game.copy.is_none() && game.start == Chess::default()) else {
        return Vec::new();
    };
    let mut surnames = Color::BOTH.map(|color| name::surname(game.name(color)));
    surnames.sort();
    let (month, pairing) = (month(date.last_day()), FixedState::default().hash_one(surnames) as u32);
    let is_studied = is_studied || is_of_top_players(game);
    let (mut position, mut found) = (game.start.clone(), Vec::new());
    for &played in game.moves.iter().take(2 * LAST_MOVE as usize) {
        let number = position.fullmoves().get();
        if number >= Plan::FIRST_MOVE {
            found.push(Sighting {
                digest: digest(&position),
                month,
                pairing,
                number: number as u8,
                is_studied,
            });
        }
        position.play_unchecked(played);
    }
    found
}

/// From all the sightings of one position, the earliest first.
fn known(all: &[Sighting]) -> Option<Known> {
    let second = all.iter().find(|other| other.pairing != all[0].pairing);
    let studied = all.iter().find(|one| one.is_studied);
    let first = second.into_iter().chain(studied).min()?;
    Some(Known {
        digest: first.digest,
        since: first.month | second.map_or(0, |_| SHARED),
        alone_at: second.is_none().then_some(first.number),
    })
}

impl Gathered {
    /// Each game comes with whether people study it, whoever played it.
    pub fn of<'a>(games: impl Iterator<Item = (&'a Game, bool)>) -> Gathered {
        let mut all = Vec::from_iter(games.flat_map(sightings));
        all.sort_unstable();
        let mut positions = Vec::from_iter(all.chunk_by(|a, b| a.digest == b.digest).filter_map(known));
        let mut last_studied_move = LAST_MOVE as u8;
        while positions.len() > MOST_POSITIONS && last_studied_move > 0 {
            last_studied_move -= 1;
            positions.retain(|known| known.alone_at <= Some(last_studied_move));
        }
        let studied = positions.iter().filter(|known| known.alone_at.is_some()).count();
        Gathered { shared: positions.len() - studied, studied, last_studied_move, positions }
    }

    pub fn file(&self) -> io::Result<Vec<u8>> {
        if self.positions.len() > MOST_POSITIONS {
            return Err(io::Error::other(format!(
                "over {MOST_POSITIONS} positions are shared; give fewer games"
            )));
        }
        let (mut sizes, mut columns) = (vec![0u8; BUCKETS], <[Vec<u8>; 4]>::default());
        for Known { digest, since, .. } in &self.positions {
            sizes[(digest >> u16::BITS) as usize] += 1;
            let row = [(*digest as u16).to_be_bytes(), since.to_be_bytes()];
            columns.iter_mut().zip(row.as_flattened()).for_each(|(column, &byte)| column.push(byte));
        }
        let mut file = zstd::Encoder::new(HEADER.to_vec(), 19)?;
        [sizes].iter().chain(&columns).try_for_each(|bytes| file.write_all(bytes))?;
        file.finish()
    }
}
