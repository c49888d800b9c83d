//! Features from the preceding moves: where attention is, and what the player passed over last time.
//!
//! The loss of the player's own earlier moves is left out on purpose. A model that knew it would
//! come to expect strong moves of an assisted player, and explain the evidence away.

use shakmaty::{Move, Position, attacks};

use super::board::{attackers, exchange, nearness};
use super::motion::destination;
use super::sparse::{Feature, Features};
use super::values::{compressed, losses, rough_shares};
use crate::model::Scale;
use crate::turn::{History, Situation};

pub(super) struct Past<'a> {
    situation: &'a Situation,
    history: &'a History,
    /// For the moves of the player's previous turn: losses at the last depth, losses at the first depth, and
    /// rough probabilities.
    earlier: Option<[Vec<f64>; 3]>,
}

impl<'a> Past<'a> {
    pub fn new(situation: &'a Situation) -> Self {
        let history = &situation.history;
        let earlier = history.earlier.as_ref().map(|(_, spread)| {
            let last: Vec<f64> = Scale::log().losses(spread.values()).collect();
            let shares = rough_shares(&Vec::from_iter(last.iter().copied().map(compressed))).0;
            [last, losses(spread, 0), shares]
        });
        Past { situation, history, earlier }
    }

    pub fn describe_position(&self, features: &mut Features) {
        let Some(reply) = self.history.moves.first() else { return };
        features.set(Feature::KnowsHistory, 1);
        features.set(Feature::AfterCapture, reply.is_capture());
        features.set(Feature::AfterPawnMove, reply.is_zeroing() && !reply.is_capture());
        if let Some(((moves, spread), own)) = self.history.earlier.as_ref().zip(self.history.moves.get(1)) {
            // What the opponent's reply gave away.
            let promised = moves.iter().position(|legal| legal == own).map(|index| spread.values()[index]);
            features.set(
                Feature::Windfall,
                promised.map_or(0.0, |value| {
                    compressed(Scale::log().loss(self.situation.spread().best(), value))
                }),
            );
            features.set(Feature::KnowsLastTurn, 1);
        }
    }

    pub fn describe(&self, index: usize, legal: Move, features: &mut Features) {
        let (board, us) = (self.situation.position.board(), self.situation.position.turn());
        let to = destination(legal, us);
        let from = legal.from().unwrap_or(to);
        let Some((reply, before_reply)) = self.history.moves.first().zip(self.history.before_reply.as_ref())
        else {
            return;
        };
        let (landed, old_board) = (destination(*reply, !us), before_reply.board());
        let seen = attacks::attacks(to, legal.role().of(us), board.occupied().without(from));
        features.set(Feature::Recapture, to == landed && reply.is_capture());
        features.set(Feature::TakesLastMoved, to == landed);
        features.set(Feature::AttacksLastMoved, seen.contains(landed));
        features.set(Feature::NearLastMove, nearness(to, landed));
        features.set(Feature::FromNearLastMove, nearness(from, landed));
        features.set(
            Feature::NewlyAttacked,
            (attackers(board, from, !us) & !attackers(old_board, from, !us)).any(),
        );
        features.set(
            Feature::EntersVacated,
            reply.from() == Some(to)
                || (attackers(old_board, to, !us).any() && attackers(board, to, !us).is_empty()),
        );
        features.set(
            Feature::NearEarlierReply,
            self.history.moves.get(2).map_or(0.0, |earlier| nearness(to, earlier.to())),
        );

        if let Some((own, left)) = self.history.moves.get(1).and_then(|own| Some((*own, own.from()?))) {
            let arrived = destination(own, us);
            features.set(Feature::SamePiece, from == arrived);
            features.set(Feature::Undoes, from == arrived && to == left);
            features.set(Feature::NearOwnLast, nearness(to, arrived));
            features.set(Feature::FollowsIntoVacated, to == left && from != arrived);
            features.set(
                Feature::SamePieceEarlier,
                self.history.moves.get(3).is_some_and(|earlier| earlier.to() == from),
            );
            features.set(Feature::SameRole, legal.role() == own.role() && from != arrived);
            features.set(Feature::LineOpened, attacks::between(from, to).contains(left));
            let supported = from != arrived
                && board.attacks_from(arrived).contains(to)
                && old_board.by_color(us).contains(arrived);
            features.set(
                Feature::CarriesOutThreat,
                supported || (from == arrived && legal.is_capture() && exchange(old_board, to, us) > 0),
            );
        }

        if let Some(((moves, _), [last, first, shares])) =
            self.history.earlier.as_ref().zip(self.earlier.as_ref())
        {
            match moves.iter().position(|old| {
                old.from() == legal.from() && old.to() == legal.to() && old.promotion() == legal.promotion()
            }) {
                None => features.set(Feature::NewMove, 1),
                Some(old) => {
                    let spread = self.situation.spread();
                    features.set(Feature::OldLoss, compressed(last[old]) - 0.5);
                    features.set(Feature::OldFirstLoss, compressed(first[old]) - 0.5);
                    features.set(Feature::OldBest, old == 0);
                    features.set(Feature::OldShare, shares[old].sqrt());
                    features.set(
                        Feature::Improved,
                        (compressed(last[old])
                            - compressed(Scale::log().loss(spread.best(), spread.values()[index])))
                        .max(0.0),
                    );
                }
            }
        }
    }
}
