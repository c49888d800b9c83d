//! What a player sees at a glance: exchanges, loose pieces, pins and pawn structure.

use shakmaty::{Bitboard, Board, Color, Piece, Role, Square, attacks};

/// A piece's value in pawns. The king's value only keeps it from capturing a defended piece.
pub(super) fn worth(role: Role) -> i32 {
    match role {
        Role::Pawn => 1,
        Role::Knight | Role::Bishop => 3,
        Role::Rook => 5,
        Role::Queen => 9,
        Role::King => 100,
    }
}

pub(super) fn attackers(board: &Board, square: Square, by: Color) -> Bitboard {
    board.attacks_to(square, by, board.occupied())
}

/// Static exchange evaluation: what `by` wins by capturing on `square`, or 0 if it is better not to.
pub(super) fn exchange(board: &Board, square: Square, by: Color) -> i32 {
    fn gain(board: &Board, square: Square, by: Color, occupied: Bitboard, prize: i32) -> i32 {
        let able = board.attacks_to(square, by, occupied) & occupied;
        if able.is_empty() {
            return 0;
        }
        let cheapest =
            Role::ALL.into_iter().find_map(|role| Some((role, (able & board.by_role(role)).first()?)));
        cheapest.map_or(0, |(role, from)| {
            (prize - gain(board, square, !by, occupied.without(from), worth(role))).max(0)
        })
    }
    board.role_at(square).map_or(0, |role| gain(board, square, by, board.occupied(), worth(role)))
}

/// The most that can be won by capturing one of `owner`'s pieces on `squares`.
pub(super) fn loosest(board: &Board, owner: Color, squares: Bitboard) -> i32 {
    let pieces = squares & board.by_color(owner) & !board.kings();
    pieces.into_iter().map(|square| exchange(board, square, !owner)).max().unwrap_or(0)
}

/// How many squares `color`'s knights, bishops, rooks and queens reach, and how many of them are in `zone`.
pub(super) fn reach(board: &Board, color: Color, zone: Bitboard) -> (i32, i32) {
    let pieces = board.by_color(color) & !board.pawns() & !board.kings();
    pieces.into_iter().map(|square| board.attacks_from(square)).fold((0, 0), |(all, inside), seen| {
        (all + (seen & !board.by_color(color)).count() as i32, inside + (seen & zone).count() as i32)
    })
}

/// Whether the piece on `square` looks through an enemy piece at the enemy king or queen.
pub(super) fn pins(board: &Board, square: Square, piece: Piece) -> bool {
    let (direct, enemy) = (board.attacks_from(square), board.by_color(!piece.color));
    let through =
        attacks::attacks(square, piece, board.occupied() & !(direct & enemy & !board.pawns())) & !direct;
    (through & enemy & (board.kings() | board.queens())).any()
}

/// The squares ahead of `square`, for `color`, on its own file and on the files beside it.
pub(super) fn ahead(square: Square, color: Color) -> (Bitboard, Bitboard) {
    let mut own = Bitboard::EMPTY;
    let mut beside = Bitboard::EMPTY;
    let mut here = Some(square);
    while let Some(step) = here {
        beside |= attacks::pawn_attacks(color, step);
        here = step.offset(color.fold_wb(8, -8));
        own |= here.map_or(Bitboard::EMPTY, Bitboard::from_square);
    }
    (own, beside)
}

/// 1 for the same square, fading to 0 at four king's steps.
pub(super) fn nearness(a: Square, b: Square) -> f64 {
    (1.0 - f64::from(a.distance(b)) / 4.0).max(0.0)
}

pub(super) fn role_index(role: Role) -> usize {
    role as usize - 1
}
