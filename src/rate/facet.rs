//! The ways in which play can be divided. See `docs/ratings.md`.

use std::fmt;

use serde::{Deserialize, Serialize};
use shakmaty::{Bitboard, Chess, Color, Position, attacks};

use crate::analysis::{Side, Turn};
use crate::games::notation;

const LAST_OPENING_MOVE: u32 = 15;
/// Speelman's endgame: neither side has more than this in pieces, with a knight as 3 and a queen as 9.
const ENDGAME_MATERIAL: usize = 13;
/// A side counts as ahead with an advantage of at least this many centipawns.
const LEAD: i16 = 100;
/// An attack needs at least this many pieces bearing on the squares around the king.
const LEAST_ATTACKERS: usize = 2;

/// The seconds at which the values of [`Facet::TimeLeft`] part.
const CLOCK_EDGES: [f32; 3] = [1200.0, 300.0, 60.0];
pub(crate) const NO_CLOCK: &str = "no clock";

/// A property by which games or turns are grouped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Facet {
    /// Who made the move.
    Player,
    /// The event.
    Event,
    /// The year of the game.
    Year,
    /// Its decade.
    Decade,
    /// White or black.
    Color,
    /// Opening, middlegame or endgame.
    Phase,
    /// Ahead, even or behind.
    Standing,
    /// Attack, defence or neither.
    Attack,
    /// Classical, rapid, blitz, bullet or unclear.
    TimeControl,
    /// The game.
    Game,
    /// The first move of each side, and the player's colour.
    Opening,
    /// The time on the player's clock.
    TimeLeft,
}

impl fmt::Display for Facet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Facet::Player => "player",
            Facet::Event => "event",
            Facet::Year => "year",
            Facet::Decade => "decade",
            Facet::Color => "color",
            Facet::Phase => "phase",
            Facet::Standing => "standing",
            Facet::Attack => "attack",
            Facet::TimeControl => "time-control",
            Facet::Game => "game",
            Facet::Opening => "opening",
            Facet::TimeLeft => "time-left",
        })
    }
}

impl Facet {
    /// Checks a value that the user wrote, and converts it to the form used in group labels.
    pub(crate) fn checked(self, value: &str) -> Result<String, String> {
        match (self.values(), value.trim()) {
            ([], value) if self == Facet::Decade => Ok(format!("{}s", value.trim_end_matches('s'))),
            (values, value) if values.is_empty() || values.contains(&value.to_lowercase().as_str()) => {
                Ok(value.to_owned())
            }
            (values, _) => Err(format!("the values of {self} are {}", values.join(", "))),
        }
    }

