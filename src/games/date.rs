//! Dates that may be known only to the month or the year.

use std::{fmt, str::FromStr};

use super::SelectionError;

pub(super) const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];

/// A day, a month or a year, written year first: `2013.04.27`, `2013-04`, `2013.??.??`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Period {
    year: u16,
    month: Option<u16>,
    day: Option<u16>,
}

impl Period {
    /// The year.
    pub fn year(self) -> u16 {
        self.year
    }

    /// Reads a date tag with its parts in any order. If some or all of the date is lost, also returns why.
    pub(crate) fn of_tag(text: &str) -> (Option<Period>, Option<&'static str>) {
        if let Ok(date) = text.parse() {
            return (Some(date), None);
        }
        let text = text.to_lowercase();
        let mut parts: Vec<&str> = text
            .split(['.', '-', '/', ' ', ','])
            .filter(|part| !part.is_empty() && !WEEKDAYS.iter().any(|day| part.starts_with(day)))
            .take(3)
            .collect();
        if let [digits] = parts[..]
            && digits.len() == 8
            && digits.is_ascii()
        {
            let is_year_first = ("18".."21").contains(&&digits[..2]) && &digits[4..6] <= "12";
            let [first, second] = if is_year_first { [4, 6] } else { [2, 4] };
            parts = vec![&digits[..first], &digits[first..second], &digits[second..]];
        }
        // A day can be followed by `th`, or by a time.
        let number = |part: &str| {
            part.split(|c: char| !c.is_ascii_digit()).next()?.parse::<u16>().ok().filter(|&number| number > 0)
        };
        let is_year = |part: &&str| part.len() == 4 && number(part).is_some_and(|year| year >= 1000);
        let Some(place) = parts.iter().position(is_year) else {
            let is_blank =
                parts.iter().all(|part| part.chars().all(|c| "?0".contains(c))) || text.starts_with("????");
            return (None, (!is_blank).then_some("cannot be read"));
        };
        let year = number(parts.remove(place)).unwrap_or_default();
        let date = |month: Option<u16>, day: Option<u16>| {
            let is_possible = month.is_none_or(|month| month <= 12) && day.is_none_or(|day| day <= 31);
            is_possible.then_some(Period { year, month, day: month.and(day) })
        };
        let by_name = parts
            .iter()
            .find_map(|part| MONTHS.iter().position(|month| part.len() >= 3 && month.starts_with(part)));
        let [first, second] = [0, 1].map(|index| parts.get(index).and_then(|part| number(part)));
        let readings = match by_name {
            Some(month) => [date(Some(month as u16 + 1), first.or(second)), None],
            None if parts.iter().any(|part| part.starts_with(char::is_alphabetic)) => [None, None],
            None if place == 0 || parts.len() == 1 => [date(first, second), None],
            None if first.is_none() => [date(second, None), None],
            None => [date(second, first), date(first, second).filter(|_| first != second)],
        };
        match readings {
            [Some(only), None] | [None, Some(only)] => (Some(only), None),
            [None, None] => (date(None, None), Some("cannot be read in full, so only its year is used")),
            _ => (date(None, None), Some("could have its day or its month first, so only its year is used")),
        }
    }

    pub(crate) fn first_day(self) -> [u16; 3] {
        [self.year, self.month.unwrap_or(1), self.day.unwrap_or(1)]
    }

    pub(crate) fn last_day(self) -> [u16; 3] {
        [self.year, self.month.unwrap_or(12), self.day.unwrap_or(31)]
    }

    /// The period's first and last day, as approximate day numbers. A difference across the end of a month
    /// can be off by up to three days.
    pub(crate) fn days(self) -> [i32; 2] {
        let count = |[year, month, day]: [u16; 3]| {
            365 * i32::from(year) + 365 * i32::from(month) / 12 + i32::from(day)
        };
        [count(self.first_day()), count(self.last_day())]
    }

    /// Its middle, as a year with a fraction.
    pub(crate) fn middle(self) -> f64 {
        let in_month = self.day.map_or(0.5, |day| (f64::from(day) - 0.5) / 31.0);
        f64::from(self.year) + self.month.map_or(0.5, |month| (f64::from(month) - 1.0 + in_month) / 12.0)
    }

    pub(crate) fn is_day(self) -> bool {
        self.day.is_some()
    }

    pub(crate) fn overlaps(self, other: Period) -> bool {
        self.first_day() <= other.last_day() && other.first_day() <= self.last_day()
    }
}

impl FromStr for Period {
    type Err = SelectionError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let bad = || SelectionError::Date(text.to_owned());
        let parts: Vec<&str> = text.trim().split(['.', '-', '/']).collect();
        if parts.len() > 3 || parts[0].len() != 4 {
            return Err(bad());
        }
        let part = |index: usize, most: u16| match parts.get(index) {
            None | Some(&("?" | "??" | "00")) => Ok(None),
            Some(part) => match part.parse() {
                Ok(number) if (1..=most).contains(&number) => Ok(Some(number)),
                _ => Err(bad()),
            },
        };
        let year = part(0, 9999)?.ok_or_else(bad)?;
        let month = part(1, 12)?;
        Ok(Period { year, month, day: month.and(part(2, 31)?) })
    }
}

impl fmt::Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04}", self.year)?;
        [self.month, self.day].iter().flatten().try_for_each(|part| write!(f, ".{part:02}"))
    }
}

/// For `#[serde(with)]`.
pub(super) mod as_text {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

    use super::Period;

    pub fn serialize<S: Serializer>(date: &Option<Period>, serializer: S) -> Result<S::Ok, S::Error> {
        date.map(|date| date.to_string()).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Period>, D::Error> {
        Option::<String>::deserialize(deserializer)?
            .map(|text| text.parse().map_err(de::Error::custom))
            .transpose()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn year_first_dates_are_read_as_far_as_they_are_known() {
        for (text, read) in [("2013-4-7", "2013.04.07"), ("2013.??.??", "2013"), ("1927/03", "1927.03")] {
            assert_eq!(text.parse::<Period>().unwrap().to_string(), read);
        }
    }

    #[test]
    fn a_tag_is_read_in_any_order_that_can_mean_only_one_day() {
        let read = |text| {
            let (date, fault) = Period::of_tag(text);
            (date.map(|date| date.to_string()).unwrap_or_default(), fault.is_some())
        };
        for text in [
            "25.05.2023",
            "5/25/2023",
            "25 May 2023",
            "May 25th, 2023",
            "20230525",
            "25052023",
            "Thu, 25 May 2023",
            "2023-05-25T10:00",
        ] {
            assert_eq!(read(text), ("2023.05.25".to_owned(), false), "{text}");
        }
        for text in ["03.05.2023", "2023.25.05", "25 marraskuuta 2023", "33.33.2023"] {
            assert_eq!(read(text), ("2023".to_owned(), true), "{text}");
        }
        assert_eq!([read("25.05.23"), read("0000.00.00")], [(String::new(), true), (String::new(), false)]);
    }

    #[test]
    fn other_orders_are_refused_rather_than_guessed() {
        for text in ["01/02/2024", "2013.13.01", "????.??.??", "", "2013.1.1.1"] {
            assert!(text.parse::<Period>().is_err(), "{text}");
        }
    }
}
