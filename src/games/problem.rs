//! What makes one game no true record of two people's ordinary play. See "Problems" in `docs/games.md`.

use std::fmt;

use shakmaty::{Chess, Position};

use super::occasion::Billing;
use super::variation::Continuation;
use super::{Color, Game, RatingPool, Speed};

/// A final position after which no move can be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FinalPosition {
    MateBy(Color),
    Stalemate,
}

/// Something about a game that the user must know, and may have to mend.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Problem {
    /// The final position does not allow this result.
    Result(FinalPosition, &'static str),
    Variation(Continuation),
    /// A side is declared to be an engine: this one, if the tags say which.
    Engine(Option<Color>),
    /// This side is a server's name for anyone without an account.
    Anonymous(Color),
    Simul,
    Consultation,
    SelfPlay,
    /// This side gave up half its time, which left it with this faster speed.
    Berserk(Color, Speed),
}

impl FinalPosition {
    pub fn of(position: &Chess) -> Option<FinalPosition> {
        let last_mover = position.turn().fold_wb(Color::Black, Color::White);
        let ending =
            || if position.is_check() { FinalPosition::MateBy(last_mover) } else { FinalPosition::Stalemate };
        position.legal_moves().is_empty().then(ending)
    }

    fn white_half_points(self) -> u32 {
        match self {
            FinalPosition::MateBy(winner) => winner.pick(2, 0),
            FinalPosition::Stalemate => 1,
        }
    }
}

impl Game {
    /// The game's problems, by its tags as they are now.
    pub(crate) fn problems(&self) -> Vec<Problem> {
        if self.plies() == 0 {
            return Vec::from_iter(self.continuation.map(Problem::Variation));
        }
        let contradicts = |ending: &FinalPosition| {
            self.white_half_points().is_some_and(|points| points != ending.white_half_points())
        };
        let (names, billing) = (Color::BOTH.map(|color| self.name(color)), self.occasion.billing);
        let is_self_play = names[0] != "?"
            && names[0].eq_ignore_ascii_case(names[1])
            && self
                .fide_id(Color::White)
                .zip(self.fide_id(Color::Black))
                .is_none_or(|(white, black)| white == black);
        let of_game = [
            self.final_position.filter(contradicts).map(|ending| Problem::Result(ending, self.result())),
            self.continuation.map(Problem::Variation),
            (billing == Some(Billing::Simul)).then_some(Problem::Simul),
            (billing == Some(Billing::Consultation) || names.into_iter().any(is_team))
                .then_some(Problem::Consultation),
            (billing == Some(Billing::Computer)
                && !Color::BOTH.into_iter().any(|color| self.is_engine(color)))
            .then_some(Problem::Engine(None)),
            is_self_play.then_some(Problem::SelfPlay),
        ];
        let of_side = |color: Color| {
            let is_anonymous = self.occasion.pool != RatingPool::Fide && self.name(color) == "Anonymous";
            let speed = self.speed_of(color);
            [
                self.is_engine(color).then_some(Problem::Engine(Some(color))),
                (is_anonymous && !is_self_play).then_some(Problem::Anonymous(color)),
                (speed != self.occasion.speed).then_some(Problem::Berserk(color, speed)),
            ]
        };
        of_game.into_iter().chain(Color::BOTH.into_iter().flat_map(of_side)).flatten().collect()
    }

    /// By a tag, or by the names that Lichess and chess.com give their own engines.
    pub(crate) fn is_engine(&self, color: Color) -> bool {
        let is = |tag, values: &[&str]| {
            self.tag(tag).is_some_and(|own| values.iter().any(|value| own.eq_ignore_ascii_case(value)))
        };
        is(color.pick("WhiteTitle", "BlackTitle"), &["BOT"])
            || is(color.pick("WhiteType", "BlackType"), &["program", "computer", "engine"])
            || is(color.pick("WhiteIsComp", "BlackIsComp"), &["yes", "true"])
            || self.name(color).starts_with("lichess AI level")
            || self.occasion.billing == Some(Billing::Computer) && self.name(color).ends_with("-BOT")
    }
}

