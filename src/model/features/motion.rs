//! Features from the board: what a move does, whatever its value.

use shakmaty::{Bitboard, Board, Chess, Color, Move, Position, Role, Square, attacks};

use super::board::{ahead, attackers, exchange, loosest, nearness, pins, reach, role_index, worth};
use super::sparse::{Feature, Features};

/// Material in pawns, compressed by a square root so that a queen does not count nine times a pawn.
fn stake(pawns: i32) -> f64 {
    f64::from(pawns.abs()).sqrt().copysign(pawns.into()) / 2.0
}

/// Where the moving piece lands. shakmaty writes castling as the king taking its rook.
pub(super) fn destination(legal: Move, us: Color) -> Square {
    legal.castling_side().map_or(legal.to(), |side| side.king_to(us))
}

/// Facts about the position before the move, which all candidate moves share.
pub(super) struct BoardView<'a> {
    position: &'a Chess,
    us: Color,
    kings: [Square; 2],
    enemy_zone: Bitboard,
    endangered: i32,
    reach: (i32, i32),
}

/// One move, with the board before and after it.
struct Step<'a> {
    legal: Move,
    from: Square,
    to: Square,
    before: &'a Board,
    after: &'a Board,
}

impl<'a> BoardView<'a> {
    pub fn new(position: &'a Chess) -> Self {
        let (board, us) = (position.board(), position.turn());
        let kings = [us, !us].map(|color| board.king_of(color).expect("a legal position has both kings"));
        let enemy_zone = attacks::king_attacks(kings[1]).with(kings[1]);
        BoardView {
            position,
            us,
            kings,
            enemy_zone,
            endangered: loosest(board, us, Bitboard::FULL),
            reach: reach(board, us, enemy_zone),
        }
    }

    pub fn describe_position(&self, features: &mut Features) {
        let board = self.position.board();
        let material = |squares: Bitboard| {
            (squares & !board.kings()).into_iter().filter_map(|at| board.role_at(at)).map(worth).sum::<i32>()
        };
        let number = self.position.fullmoves().get();
        features.set(Feature::MoveNumber, (f64::from(number.clamp(9, 80)) / 25.0).ln());
        features.set(
            Feature::NearMoveForty,
            if (31..=40).contains(&number) { f64::from(number - 30) / 10.0 } else { 0.0 },
        );
        features.set(Feature::AfterMoveForty, number > 40);
        features.set(Feature::Pieces, f64::from(material(!board.pawns())) / 25.0 - 1.5);
        features.set(Feature::Pawns, board.pawns().count() as f64 / 5.0 - 2.0);
        features.set(Feature::Queens, f64::from(board.queens().any()) - 0.5);
        features.set(Feature::Material, stake(material(self.position.us()) - material(self.position.them())));
        features.set(Feature::InCheck, self.position.is_check());
        features.set(Feature::QuietMoves, f64::from(self.position.halfmoves().min(40)).ln_1p() / 2.0);
        features.set(Feature::Endangered, stake(self.endangered));
        features.set(Feature::Opportunity, stake(loosest(board, !self.us, Bitboard::FULL)));
    }

    pub fn describe(&self, legal: Move, features: &mut Features) {
        let mut next = self.position.clone();
        next.play_unchecked(legal);
        let to = destination(legal, self.us);
        let step = Step {
            legal,
            from: legal.from().unwrap_or(to),
            to,
            before: self.position.board(),
            after: next.board(),
        };
        self.geometry(&step, features);
        features.set(
            Feature::LosesCastling,
            !legal.is_castle()
                && self.position.castles().has_color(self.us)
                && !next.castles().has_color(self.us),
        );
        features.set(Feature::Check, next.is_check());
        features.set(Feature::DiscoveredCheck, next.checkers().without(to).any());
        self.tactics(&step, features);
        self.activity(&step, features);
        if legal.role() == Role::Pawn {
            self.pawn_play(&step, features);
        }
    }

    /// A square's rank from the mover's side, from 0.
    fn rank(&self, square: Square) -> i32 {
        self.us.relative_rank(square.rank()) as i32
    }

