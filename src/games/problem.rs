//! The problems of one game, such as being no true record of two people's ordinary play. See "Problems" in `docs/games.md`.

use super::ending::FinalPosition;
use super::occasion::Billing;
use super::{Color, Game, Period, RatingPool};
use crate::problem::{Kind, Problem, Remedy};

const LEFT_OUT: &str = "so it counts towards no z, rating or fit";

impl Game {
    /// Every problem that a result based on this game must carry, by its tags as they are now.
    pub(crate) fn problems(&self) -> Vec<Problem> {
        let odd = |message: String| Problem::new(Kind::OddGame, message);
        let date = self.tag("Date").filter(|_| self.stated.date.is_none()).and_then(|text| {
            let message =
                format!("its date \"{text:.60}\" {}; write it as 2025.05.31", Period::of_tag(text).1?);
            Some(odd(message).with(Remedy::SetDate))
        });
        let speed = self.occasion.speed_signs.contradiction().filter(|_| self.stated.speed.is_none());
        let variation = self.continuation.map(|line| {
            let kind = if line.is_timed() { Kind::GameInVariation } else { Kind::LongVariation };
            Problem::new(kind, line.to_string())
        });
        let is_new = |doubt: &&String| variation.as_ref().is_none_or(|own| own.message != **doubt);
        let stored = self.copy.iter().chain(self.doubts.iter().filter(is_new));
        let mut found = Vec::from_iter(stored.cloned().map(odd));
        found.extend(self.against_position().into_iter().chain(variation).chain(self.problems_of_players()));
        found.extend(date.into_iter().chain(speed.map(|message| odd(message).with(Remedy::SetSpeed))));
        found
    }

    fn against_position(&self) -> Option<Problem> {
        let (ending, points) = (self.final_position.filter(|_| self.plies() > 0)?, self.white_half_points()?);
        if points == ending.white_half_points() {
            return None;
        }
        let (ending, remedy) = match ending {
            FinalPosition::MateBy(winner) => {
                (winner.pick("White gives mate", "Black gives mate"), Some(Remedy::ExchangeNames))
            }
            FinalPosition::Stalemate => ("it ends in stalemate", None),
        };
        let message = format!(
            "its result contradicts its last move ({ending}, but the result is {}). The names may be exchanged, \
             which would give each player the other's moves; check them and the result, or leave the game out",
            self.result()
        );
        Some(Problem::new(Kind::ResultAgainstPosition, message).with(remedy))
    }

    /// What makes it other than two people's ordinary play.
    pub(crate) fn problems_of_players(&self) -> Vec<Problem> {
        if self.plies() == 0 {
            return Vec::new();
        }
        let (names, billing) = (Color::BOTH.map(|color| self.name(color)), self.occasion.billing);
        let is_self_play = names[0] != "?"
            && names[0].eq_ignore_ascii_case(names[1])
            && self
                .fide_id(Color::White)
                .zip(self.fide_id(Color::Black))
                .is_none_or(|(white, black)| white == black);
        let mut found = Vec::new();
        let mut add = |kind, message| found.push(Problem::new(kind, message));
        if billing == Some(Billing::Simul) {
            add(Kind::Simul, format!("it is from a simultaneous display, {LEFT_OUT}"));
        }
        if billing == Some(Billing::Consultation) || names.into_iter().any(is_team) {
            add(
                Kind::Consultation,
                format!("it is a consultation game, with several people on a side, {LEFT_OUT}"),
            );
        }
        if billing == Some(Billing::Computer) && !Color::BOTH.into_iter().any(|color| self.is_engine(color)) {
            add(Kind::AgainstComputer, format!("it was played against a computer, {LEFT_OUT}"));
        }
        if is_self_play {
            add(
                Kind::SelfPlay,
                format!(
                    "both sides have the same name, {LEFT_OUT}. If two people played it, correct the names"
                ),
            );
        }
        for color in Color::BOTH {
            let (side, speed) = (color.pick("White", "Black"), self.speed_of(color));
            if self.is_engine(color) {
                add(
                    Kind::DeclaredEngine,
                    format!(
                        "a declared engine plays in it ({side}), {LEFT_OUT}. The engine can be assessed by name"
                    ),
                );
            }
            if self.is_anonymous(color) && !is_self_play {
                add(
                    Kind::Anonymous,
                    format!(
                        "a player has no account ({side}) and could be anyone, so only their opponent is scored"
                    ),
                );
            }
            if speed != self.occasion.speed {
                add(
                    Kind::Berserk,
                    format!(
                        "a player went berserk and had half the time ({side}, which makes it {speed}), so those moves are not scored with slower ones"
                    ),
                );
            }
        }
        found
    }

    /// Whether this side has a server's name for anyone without an account.
    pub(crate) fn is_anonymous(&self, color: Color) -> bool {
        self.occasion.pool != RatingPool::Fide && self.name(color) == "Anonymous"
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