/// Whether a name is that of several people. The PGN standard joins them with a colon, and people with other signs.
fn is_team(name: &str) -> bool {
    let joins = |sign: &str| {
        // Beside a version number, the other signs are part of an engine's name.
        let is_of_name = |c: char| {
            c.is_alphabetic()
                || " ,.-'’_".contains(c)
                || sign.contains(c)
                || sign == ":" && c.is_ascii_digit()
        };
        let is_name = |part: &str| {
            part.chars().all(is_of_name) && part.chars().filter(|c| c.is_alphabetic()).count() >= 3
        };
        name.split_once(sign).is_some_and(|(one, other)| is_name(one) && is_name(other))
    };
    // As in `Ravi S/O Belmar`, who is one person.
    let has_patronym =
        || name.split_whitespace().any(|word| (2..=4).contains(&word.len()) && word.contains('/'));
    // Nearly every name fails this first test, which is quicker than the others.
    let may_join = name.bytes().any(|byte| matches!(byte, b':' | b'&' | b'+' | b'/')) || name.contains("nd ");
    may_join && [":", "&", "+", "/", " and ", " und "].into_iter().any(joins) && !has_patronym()
        || name.eq_ignore_ascii_case("allies")
}

impl Problem {
    /// A name for the kind of problem, which programs can rely on.
    pub fn code(self) -> &'static str {
        match self {
            Problem::Result(..) => "result-against-position",
            Problem::Variation(_) => "game-in-variation",
            Problem::Engine(_) => "engine",
            Problem::Anonymous(_) => "anonymous",
            Problem::Simul => "simul",
            Problem::Consultation => "consultation",
            Problem::SelfPlay => "self-play",
            Problem::Berserk(..) => "berserk",
        }
    }
}

/// What is in brackets is a detail of one game. The text before it is the same for the whole kind.
impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LEFT_OUT: &str = "so it is no part of a field or of a person's z";
        let side = |color: Color| color.pick("White", "Black");
        match *self {
            Problem::Result(ending, result) => {
                let ending = match ending {
                    FinalPosition::MateBy(winner) => format!("{} gives mate", side(winner)),
                    FinalPosition::Stalemate => "it ends in stalemate".to_owned(),
                };
                write!(
                    f,
                    "its result contradicts its last move ({ending}, but the result is {result}). The names may be exchanged, \
                     which would give each player the other's moves; check them and the result, or leave the game out"
                )
            }
            Problem::Variation(continuation) => continuation.fmt(f),
            Problem::Engine(None) => write!(f, "it was played against a computer, {LEFT_OUT}"),
            Problem::Engine(Some(color)) => {
                write!(
                    f,
                    "a declared engine plays in it ({}), {LEFT_OUT}. The engine can be assessed by name",
                    side(color)
                )
            }
            Problem::Anonymous(color) => {
                write!(
                    f,
                    "a player has no account ({}) and could be anyone, so only their opponent is scored",
                    side(color)
                )
            }
            Problem::Simul => write!(f, "it is from a simultaneous display, {LEFT_OUT}"),
            Problem::Consultation => {
                write!(f, "it is a consultation game, with several people on a side, {LEFT_OUT}")
            }
            Problem::SelfPlay => write!(
                f,
                "both sides have the same name, {LEFT_OUT}. If two people played it, correct the names"
            ),
            Problem::Berserk(color, speed) => write!(
                f,
                "a player went berserk and had half the time ({}, which makes it {speed}), so those moves are not scored with \
                 slower ones",
                side(color)
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_team_is_told_from_a_person_and_from_an_engine() {
        for team in [
            "Arvik, T:Belmar, I",
            "Arvik & Belmar",
            "Arvik/Belmar",
            "Tove Arvik and Iago Belmar",
            "Arvik + Dorn",
            "Allies",
            "wren12:fox34:rook5",
        ] {
            assert!(is_team(team), "{team}");
        }
        for one in [
            "D&apos;Arvik, Tove",
            "Ravi S/O Belmar",
            "Rook 1.5a Cup 1&2",
            "Rook 0.36c+",
            "Rookland Andy",
            "N/A",
            "<b>Arvik</b> & <i>Belmar</i>",
            "Dorn y Belmar, Iago",
        ] {
            assert!(!is_team(one), "{one}");
        }
    }
}
