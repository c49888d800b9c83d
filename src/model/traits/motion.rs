//! Traits from the board: what a move does, whatever its value.

use shakmaty::{Bitboard, Board, Chess, Color, Move, Position, Role, Square, attacks};

use super::board::{ahead, attackers, exchange, loosest, pins, reach, worth};
use super::{Facts, Trait, nearness, role_index};

/// Material in pawns, drawn in so that a queen does not count nine times a pawn.
fn stake(pawns: i32) -> f64 {
    f64::from(pawns.abs()).sqrt().copysign(pawns.into()) / 2.0
}

/// Where the moving piece lands. shakmaty writes castling as the king taking its rook.
pub(super) fn destination(legal: Move, us: Color) -> Square {
    legal.castling_side().map_or(legal.to(), |side| side.king_to(us))
}

/// The position before any move.
pub(super) struct Survey<'a> {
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

impl<'a> Survey<'a> {
    pub fn new(position: &'a Chess) -> Self {
        let (board, us) = (position.board(), position.turn());
        let kings = [us, !us].map(|color| board.king_of(color).expect("a legal position has both kings"));
        let enemy_zone = attacks::king_attacks(kings[1]).with(kings[1]);
        Survey {
            position,
            us,
            kings,
            enemy_zone,
            endangered: loosest(board, us, Bitboard::FULL),
            reach: reach(board, us, enemy_zone),
        }
    }

    pub fn describe_position(&self, facts: &mut Facts) {
        let board = self.position.board();
        let material = |squares: Bitboard| {
            (squares & !board.kings()).into_iter().filter_map(|at| board.role_at(at)).map(worth).sum::<i32>()
        };
        let number = self.position.fullmoves().get();
        facts.set(Trait::MoveNumber, (f64::from(number.clamp(9, 80)) / 25.0).ln());
        facts.set(
            Trait::NearMoveForty,
            if (31..=40).contains(&number) { f64::from(number - 30) / 10.0 } else { 0.0 },
        );
        facts.set(Trait::AfterMoveForty, number > 40);
        facts.set(Trait::Pieces, f64::from(material(!board.pawns())) / 25.0 - 1.5);
        facts.set(Trait::Pawns, board.pawns().count() as f64 / 5.0 - 2.0);
        facts.set(Trait::Queens, f64::from(board.queens().any()) - 0.5);
        facts.set(Trait::Material, stake(material(self.position.us()) - material(self.position.them())));
        facts.set(Trait::InCheck, self.position.is_check());
        facts.set(Trait::QuietMoves, f64::from(self.position.halfmoves().min(40)).ln_1p() / 2.0);
        facts.set(Trait::Endangered, stake(self.endangered));
        facts.set(Trait::Opportunity, stake(loosest(board, !self.us, Bitboard::FULL)));
    }

    pub fn describe(&self, legal: Move, facts: &mut Facts) {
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
        self.geometry(&step, facts);
        facts.set(
            Trait::LosesCastling,
            !legal.is_castle()
                && self.position.castles().has_color(self.us)
                && !next.castles().has_color(self.us),
        );
        facts.set(Trait::Check, next.is_check());
        facts.set(Trait::DiscoveredCheck, next.checkers().without(to).any());
        self.tactics(&step, facts);
        self.activity(&step, facts);
        if legal.role() == Role::Pawn {
            self.pawn_play(&step, facts);
        }
    }

    /// A square's rank from the mover's side, from 0.
    fn rank(&self, square: Square) -> i32 {
        self.us.relative_rank(square.rank()) as i32
    }

