//! Dates that may be known only to the month or the year.

use std::{fmt, str::FromStr};

use super::selection::SelectionError;

/// A day, a month or a year, written year first: `2013.04.27`, `2013-04`, `2013.??.??`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

    pub(crate) fn first_day(self) -> [u16; 3] {
        [self.year, self.month.unwrap_or(1), self.day.unwrap_or(1)]
    }

    pub(crate) fn last_day(self) -> [u16; 3] {
        [self.year, self.month.unwrap_or(12), self.day.unwrap_or(31)]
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
        write!(f, "{}", self.year)?;
        [self.month, self.day].iter().flatten().try_for_each(|part| write!(f, ".{part:02}"))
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
    fn other_orders_are_refused_rather_than_guessed() {
        for text in ["01/02/2024", "2013.13.01", "????.??.??", "", "2013.1.1.1"] {
            assert!(text.parse::<Period>().is_err(), "{text}");
        }
    }
}
