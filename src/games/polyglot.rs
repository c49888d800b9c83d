//! Opening books in Polyglot's format.

use std::io::{self, Read};
use std::path::Path;

use shakmaty::{Chess, EnPassantMode, Position, zobrist::Zobrist64};

const ENTRY_BYTES: usize = 16;
const MOST_BYTES: u64 = 1 << 30;

/// One move in one position.
pub(crate) struct Entry {
    pub key: u64,
    pub code: u16,
    pub weight: u16,
}

/// Polyglot's own key, which notes an en passant square even if the capture would be illegal.
pub(crate) fn key(position: &Chess) -> u64 {
    position.zobrist_hash::<Zobrist64>(EnPassantMode::PseudoLegal).0
}

/// The format has no header, so only a file's name tells.
pub(crate) fn is_named(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("bin"))
}

/// A book's entries, in the order of their keys.
pub(crate) fn read(file: impl Read) -> io::Result<Vec<Entry>> {
    let mut bytes = Vec::new();
    if file.take(MOST_BYTES + 1).read_to_end(&mut bytes)? as u64 > MOST_BYTES {
        return Err(io::Error::other("it is larger than the limit of 1 GiB"));
    }
    let (entries, rest) = bytes.as_chunks::<ENTRY_BYTES>();
    if entries.is_empty() || !rest.is_empty() || !entries.is_sorted_by_key(|entry| entry.first_chunk::<8>()) {
        return Err(io::Error::other(
            "it is not a whole Polyglot book, which has entries of 16 bytes in the order of their keys",
        ));
    }
    let entry = |bits: u128| Entry {
        key: (bits >> 64) as u64,
        code: (bits >> 48) as u16,
        weight: (bits >> 32) as u16,
    };
    Ok(entries.iter().map(|&bytes| entry(u128::from_be_bytes(bytes))).collect())
}
