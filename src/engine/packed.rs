//! A pass as bytes. The engine's values are most of a large event's memory, and take a quarter of it this way.
//!
//! Each line is its move in two bytes, the number of its values, and those values. A value near the one before it is
//! their difference in one byte, and any other starts with a marker.

use serde::{Deserialize, Serialize};
use shakmaty::{Role, Square, uci::UciMove};
use smallvec::SmallVec;

use super::score::Score;

const UNLISTED: i8 = i8::MIN;
const CENTIPAWNS: i8 = i8::MIN + 1;
const MATE: i8 = i8::MIN + 2;

/// One move with its value at each depth of a pass; `None` at a depth where the engine did not list it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct MoveValues(pub UciMove, pub SmallVec<[Option<Score>; 6]>);

impl MoveValues {
    /// The value at the pass's last depth.
    pub fn last(&self) -> Option<Score> {
        *self.1.last()?
    }
}

/// Only a damaged file has a move that goes from no square, or over 255 values. They become what is refused too.
pub(super) fn pack(lines: &[MoveValues]) -> Box<[u8]> {
    let (mut bytes, mut last) = (Vec::with_capacity(24 * lines.len()), 0_i16);
    for MoveValues(uci, values) in lines {
        let code = match *uci {
            UciMove::Normal { from, to, promotion } => {
                from as u16 | (to as u16) << 6 | promotion.map_or(0, |role| role as u16) << 12
            }
            _ => 0,
        };
        let count = u8::try_from(values.len()).unwrap_or(0);
        bytes.extend(code.to_le_bytes().into_iter().chain([count]));
        for value in &values[..count.into()] {
            let (first, whole) = match *value {
                None => (UNLISTED, None),
                Some(Score::Mate(moves)) => (MATE, Some(moves)),
                Some(Score::Centipawns(value)) => {
                    let step = i8::try_from(value.wrapping_sub(std::mem::replace(&mut last, value)));
                    step.ok()
                        .filter(|&step| step > MATE)
                        .map_or((CENTIPAWNS, Some(value)), |step| (step, None))
                }
            };
            bytes.push(first.cast_unsigned());
            bytes.extend(whole.into_iter().flat_map(i16::to_le_bytes));
        }
    }
    bytes[..].into()
}

pub(super) fn unpack(bytes: &[u8]) -> impl Iterator<Item = MoveValues> {
    let (mut bytes, mut last) = (bytes.iter().copied(), 0_i16);
    std::iter::from_fn(move || {
        let code = u16::from_le_bytes([bytes.next()?, bytes.next()?]);
        let [from, to] = [code, code >> 6].map(|square| Square::new(u32::from(square & 63)));
        let mut line = MoveValues(
            UciMove::Normal { from, to, promotion: Role::try_from(code >> 12).ok() },
            Default::default(),
        );
        for _ in 0..bytes.next()? {
            let first = bytes.next()?.cast_signed();
            let mut whole = || Some(i16::from_le_bytes([bytes.next()?, bytes.next()?]));
            line.1.push(match first {
                UNLISTED => None,
                MATE => Some(Score::Mate(whole()?)),
                step => {
                    last = if step == CENTIPAWNS { whole()? } else { last.wrapping_add(step.into()) };
                    Some(Score::Centipawns(last))
                }
            });
        }
        Some(line)
    })
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng, seq::IndexedRandom};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    #[test]
    fn any_lines_come_back_as_they_were() {
        let random = &mut ChaCha8Rng::seed_from_u64(0);
        let value = |random: &mut ChaCha8Rng| match random.random_range(0..9) {
            0 => None,
            1 => Some(Score::Mate(random.random())),
            2 => Some(Score::Centipawns(random.random())),
            _ => Some(Score::Centipawns(random.random_range(-140..140))),
        };
        let line = |_| {
            let [from, to] = [(); 2].map(|()| Square::new(random.random_range(0..64)));
            let promotion = *[None, Some(Role::Knight), Some(Role::Queen)].choose(random).unwrap();
            MoveValues(
                UciMove::Normal { from, to, promotion },
                (0..random.random_range(0..9)).map(|_| value(random)).collect(),
            )
        };
        let lines = Vec::from_iter((0..5000).map(line));
        assert_eq!(Vec::from_iter(unpack(&pack(&lines))), lines);
    }
}
