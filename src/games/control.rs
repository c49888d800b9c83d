//! Reads a `TimeControl` tag: PGN's form in seconds, such as `40/7200:1800+30`, or what an arbiter
//! typed, such as `1h30 + 30s` or `40 moves in 90 minutes, then 30 minutes, with 30 seconds a move`.

use super::{RatingPool, Speed};

const MINUTE: f64 = 60.0;
const HOUR: f64 = 3600.0;
/// A base time without a unit is taken to be in seconds if it exceeds this, the most
/// minutes that are plausible.
const MOST_MINUTES: f64 = 150.0;
/// Not even a correspondence game has more time than this.
const MOST_SECONDS: f64 = 1e7;
const DELAY_WORDS: [&str; 3] = ["delay", "bronstein", "verzögerung"];

/// A time control, in seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Control {
    pub base: f64,
    /// The time added for each move of the first period.
    pub increment: f64,
    /// The time at the start of each move that costs nothing, and is not saved up.
    pub delay: f64,
    /// The time that is added when the first period ends, and when the second does.
    pub bonuses: [Option<f64>; 2],
}

impl Control {
    /// Parses a tag's text. `None` if it cannot be read, or could mean either of two speeds, as `90+5` could.
    /// In a game played `online`, bare numbers are normally seconds, since that is what servers write.
    pub fn read(text: &str, online: bool) -> Option<Control> {
        let text = text.to_lowercase().replace('½', ".5").replace(",5 h", ".5 h").replace(",5h", ".5h");
        // A tag that mentions rounds more than once lists different controls for different rounds.
        if text.matches("round").count() > 1 {
            return None;
        }
        let numbers = numbers(&text);
        if numbers.iter().any(|number| number.seconds(1.0) > MOST_SECONDS) {
            return None;
        }
        let has_periods = numbers.iter().any(|number| number.unit == Unit::Moves);
        let mut times = numbers.iter().filter(|number| number.unit != Unit::Moves);
        let (mut base, mut later): (_, Vec<&Number>) = (times.next()?, times.collect());
        // As in "30 seconds a move, and 90 minutes".
        if let Some(next) = later
            .first_mut()
            .filter(|next| base.unit == Unit::Seconds(1.0) && base.value <= 60.0 && next.seconds(0.0) > 60.0)
        {
            std::mem::swap(&mut base, next);
        }
        let is_bare_increment =
            |time: &&Number| time.unit == Unit::None && matches!(time.sign, '+' | 'd') && time.value <= 180.0;
        let increment = (later.iter().position(|time| time.unit == Unit::Seconds(1.0)))
            .or_else(|| later.iter().position(is_bare_increment));
        let is_delay = increment.is_some_and(|index| later[index].sign == 'd')
            || DELAY_WORDS.iter().any(|word| text.contains(word)) && !text.contains("no delay");
        let with_unit = |unit: f64| {
            let others = later.iter().enumerate().filter(|(index, time)| {
                has_periods
                    && Some(*index) != increment
                    && time.seconds(unit) >= 5.0 * MINUTE
                    && !(time.sign == '+' && time.unit == Unit::None)
            });
            let mut bonuses = others.map(|(_, time)| time.seconds(unit));
            let starts_late = ["move 41", "move 61"].iter().any(|words| text.contains(words));
            let each_move = increment.filter(|_| !starts_late).map_or(0.0, |index| later[index].value);
            Control {
                base: base.seconds(unit),
                increment: if is_delay { 0.0 } else { each_move },
                delay: if is_delay { each_move } else { 0.0 },
                bonuses: [bonuses.next(), bonuses.next()],
            }
        };
        let (in_seconds, in_minutes) = (with_unit(1.0), with_unit(MINUTE));
        let is_typed = has_periods || text.contains(char::is_alphabetic);
        if base.unit == Unit::None && (base.value > MOST_MINUTES || online && base.value >= 15.0 && !is_typed)
        {
            Some(in_seconds)
        } else if base.unit == Unit::None && has_periods && base.value < 10.0 {
            // As in `40/2`, where the time may well be in hours.
            None
        } else {
            let is_sure = base.unit != Unit::None || is_typed || in_minutes.increment >= 10.0;
            (is_sure || in_minutes.speed().is_fastest()).then_some(in_minutes)
        }
    }

    pub fn speed(&self) -> Speed {
        Speed::of(self.base + self.bonuses[0].unwrap_or(0.0), self.increment + self.delay)
    }

    /// The speed by the limits of the server whose ratings a game lists, since it keeps a list for each.
    pub fn speed_in(&self, pool: RatingPool) -> Speed {
        match (pool, self.base + 40.0 * self.increment, self.speed()) {
            (_, _, speed @ (Speed::Bullet | Speed::Unclear)) => speed,
            (RatingPool::Lichess, ..480.0, _) | (RatingPool::ChessCom, ..600.0, _) => Speed::Blitz,
            (RatingPool::Lichess, ..1500.0, _) | (RatingPool::ChessCom, _, Speed::Blitz) => Speed::Rapid,
            (RatingPool::Lichess, ..21_600.0, _) => Speed::Classical,
            // Correspondence.
            (RatingPool::Lichess, ..) => Speed::Unclear,
            (.., speed) => speed,
        }
    }

