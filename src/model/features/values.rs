//! Features from the engine's values: how good a move is, and how good it looks at each depth.

use std::sync::LazyLock;

use super::sparse::{Feature, Features};
use crate::model::Scale;
use crate::stats::softmax;
use crate::turn::{Deeper, Situation, Spread};

const SHALLOW: usize = 6;
const DEPTHS: usize = 10;
/// A loss of this size, on the `log` scale, is about where people start to notice.
const NOTICEABLE: f64 = 0.08;

/// A loss on a logarithmic scale, which tells small losses apart and keeps large ones from dominating.
pub(crate) fn compressed(loss: f64) -> f64 {
    (loss / NOTICEABLE).ln_1p() / 2.0
}

/// A move's rank, from 0, on a logarithmic scale. It is needed five times for every move, and so is tabulated.
pub(super) fn log_rank(rank: usize) -> f64 {
    static TABLE: LazyLock<[f64; 256]> =
        LazyLock::new(|| std::array::from_fn(|rank| (rank as f64).ln_1p() / 2.0 - 0.5));
    TABLE[rank.min(255)]
}

/// A rough probability for each move from its compressed loss alone, and the log of the number of real options.
pub(super) fn rough_shares(losses: &[f64]) -> (Vec<f64>, f64) {
    let mut shares: Vec<f64> = losses.iter().map(|&loss| -5.0 * loss).collect();
    let options = softmax(&mut shares);
    (shares, options)
}

/// Each move's loss at one of ten depths. Indices 0 to 5 are depths 1 to 6, and 6 to 9 are the four depths
/// that end with the deep pass's last.
pub(super) fn losses(spread: &Spread, depth_index: usize) -> Vec<f64> {
    let depth = if depth_index < SHALLOW {
        (depth_index + 1).min(spread.wide_depth())
    } else {
        (spread.deep_depth() + depth_index + 1).saturating_sub(DEPTHS)
    };
    Scale::log().losses(spread.at_depth(depth)).collect()
}

pub(super) struct ValuesByDepth<'a> {
    situation: &'a Situation,
    losses: [Vec<f64>; DEPTHS],
    compressed: [Vec<f64>; DEPTHS],
    options: [f64; DEPTHS],
    /// Each move's rough probability, averaged over depths.
    shares: Vec<f64>,
    pub mean_losses: Vec<f64>,
}

impl<'a> ValuesByDepth<'a> {
    pub fn new(situation: &'a Situation) -> Self {
        let losses = std::array::from_fn(|depth_index| losses(situation.spread(), depth_index));
        let compressed = losses.each_ref().map(|row| Vec::from_iter(row.iter().copied().map(compressed)));
        let moves = situation.moves.len();
        let (mut shares, mut mean_losses, mut options) = (vec![0.0; moves], vec![0.0; moves], [0.0; DEPTHS]);
        for (row, options) in compressed.iter().zip(&mut options) {
            let rough;
            (rough, *options) = rough_shares(row);
            for index in 0..moves {
                shares[index] += rough[index] / DEPTHS as f64;
                mean_losses[index] += row[index] / DEPTHS as f64;
            }
        }
        ValuesByDepth { situation, losses, compressed, options, shares, mean_losses }
    }

    pub fn describe_position(&self, features: &mut Features) {
        let spread = self.situation.spread();
        let worth = |value: i16| Scale::log().loss(value.abs(), 0).copysign(value.into());
        let first_best = spread.at_depth(1).iter().copied().max().unwrap_or(0);
        let gap = |row: &[f64]| {
            let mut sorted = row.to_vec();
            sorted.sort_by(f64::total_cmp);
            compressed(sorted.get(1).copied().unwrap_or(0.0))
        };
        features.set(Feature::Always, 1);
        features.set(Feature::KnowsLongLine, spread.has_long_line());
        features.set(Feature::Advantage, worth(spread.best()));
        features.set(Feature::Imbalance, worth(spread.best()).abs());
        features.set(Feature::HiddenAdvantage, worth(spread.best()) - worth(first_best));
        features.set(Feature::Gap, gap(&self.losses[DEPTHS - 1]));
        features.set(Feature::ShallowGap, gap(&self.losses[0]));
        features.set(Feature::Choice, self.options[DEPTHS - 1] - 1.0);
        features.set(Feature::ShallowChoice, self.options[0] - 1.0);
        features
            .set(Feature::Stability, self.mean_losses.iter().copied().fold(f64::INFINITY, f64::min) * 3.0);
        features.set(Feature::LegalMoves, (self.shares.len() as f64 / 30.0).ln());
    }