    /// The facet's values in their natural order. Empty if they come from the games.
    pub(crate) fn values(self) -> &'static [&'static str] {
        match self {
            Facet::Player | Facet::Event | Facet::Year | Facet::Decade | Facet::Game | Facet::Opening => &[],
            Facet::Color => &["white", "black"],
            Facet::Phase => &["opening", "middlegame", "endgame"],
            Facet::Standing => &["ahead", "even", "behind"],
            Facet::Attack => &["attack", "neither", "defence"],
            Facet::TimeControl => &["classical", "rapid", "blitz", "bullet", "unclear"],
            Facet::TimeLeft => {
                &["over 20 minutes", "5 to 20 minutes", "1 to 5 minutes", "under 1 minute", NO_CLOCK]
            }
        }
    }

    /// Whether its value changes from turn to turn.
    pub(crate) fn is_of_turns(self) -> bool {
        matches!(self, Facet::Phase | Facet::Standing | Facet::Attack | Facet::TimeLeft)
    }

    pub(crate) fn is_time(self) -> bool {
        matches!(self, Facet::Year | Facet::Decade)
    }

    /// Its value for a whole side; `None` if that changes from turn to turn.
    pub(crate) fn of_side(self, side: &Side) -> Option<String> {
        let year = side.game.era().map(|date| date.year());
        let or_undated = |label: Option<String>| label.unwrap_or_else(|| "undated".to_owned());
        Some(match self {
            Facet::Player => side.label(),
            // Old collections give many events one name, such as that of a town.
            Facet::Event => match side.game.event_year().map(|year| year.to_string()) {
                Some(year) if !side.game.event().contains(&year) => format!("{} {year}", side.game.event()),
                _ => side.game.event().to_owned(),
            },
            Facet::Year => or_undated(year.map(|year| year.to_string())),
            Facet::Decade => or_undated(year.map(|year| format!("{}s", year / 10 * 10))),
            Facet::Color => side.color.pick("white", "black").to_owned(),
            Facet::TimeControl => side.speed().to_string(),
            // The number tells apart two games of the same players, event and round.
            Facet::Game => format!("{}: {}", side.game_index + 1, side.game.title()),
            Facet::Opening if side.game.start != Chess::default() => "from another position".to_owned(),
            Facet::Opening => {
                let moves = notation::line(&side.game.moves[..side.game.plies().min(2)]);
                format!("{moves} as {}", side.color.pick("White", "Black"))
            }
            Facet::Phase | Facet::Standing | Facet::Attack | Facet::TimeLeft => return None,
        })
    }

    /// The value of [`Facet::Phase`] in a position.
    pub(crate) fn phase(position: &Chess) -> &'static str {
        let is_endgame = Color::ALL.iter().all(|&color| material(position, color) <= ENDGAME_MATERIAL);
        Facet::Phase.values()
            [if is_endgame { 2 } else { usize::from(position.fullmoves().get() > LAST_OPENING_MOVE) }]
    }

    /// Its value at a turn, which never depends on the move played there.
    pub(crate) fn of_turn(self, side: &Side, turn: &Turn) -> String {
        let position = &turn.situation.position;
        let place = match self {
            Facet::Phase => return Facet::phase(position).to_owned(),
            Facet::Standing => {
                usize::from(turn.spread().best() < LEAD) + usize::from(turn.spread().best() <= -LEAD)
            }
            Facet::Attack => {
                match [position.turn(), !position.turn()].map(|color| attackers(position, color)) {
                    [own, other] if own.max(other) < LEAST_ATTACKERS || own == other => 1,
                    [own, other] => 2 * usize::from(other > own),
                }
            }
            Facet::TimeLeft => turn.situation.timing.clock.map_or(CLOCK_EDGES.len() + 1, |clock| {
                CLOCK_EDGES.iter().filter(|&&edge| clock.left < edge).count()
            }),
            _ => return self.of_side(side).unwrap_or_default(),
        };
        self.values()[place].to_owned()
    }
}

fn material(position: &Chess, color: Color) -> usize {
    let count = position.board().material_side(color);
    usize::from(3 * (count.knight + count.bishop) + 5 * count.rook + 9 * count.queen)
}

/// The pieces of `color`, pawns and king aside, that bear on the other king or a square beside it.
fn attackers(position: &Chess, color: Color) -> usize {
    let board = position.board();
    let Some(king) = board.king_of(!color) else { return 0 };
    let zone = attacks::king_attacks(king) | Bitboard::from(king);
    let pieces = board.by_color(color) & !board.pawns() & !board.kings();
    pieces.into_iter().filter(|&square| board.attacks_from(square).intersects(zone)).count()
}

#[cfg(test)]
mod tests {
    use shakmaty::{CastlingMode, fen::Fen};

    use super::*;

    #[test]
    fn attackers_and_material_are_counted_for_each_side() {
        let fen: Fen = "r4rk1/5ppp/8/6NQ/8/3B4/5PPP/6K1 w - - 0 30".parse().unwrap();
        let position: Chess = fen.into_position(CastlingMode::Standard).unwrap();
        assert_eq!([Color::White, Color::Black].map(|color| attackers(&position, color)), [3, 0]);
        assert_eq!([Color::White, Color::Black].map(|color| material(&position, color)), [15, 10]);
    }
}