    fn geometry(&self, &Step { legal, from, to, .. }: &Step<'_>, features: &mut Features) {
        let edge_distance = |line: i32| line.min(7 - line);
        // Mirrored files share a cell, which halves the number of weights.
        let cell = |square: Square| {
            role_index(legal.role()) * 32
                + (self.rank(square) * 4 + edge_distance(square.file() as i32)) as usize
        };
        let centrality =
            |square: Square| edge_distance(square.file() as i32) + edge_distance(square.rank() as i32);
        let advance = self.rank(to) - self.rank(from);
        features.set_member(Feature::Piece, role_index(legal.role()), 1);
        features.set_member(Feature::To, cell(to), 0.5);
        features.set_member(Feature::From, cell(from), 0.5);
        features.set(Feature::Castles, legal.is_castle());
        features.set(Feature::Promotes, legal.promotion() == Some(Role::Queen));
        features.set(Feature::Underpromotes, legal.promotion().is_some_and(|role| role != Role::Queen));
        features.set(
            Feature::Develops,
            matches!(legal.role(), Role::Knight | Role::Bishop) && self.rank(from) == 0,
        );
        features.set(Feature::Advance, f64::from(advance) / 3.0);
        features.set(Feature::Retreat, advance < 0);
        features.set(Feature::Sideways, advance == 0);
        features.set(Feature::Length, f64::from(from.distance(to).max(1) - 1) / 3.0);
        features.set(Feature::Centralises, f64::from(centrality(to) - centrality(from)) / 3.0);
        features.set(
            Feature::TowardsEnemyKing,
            (f64::from(from.distance(self.kings[1])) - f64::from(to.distance(self.kings[1]))) / 3.0,
        );
        features.set(Feature::NearEnemyKing, nearness(to, self.kings[1]));
        features.set(Feature::NearOwnKing, nearness(to, self.kings[0]));
    }

    fn tactics(&self, &Step { legal, from, to, before, after }: &Step<'_>, features: &mut Features) {
        let (us, them) = (self.us, !self.us);
        let (taken, risked) = (legal.capture().map_or(0, worth), exchange(after, to, them));
        if let Some(victim) = legal.capture() {
            let cheaper = attackers(before, to, us)
                .into_iter()
                .filter_map(|at| before.role_at(at))
                .any(|role| worth(role) < worth(legal.role()));
            features.set_member(Feature::Takes, role_index(victim), 1);
            features.set(Feature::Capture, 1);
            features.set(Feature::Gain, stake((taken - risked).max(0)));
            features.set(Feature::EvenTrade, taken == worth(legal.role()) && risked > 0);
            features.set(Feature::CheapestCapturer, !cheaper);
        }
        let (facing, fleeing) = (attackers(after, to, them), attackers(before, from, them));
        let left_hanging = loosest(after, us, Bitboard::FULL.without(to));
        let equals = facing
            .into_iter()
            .filter_map(|at| after.role_at(at))
            .any(|role| worth(role) == worth(legal.role()));
        features.set(Feature::Sacrifice, stake((risked - taken).max(0)));
        features.set(Feature::Unsafe, risked > taken);
        features.set(Feature::EntersAttack, facing.any());
        features.set(Feature::Defended, attackers(after, to, us).any());
        features.set(Feature::LeavesAttack, fleeing.any());
        features.set(
            Feature::Escapes,
            if legal.role() == Role::King { 0.0 } else { stake(exchange(before, from, them)) },
        );
        features.set(Feature::LeavesPawnAttack, (fleeing & before.pawns()).any());
        features.set(Feature::Rescues, stake((self.endangered - left_hanging).max(0)));
        features.set(Feature::Abandons, stake((left_hanging - self.endangered).max(0)));
        features.set(Feature::LeftHanging, stake(left_hanging));
        features.set(Feature::OffersTrade, equals && risked == 0 && legal.role() != Role::Pawn);
        features.set(Feature::OffersQueens, equals && legal.role() == Role::Queen);

        let (seen, seen_before) = (after.attacks_from(to), before.attacks_from(from));
        let (fresh, enemy) = (seen & !seen_before, after.by_color(them) & !after.kings());
        let wards = fresh & after.by_color(us) & !after.kings();
        let new_threat = enemy
            .into_iter()
            .map(|at| exchange(after, at, us))
            .zip(enemy)
            .filter(|&(gain, at)| gain > 0 && gain > exchange(before, at, us));
        let threat = new_threat.map(|(gain, _)| gain).max().unwrap_or(0);
        features.set(Feature::Protects, wards.into_iter().any(|at| attackers(after, at, them).any()));
        features.set(
            Feature::Blocks,
            self.position.is_check() && legal.role() != Role::King && !legal.is_capture(),
        );
        features.set(Feature::Threat, stake(threat));
        features.set(Feature::MakesThreat, threat > 0 && risked <= taken);
        features.set(Feature::AttacksPieces, (fresh & enemy).count() as f64 / 2.0);
        features.set(Feature::AttacksQueen, (seen & enemy & after.queens()).any());
        features.set(Feature::Pins, after.piece_at(to).is_some_and(|piece| pins(after, to, piece)));
    }

