//! The settings with which the trait model's networks are trained.

use serde::{Deserialize, Serialize};

use crate::model::ModelError;
use crate::model::board::shipped::BoardName;
use crate::model::features::Sources;

/// The trait model, before it is fitted: how its networks are trained.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct NetworkSettings {
    /// How many pairs of networks are averaged. Each network of a pair is trained on half the players.
    pub(crate) pairs: usize,
    pub(crate) epochs: usize,
    pub(crate) learning_rate: f32,
    pub(crate) weight_decay: f32,
    /// The board network whose probabilities are further inputs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) board: Option<BoardName>,
    /// Whether the speed and the clocks are inputs.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) timing: bool,
}

impl NetworkSettings {
    pub(crate) fn sources(&self) -> Sources {
        Sources { board: self.board.map(BoardName::network), timing: self.timing }
    }

    /// Whether it has all that `other` has, so that it can go on from that model's weights.
    pub(crate) fn extends(&self, other: &NetworkSettings) -> bool {
        other.board.is_none_or(|board| self.board == Some(board)) && self.timing >= other.timing
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Unchecked {
    pairs: usize,
    epochs: usize,
    learning_rate: f32,
    weight_decay: f32,
    board: Option<BoardName>,
    #[serde(default)]
    timing: bool,
}

impl TryFrom<Unchecked> for NetworkSettings {
    type Error = ModelError;

    fn try_from(
        Unchecked { pairs, epochs, learning_rate, weight_decay, board, timing }: Unchecked,
    ) -> Result<NetworkSettings, ModelError> {
        if let (1..=16, 1..=1000, 1e-6..=0.1, 0.0..=1000.0) = (pairs, epochs, learning_rate, weight_decay) {
            return Ok(NetworkSettings { pairs, epochs, learning_rate, weight_decay, board, timing });
        }
        let limits = "pairs must be 1 to 16, epochs 1 to 1000, learning_rate 0.000001 to 0.1 and weight_decay 0 to 1000";
        Err(ModelError(limits.to_owned()))
    }
}