    fn geometry(&self, &Step { legal, from, to, .. }: &Step<'_>, facts: &mut Facts) {
        let edge_distance = |line: i32| line.min(7 - line);
        // The board is folded down its middle, which halves the number of weights.
        let cell = |square: Square| {
            role_index(legal.role()) * 32
                + (self.rank(square) * 4 + edge_distance(square.file() as i32)) as usize
        };
        let centrality =
            |square: Square| edge_distance(square.file() as i32) + edge_distance(square.rank() as i32);
        let advance = self.rank(to) - self.rank(from);
        facts.set_member(Trait::Piece, role_index(legal.role()), 1);
        facts.set_member(Trait::To, cell(to), 0.5);
        facts.set_member(Trait::From, cell(from), 0.5);
        facts.set(Trait::Castles, legal.is_castle());
        facts.set(Trait::Promotes, legal.promotion() == Some(Role::Queen));
        facts.set(Trait::Underpromotes, legal.promotion().is_some_and(|role| role != Role::Queen));
        facts.set(
            Trait::Develops,
            matches!(legal.role(), Role::Knight | Role::Bishop) && self.rank(from) == 0,
        );
        facts.set(Trait::Advance, f64::from(advance) / 3.0);
        facts.set(Trait::Retreat, advance < 0);
        facts.set(Trait::Sideways, advance == 0);
        facts.set(Trait::Length, f64::from(from.distance(to).max(1) - 1) / 3.0);
        facts.set(Trait::Centralises, f64::from(centrality(to) - centrality(from)) / 3.0);
        facts.set(
            Trait::TowardsEnemyKing,
            (f64::from(from.distance(self.kings[1])) - f64::from(to.distance(self.kings[1]))) / 3.0,
        );
        facts.set(Trait::NearEnemyKing, nearness(to, self.kings[1]));
        facts.set(Trait::NearOwnKing, nearness(to, self.kings[0]));
    }

    fn tactics(&self, &Step { legal, from, to, before, after }: &Step<'_>, facts: &mut Facts) {
        let (us, them) = (self.us, !self.us);
        let (taken, risked) = (legal.capture().map_or(0, worth), exchange(after, to, them));
        if let Some(victim) = legal.capture() {
            let cheaper = attackers(before, to, us)
                .into_iter()
                .filter_map(|at| before.role_at(at))
                .any(|role| worth(role) < worth(legal.role()));
            facts.set_member(Trait::Takes, role_index(victim), 1);
            facts.set(Trait::Capture, 1);
            facts.set(Trait::Gain, stake((taken - risked).max(0)));
            facts.set(Trait::EvenTrade, taken == worth(legal.role()) && risked > 0);
            facts.set(Trait::CheapestCapturer, !cheaper);
        }
        let (facing, fleeing) = (attackers(after, to, them), attackers(before, from, them));
        let left_hanging = loosest(after, us, Bitboard::FULL.without(to));
        let equals = facing
            .into_iter()
            .filter_map(|at| after.role_at(at))
            .any(|role| worth(role) == worth(legal.role()));
        facts.set(Trait::Sacrifice, stake((risked - taken).max(0)));
        facts.set(Trait::Unsafe, risked > taken);
        facts.set(Trait::EntersAttack, facing.any());
        facts.set(Trait::Defended, attackers(after, to, us).any());
        facts.set(Trait::LeavesAttack, fleeing.any());
        facts.set(
            Trait::Escapes,
            if legal.role() == Role::King { 0.0 } else { stake(exchange(before, from, them)) },
        );
        facts.set(Trait::LeavesPawnAttack, (fleeing & before.pawns()).any());
        facts.set(Trait::Rescues, stake((self.endangered - left_hanging).max(0)));
        facts.set(Trait::Abandons, stake((left_hanging - self.endangered).max(0)));
        facts.set(Trait::LeftHanging, stake(left_hanging));
        facts.set(Trait::OffersTrade, equals && risked == 0 && legal.role() != Role::Pawn);
        facts.set(Trait::OffersQueens, equals && legal.role() == Role::Queen);

        let (seen, seen_before) = (after.attacks_from(to), before.attacks_from(from));
        let (fresh, enemy) = (seen & !seen_before, after.by_color(them) & !after.kings());
        let wards = fresh & after.by_color(us) & !after.kings();
        let new_threat = enemy
            .into_iter()
            .map(|at| exchange(after, at, us))
            .zip(enemy)
            .filter(|&(gain, at)| gain > 0 && gain > exchange(before, at, us));
        let threat = new_threat.map(|(gain, _)| gain).max().unwrap_or(0);
        facts.set(Trait::Protects, wards.into_iter().any(|at| attackers(after, at, them).any()));
        facts.set(
            Trait::Blocks,
            self.position.is_check() && legal.role() != Role::King && !legal.is_capture(),
        );
        facts.set(Trait::Threat, stake(threat));
        facts.set(Trait::MakesThreat, threat > 0 && risked <= taken);
        facts.set(Trait::AttacksPieces, (fresh & enemy).count() as f64 / 2.0);
        facts.set(Trait::AttacksQueen, (seen & enemy & after.queens()).any());
        facts.set(Trait::Pins, after.piece_at(to).is_some_and(|piece| pins(after, to, piece)));
    }