    pub fn describe(&self, index: usize, features: &mut Features) {
        let own = self.losses.each_ref().map(|row| row[index]);
        for (depth_index, &loss) in own.iter().enumerate() {
            let (loss_feature, best, member) = if depth_index < SHALLOW {
                (Feature::ShallowLoss, Feature::ShallowBest, depth_index)
            } else {
                (Feature::DeepLoss, Feature::DeepBest, depth_index - SHALLOW)
            };
            features.set_member(loss_feature, member, self.compressed[depth_index][index] - 0.5);
            features.set_member(best, member, loss == 0.0);
        }
        let rank_in = |row: &[f64]| log_rank(row.iter().filter(|&&other| other < row[index]).count());
        let spread = self.situation.spread();
        let Deeper { deep_rank, long_share, long_value, .. } = spread.deeper(index);
        let rank = usize::from(deep_rank);
        if rank < 5 {
            features.set_member(Feature::Rank, rank, 1);
        }
        features.set(Feature::LongMove, long_value.is_some());
        features.set(Feature::LongShare, long_share);
        features.set(Feature::LongCandidate, long_share > 0.0);
        features.set(Feature::LongRefuted, rank == 0 && long_value.is_none() && spread.has_long_line());
        features.set(Feature::Error, own[DEPTHS - 1].min(2.0));
        features.set(Feature::LogRank, log_rank(rank));
        features.set(Feature::Tied, rank > 0 && own[DEPTHS - 1] == 0.0);
        features.set(Feature::FirstError, own[0].min(2.0));
        features.set(Feature::FirstRank, rank_in(&self.losses[0]));
        features.set(Feature::WideRank, rank_in(&self.losses[SHALLOW - 1]));
        features.set(Feature::MeanLoss, self.mean_losses[index] - 0.5);
        let by_depth = self.compressed.iter().map(|row| row[index]);
        features.set(Feature::LeastLoss, by_depth.clone().fold(f64::INFINITY, f64::min) - 0.5);
        features.set(Feature::MostLoss, by_depth.fold(0.0, f64::max) - 0.5);
        features.set(Feature::MeanShare, self.shares[index].ln() / 3.0 + 1.0);
        features.set(Feature::MeanRank, rank_in(&self.mean_losses));
        self.describe_rivals(index, features);
    }

    /// People settle on a piece or a square first, so moves that share one compete.
    fn describe_rivals(&self, index: usize, features: &mut Features) {
        let moves = &self.situation.moves;
        let group = |alike: &dyn Fn(usize) -> bool| {
            let members = (0..moves.len()).filter(|&other| other != index && alike(other));
            members.fold((f64::INFINITY, 0.0), |(least, share), other| {
                (self.mean_losses[other].min(least), share + self.shares[other])
            })
        };
        let own = self.mean_losses[index];
        let (piece_loss, piece_share) = group(&|other| moves[other].from() == moves[index].from());
        let (square_loss, square_share) = group(&|other| moves[other].to() == moves[index].to());
        features.set(Feature::PieceLoss, (own - piece_loss).max(0.0));
        features.set(Feature::BestOfPiece, own <= piece_loss);
        features.set(Feature::PieceShare, piece_share.sqrt());
        features.set(Feature::SquareLoss, (own - square_loss).max(0.0));
        features.set(Feature::SquareShare, square_share.sqrt());
        features.set(
            Feature::BestCapture,
            moves[index].is_capture() && own <= group(&|other| moves[other].is_capture()).0,
        );
    }
}
