//! Which of the trait model's networks learn from which players.
//!
//! The networks come in pairs, and each pair splits the players into two random halves. So every
//! player is unknown to half the networks. Those networks' out-of-fold predictions show what the
//! model does on new players, which the correction and the error bars need, at no further cost.

use std::collections::{BTreeSet, HashMap};

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use crate::model::{NetworkSettings, network::Ensemble};

/// With fewer players, halves that go by each player's key alone could be far from even.
const LEAST_FOR_KEYS: usize = 20;

/// For each pair of networks, which of the two learns from each player.
pub(super) enum CrossFitting {
    /// Even halves of one calibration's players.
    Dealt(Vec<HashMap<String, usize>>),
    /// Halves by a hash of each player's key. A player stays in the same half when a later calibration
    /// continues from these networks.
    ByKey,
}

impl CrossFitting {
    /// The halves for networks that start afresh.
    pub fn new(settings: &NetworkSettings, players: &BTreeSet<String>) -> CrossFitting {
        if players.len() >= LEAST_FOR_KEYS {
            return CrossFitting::ByKey;
        }
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let split = |_| {
            let mut players: Vec<String> = players.iter().cloned().collect();
            players.shuffle(&mut random);
            players.into_iter().zip([0, 1].into_iter().cycle()).collect()
        };
        CrossFitting::Dealt((0..settings.pairs).map(split).collect())
    }

    /// Whether the network with this index learns from this player.
    pub fn teaches(&self, player: &str, network: usize) -> bool {
        let half = match self {
            CrossFitting::Dealt(pairs) => pairs[network / 2].get(player).copied(),
            CrossFitting::ByKey => {
                Some(usize::from(blake3::hash(player.as_bytes()).as_bytes()[network / 2] % 2))
            }
        };
        half == Some(network % 2)
    }

    /// The networks that have not learnt from this player.
    pub fn blind_to(&self, player: &str, all: &Ensemble) -> Ensemble {
        let blind = all.0.iter().enumerate().filter(|(index, _)| !self.teaches(player, *index));
        Ensemble(blind.map(|(_, network)| network.clone()).collect())
    }
}
