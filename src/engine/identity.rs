//! Telling one engine build from another.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use shakmaty::{Chess, Position};

use super::{Engine, EngineError, leela, query::Query, uci::Uci};
use crate::games::notation::parse_move;

/// The fingerprint searches the position after every sixth ply of this line. Changing the line,
/// the step or the depth would orphan every stored fingerprint.
const PROBE_LINE: &str = "e4 c5 Nf3 d6 d4 cxd4 Nxd4 Nf6 Nc3 a6 Be3 e5 Nb3 Be6 f3 Be7 Qd2 O-O";
const PROBE_STEP: usize = 6;
const PROBE_DEPTH: u8 = 7;

/// An engine build with its settings. Centipawns and depths are not comparable between two of these.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Identity {
    /// What the engine calls itself.
    pub name: String,
    /// The UCI options that were set.
    #[serde(default)]
    pub options: BTreeMap<String, String>,
    /// A digest of the engine's values in a few fixed positions, which for one build is the same on every
    /// machine. `None` if the engine is not deterministic, or prints no usable values.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<String>,
}

impl Engine {
    /// Runs the engine to learn which build it is.
    pub(crate) fn identify(&self) -> Result<Identity, EngineError> {
        Identity::of(&mut Uci::start(self)?)
    }
}

impl Identity {
    pub(crate) fn of(uci: &mut Uci) -> Result<Identity, EngineError> {
        // An engine that is only asked for its move is still usable if its values cannot be read.
        let fingerprint = match (!leela::is_named(&uci.name)).then(|| Identity::probe(uci)) {
            None | Some(Err(EngineError::Answer(_))) => None,
            Some(Err(error)) => return Err(error),
            Some(Ok(first)) => (first == Identity::probe(uci)?).then_some(first),
        };
        Ok(Identity { name: uci.name.clone(), options: uci.options.clone(), fingerprint })
    }

    fn probe(uci: &mut Uci) -> Result<String, EngineError> {
        let mut digest = blake3::Hasher::new();
        let (mut positions, mut moves) = (vec![Chess::default()], Vec::new());
        for san in PROBE_LINE.split(' ') {
            let mut position = positions[moves.len()].clone();
            let played = parse_move(&position, san).expect("the probe line is legal");
            position.play_unchecked(played);
            positions.push(position);
            moves.push(played);
            if moves.len().is_multiple_of(PROBE_STEP) {
                let query = Query::after(&positions, &moves);
                uci.new_game(&query)?;
                for (best, score) in uci.search(&query, 1, PROBE_DEPTH)?.concat() {
                    digest.update(format!("{best} {} ", score.clipped()).as_bytes());
                }
            }
        }
        Ok(digest.finalize().to_hex()[..16].to_owned())
    }

    /// Whether the two engines should give the same values: they have the same name and options, and the same
    /// fingerprint if both have one.
    pub(crate) fn matches(&self, other: &Identity) -> bool {
        let prints = self.fingerprint.as_ref().zip(other.fingerprint.as_ref());
        self.name == other.name && self.options == other.options && prints.is_none_or(|(a, b)| a == b)
    }
}

impl fmt::Display for Identity {
    /// The name; with `{:#}`, the options and fingerprint too.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        let options = self.options.iter().map(|(name, value)| format!("{name}={value}"));
        let details: Vec<String> =
            options.chain(self.fingerprint.iter().map(|print| format!("build {print}"))).collect();
        if f.alternate() && !details.is_empty() {
            write!(f, " ({})", details.join(", "))?;
        }
        Ok(())
    }
}