    fn activity(&self, &Step { legal, from, to, before, after }: &Step<'_>, features: &mut Features) {
        let (ours, theirs) = (after.by_color(self.us), after.by_color(!self.us));
        let (squares, pressure) = reach(after, self.us, self.enemy_zone);
        let range = |board: &Board, at| (board.attacks_from(at) & !board.by_color(self.us)).count() as f64;
        features.set(Feature::KingPressure, f64::from(pressure - self.reach.1) / 2.0);
        features.set(Feature::TeamMobility, f64::from(squares - self.reach.0) / 6.0);
        if legal.role() == Role::Pawn {
            return;
        }
        let file_pawns = after.pawns() & Bitboard::from_file(to.file());
        let heavy = matches!(legal.role(), Role::Rook | Role::Queen);
        let takes_file = heavy && from.file() != to.file();
        let guarded = (attackers(after, to, self.us) & after.pawns()).any();
        let in_front = to.offset(self.us.fold_wb(8, -8));
        features.set(Feature::Mobility, (range(after, to) - range(before, from)) / 5.0);
        features.set(Feature::OpenFile, takes_file && file_pawns.is_empty());
        features.set(Feature::HalfOpenFile, takes_file && (file_pawns & ours).is_empty());
        features.set(
            Feature::Battery,
            heavy
                && (after.attacks_from(to)
                    & Bitboard::from_file(to.file())
                    & ours
                    & after.rooks_and_queens())
                .any(),
        );
        features.set(
            Feature::Outpost,
            guarded && self.rank(to) >= 3 && (ahead(to, self.us).1 & after.pawns() & theirs).is_empty(),
        );
        features.set(
            Feature::Blockades,
            in_front.is_some_and(|square| (after.pawns() & theirs).contains(square)),
        );
    }

    fn pawn_play(&self, &Step { from, to, before, after, .. }: &Step<'_>, features: &mut Features) {
        let (ours, theirs) =
            (after.pawns() & after.by_color(self.us), after.pawns() & after.by_color(!self.us));
        let (file, beside) = ahead(to, self.us);
        let doubled = (ours & Bitboard::from_file(to.file())).more_than_one();
        features.set(Feature::DoubleStep, from.distance(to) == 2);
        features.set(Feature::PawnBreak, (attacks::pawn_attacks(self.us, to) & theirs).any());
        features.set(
            Feature::PawnTension,
            (attacks::pawn_attacks(self.us, from) & before.pawns() & before.by_color(!self.us)).any(),
        );
        features.set(Feature::PassedPawn, ((file | beside) & theirs).is_empty());
        features.set(Feature::PawnRank, f64::from(self.rank(to) - 2) / 3.0);
        features.set(Feature::ShelterPawn, from.distance(self.kings[0]) <= 1 && before.queens().any());
        features.set(Feature::DoublesPawn, doubled && from.file() != to.file());
        features.set(Feature::Supported, (attacks::pawn_attacks(!self.us, to) & ours).any());
    }
}