    fn activity(&self, &Step { legal, from, to, before, after }: &Step<'_>, facts: &mut Facts) {
        let (ours, theirs) = (after.by_color(self.us), after.by_color(!self.us));
        let (squares, pressure) = reach(after, self.us, self.enemy_zone);
        let range = |board: &Board, at| (board.attacks_from(at) & !board.by_color(self.us)).count() as f64;
        facts.set(Trait::KingPressure, f64::from(pressure - self.reach.1) / 2.0);
        facts.set(Trait::TeamMobility, f64::from(squares - self.reach.0) / 6.0);
        if legal.role() == Role::Pawn {
            return;
        }
        let file_pawns = after.pawns() & Bitboard::from_file(to.file());
        let heavy = matches!(legal.role(), Role::Rook | Role::Queen);
        let takes_file = heavy && from.file() != to.file();
        let guarded = (attackers(after, to, self.us) & after.pawns()).any();
        let in_front = to.offset(self.us.fold_wb(8, -8));
        facts.set(Trait::Mobility, (range(after, to) - range(before, from)) / 5.0);
        facts.set(Trait::OpenFile, takes_file && file_pawns.is_empty());
        facts.set(Trait::HalfOpenFile, takes_file && (file_pawns & ours).is_empty());
        facts.set(
            Trait::Battery,
            heavy
                && (after.attacks_from(to)
                    & Bitboard::from_file(to.file())
                    & ours
                    & after.rooks_and_queens())
                .any(),
        );
        facts.set(
            Trait::Outpost,
            guarded && self.rank(to) >= 3 && (ahead(to, self.us).1 & after.pawns() & theirs).is_empty(),
        );
        facts.set(Trait::Blockades, in_front.is_some_and(|square| (after.pawns() & theirs).contains(square)));
    }

    fn pawn_play(&self, &Step { from, to, before, after, .. }: &Step<'_>, facts: &mut Facts) {
        let (ours, theirs) =
            (after.pawns() & after.by_color(self.us), after.pawns() & after.by_color(!self.us));
        let (file, beside) = ahead(to, self.us);
        let doubled = (ours & Bitboard::from_file(to.file())).more_than_one();
        facts.set(Trait::DoubleStep, from.distance(to) == 2);
        facts.set(Trait::PawnBreak, (attacks::pawn_attacks(self.us, to) & theirs).any());
        facts.set(
            Trait::PawnTension,
            (attacks::pawn_attacks(self.us, from) & before.pawns() & before.by_color(!self.us)).any(),
        );
        facts.set(Trait::PassedPawn, ((file | beside) & theirs).is_empty());
        facts.set(Trait::PawnRank, f64::from(self.rank(to) - 2) / 3.0);
        facts.set(Trait::ShelterPawn, from.distance(self.kings[0]) <= 1 && before.queens().any());
        facts.set(Trait::DoublesPawn, doubled && from.file() != to.file());
        facts.set(Trait::Supported, (attacks::pawn_attacks(!self.us, to) & ours).any());
    }
}
