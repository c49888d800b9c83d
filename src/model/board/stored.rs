//! A board network as its file holds it. See `docs/formats.md`.

use shakmaty::{CastlingMode, Move};

use super::layers::{self, WEIGHTS, Weights};

const HEADER: &[u8] = b"touchstone-board 1\n";
/// So many weights are stored as one byte each, after the `f32` that they are multiples of.
const BLOCK: usize = 128;
const BLOCK_BYTES: usize = 4 + BLOCK;
/// Two games that share this many first plies count as one, so a copy with another ending is still known.
const TELLING_PLIES: usize = 60;

/// Tells a game from others, and gives away neither its moves nor its players.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct GameDigest([u8; 5]);

impl GameDigest {
    pub fn of(moves: &[Move]) -> GameDigest {
        let words = moves.iter().take(TELLING_PLIES).map(|played| played.to_uci(CastlingMode::Standard));
        let text: String = words.map(|word| format!("{word} ")).collect();
        GameDigest(*blake3::hash(text.as_bytes()).as_bytes().first_chunk().expect("a hash has 32 bytes"))
    }
}

/// The file of a network with these weights, which has learnt from these games.
#[cfg(any(test, feature = "cli"))]
pub(crate) fn to_bytes(weights: &[f32], mut seen: Vec<GameDigest>) -> Vec<u8> {
    let mut bytes = HEADER.to_vec();
    for block in weights.as_chunks::<BLOCK>().0 {
        let most = block.iter().fold(0.0, |most, weight| weight.abs().max(most));
        // A row that training never selected is zero, but for the optimiser's guards against subnormal numbers.
        let unit = if most < 1e-9 { 0.0 } else { most / f32::from(i8::MAX) };
        bytes.extend(unit.to_le_bytes());
        bytes.extend(block.map(|weight| if unit > 0.0 { (weight / unit).round() as i8 as u8 } else { 0 }));
    }
    seen.sort_unstable();
    seen.dedup();
    bytes.extend(seen.iter().flat_map(|digest| digest.0));
    bytes
}

/// A network's weights, and the games that it learnt from. `None` unless the bytes are a whole file of this version.
pub(super) fn from_bytes(bytes: &[u8]) -> Option<(Weights, Vec<GameDigest>)> {
    let (blocks, seen) = bytes.strip_prefix(HEADER)?.split_at_checked(WEIGHTS / BLOCK * BLOCK_BYTES)?;
    let mut weights = layers::zeros();
    for (weights, block) in weights.chunks_mut(BLOCK).zip(blocks.chunks(BLOCK_BYTES)) {
        let (unit, whole) = block.split_first_chunk()?;
        for (weight, &whole) in weights.iter_mut().zip(whole) {
            *weight = f32::from_le_bytes(*unit) * f32::from(whole as i8);
        }
    }
    let (seen, []) = seen.as_chunks() else { return None };
    Some((weights, seen.iter().copied().map(GameDigest).collect()))
}