    /// Whether a clock's first reading, in seconds, can be from a game at this control.
    pub fn begins_with(&self, reading: f32) -> bool {
        (0.7 * self.base..1.1 * (self.base + 2.0 * self.increment)).contains(&reading.into())
    }

    /// The control of a player on Lichess who goes berserk.
    pub fn halved(&self) -> Control {
        Control { base: self.base / 2.0, ..Control::default() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Unit {
    None,
    /// A unit of time, with its length in seconds.
    Seconds(f64),
    Moves,
}

#[derive(Clone, Copy, Debug)]
struct Number {
    value: f64,
    unit: Unit,
    /// What joins it to the number before: `+`, `/`, `d` for a delay, `,` for anything else, or a space for nothing.
    sign: char,
}

impl Number {
    fn seconds(&self, bare_unit: f64) -> f64 {
        self.value * if let Unit::Seconds(unit) = self.unit { unit } else { bare_unit }
    }
}

/// The times and move counts in `text`, which must be in lower case.
fn numbers(text: &str) -> Vec<Number> {
    let (mut found, mut rest): (Vec<Number>, _) = (Vec::new(), text);
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        let before = rest[..start].trim();
        let sign = match before {
            _ if before.ends_with(['+', '&']) || before.ends_with("plus") => '+',
            _ if names_delay(before) => 'd',
            "/" | "x" | "in" => '/',
            "" | ":" => ' ',
            _ => ',',
        };
        let (number, after) = number(&rest[start..], sign);
        rest = after;
        let word = before.rsplit(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty());
        // As in "from move 1".
        if before.ends_with(char::is_alphabetic)
            && matches!(word, Some("move" | "no" | "zug"))
            && number.unit == Unit::None
        {
            continue;
        }
        if ["round", "rund", "rond"].iter().any(|word| after.trim_start().starts_with(word)) {
            continue;
        }
        match found.last_mut() {
            // As in "1h30".
            Some(last) if last.unit == Unit::Seconds(HOUR) && sign == ' ' && number.value < 60.0 => {
                (last.value, last.unit) = (60.0 * last.value + number.value, Unit::Seconds(MINUTE));
            }
            // "40/90" is moves and then time; "90'/40" and "7200/40" are the other way round.
            Some(last) if sign == '/' && last.sign != '+' && last.unit != Unit::Moves => {
                let is_time_first = last.unit != Unit::None || last.value > 60.0 && number.value <= 60.0;
                last.unit = if is_time_first { last.unit } else { Unit::Moves };
                found.push(Number { unit: if is_time_first { Unit::Moves } else { number.unit }, ..number });
            }
            _ => found.push(number),
        }
    }
    found
}

/// Whether a text ends as it does before a delay: `7200d30`, `G/90;d5`, `G/90 d/5`, `delay 5`.
fn names_delay(text: &str) -> bool {
    let word = text.trim_end_matches(['/', ':', '=']).rsplit(|c: char| !c.is_alphabetic()).next();
    word.is_some_and(|word| word == "d" || DELAY_WORDS.contains(&word))
}

/// The number that opens `text`, with its unit, and the text after them.
fn number(text: &str, sign: char) -> (Number, &str) {
    let length = text.find(|c: char| !c.is_ascii_digit() && c != ':' && c != '.').unwrap_or(text.len());
    let parts: Vec<&str> = text[..length].trim_end_matches([':', '.']).split(':').collect();
    // A colon separates periods, as in `90+30:30+30`, or the parts of one clock time, as in `1:30+30`.
    let is_face = parts.len() > 1
        && parts[1..].iter().all(|part| part.len() == 2 && *part < "60")
        && parts[0].len() <= if sign == '/' && parts.len() == 2 { 1 } else { 2 }
        && (sign != '+' || parts.len() == 3);
    let parts = if is_face { &parts[..] } else { &parts[..1] };
    let value = parts.iter().fold(0.0, |sum, part| 60.0 * sum + part.parse().unwrap_or(0.0));
    let after = &text[parts.join(":").len()..];
    let spaced = after.trim_start();
    let is_of_unit = |c: char| c.is_alphabetic() || "'\"′″’”".contains(c);
    let (word, rest) = spaced.split_at(spaced.find(|c| !is_of_unit(c)).unwrap_or(spaced.len()));
    let starts = |starts: &[&str]| starts.iter().any(|start| word.starts_with(start));
    let (unit, rest) = if parts.len() == 3 {
        (Unit::Seconds(1.0), after)
    } else if starts(&["move", "mov", "mosse", "zug", "züg", "zueg", "coup", "jugada", "lance", "zet", "ход"])
    {
        (Unit::Moves, rest)
    } else if word == "h" || starts(&["hour", "hr", "hora", "heure", "std", "stunde", "час"]) {
        (Unit::Seconds(if is_face { MINUTE } else { HOUR }), rest)
    } else if ["s", "se"].contains(&word) || starts(&["sec", "sek", "seg", "сек", "\"", "''", "″", "”"])
    {
        (Unit::Seconds(1.0), rest)
    } else if word == "m" || starts(&["min", "mn", "мин", "'", "′", "’"]) {
        // The `x` of `100'x40` belongs to the next number.
        (Unit::Seconds(if is_face { 1.0 } else { MINUTE }), &spaced[word.trim_end_matches('x').len()..])
    } else if starts(&["day", "tag"]) {
        (Unit::Seconds(24.0 * HOUR), rest)
    } else {
        (Unit::None, after)
    };
    (Number { value, unit, sign }, rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn speed(text: &str, online: bool) -> Speed {
        Control::read(text, online).map_or(Speed::Unclear, |control| control.speed())
    }

    #[test]
    fn controls_follow_the_limits_of_fide() {
        let cases = [
            (Speed::Bullet, "1+0|60 sec + 1|2 min + 1 sec"),
            (
                Speed::Blitz,
                "180+2|600|3+2|7 + 2|5:00+3|0:03:00+2|3'+2\"|3 minutes + 2 seconds per move from move 1",
            ),
            (
                Speed::Rapid,
                "900+10|15+10|25+10|15:00+10|0:02:00+10|25+10:15+10|15+10:30|15 min + 10 sec|45m + 10s|G/25;d5|9 Runden 15 Minuten|\
                 15 min. + 10 s. per move|15'/game & 10\"/move|10 Minuten + 5 Sekunden pro Zug|15 мин + 10 сек",
            ),
            (
                Speed::Classical,
                "1800+30|40/7200:1800+30|90+30|40/120:60|G/90|90 min + 30 sec|1:30+30|1:30:00|01:30:00+00:00:30|\
                 90+30:30+30|5400:1800|45 min + 30 sec|1h30 + 30s|40/90, SD/30; +30|7200/40:3600|90+30/30|40/2:00|\
                 1:30 h|1½ hours|1,5 h + 30 s|30 sec increment, 90 min|1.5h|2 hours|G90 + 30seconds|g/90;+30|1h:30 minutos + 30 segundos|90/40+30|40 Züge in 2 Stunden",
            ),
            (
                Speed::Unclear,
                "1/259200|3 days|fast|90+5|120|15+5|1:30|40/2|Round 1-4 15min + 5sec/move, round 5-9 60min +30sec/move",
            ),
        ];
        for (expected, controls) in cases {
            controls.split('|').for_each(|control| assert_eq!(speed(control, false), expected, "{control}"));
        }
        let online = ["60+10", "120+1", "3+2"].map(|control| speed(control, true));
        assert_eq!(online, [Speed::Rapid, Speed::Bullet, Speed::Blitz]);
    }

    #[test]
    fn a_delay_is_no_increment() {
        for text in [
            "7200d30",
            "G/120;d30",
            "G/120 d/30",
            "40/120, SD/30; d30",
            "2 hours, 30 sec delay",
            "120+30 Bronstein",
            "120 min, delay 30",
        ] {
            let control = Control::read(text, false).unwrap();
            assert_eq!([control.base, control.increment, control.delay], [7200.0, 0.0, 30.0], "{text}");
        }
    }

    #[test]
    fn an_impossible_time_is_no_control() {
        assert_eq!(Control::read("90 min + 33699527066 sec", false), None);
    }

    #[test]
    fn a_server_has_limits_of_its_own() {
        use Speed::*;
        let speeds = |pool| {
            ["120+1", "300+3", "300+5", "600+0", "900+10", "900+15", "1800+0", "5400+30"]
                .map(|text| Control::read(text, true).unwrap().speed_in(pool))
        };
        assert_eq!(
            speeds(RatingPool::Lichess),
            [Bullet, Blitz, Rapid, Rapid, Rapid, Classical, Classical, Classical]
        );
        assert_eq!(
            speeds(RatingPool::ChessCom),
            [Bullet, Blitz, Blitz, Rapid, Rapid, Rapid, Rapid, Classical]
        );
        assert_eq!(speeds(RatingPool::Fide), [Bullet, Blitz, Blitz, Blitz, Rapid, Rapid, Rapid, Classical]);
    }

    #[test]
    fn the_usual_control_is_read_whole_however_it_is_worded() {
        let usual = Control { base: 5400.0, increment: 30.0, delay: 0.0, bonuses: [Some(1800.0), None] };
        for text in [
            "40/5400+30:1800+30",
            "40/90, SD/30; +30",
            "40/90m+30m+30s per move",
            "90'/40m + 30'/end & 30\"/move",
            "90'x40+30'+30\"",
            "40 in 90 f.b. 30 mins with 30 secs per move",
            "40 moves in 90 minutes, then 30 minutes, with 30 seconds a move",
            "90 minutes for the first 40 moves + 30 minutes, with 30 seconds per move starting from move 1",
        ] {
            assert_eq!(Control::read(text, false), Some(usual), "{text}");
        }
    }
}
