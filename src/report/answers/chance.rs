//! How often chance gives a score, among the players from whom one was picked.

use crate::assess::attention::{LARGE_FIELD, VALIDATED_Z};
use crate::assess::{Assessment, Screening};
use crate::season::{PlayerSeason, Register};
use crate::stats::normal::chance_of_any;

/// A chance as a count of events: `about 3 in 10`.
pub(super) fn how_often(chance: f64) -> String {
    match chance {
        0.95.. => "nearly all".to_owned(),
        0.095.. => format!("about {:.0} in 10", 10.0 * chance),
        0.0095.. => format!("about {:.0} in 100", 100.0 * chance),
        0.001.. => format!("about {:.0} in 1,000", 1000.0 * chance),
        _ => "fewer than 1 in 1,000".to_owned(),
    }
}

fn ordinal(number: usize) -> String {
    let ending = if (11..=13).contains(&(number % 100)) { 0 } else { number % 10 };
    format!("{number}{}", ["th", "st", "nd", "rd"].get(ending).unwrap_or(&"th"))
}

/// The players among whom one was found. The default is that they are not known.
#[derive(Default)]
pub(crate) struct Crowd {
    /// The others' scores, in the first analysis.
    pub others: Vec<f64>,
    pub is_register: bool,
}

impl Crowd {
    pub fn of_field(screening: &Screening, found: &Assessment) -> Crowd {
        let field = screening.field_of(found).filter(|field| field.size().is_some());
        let others = field.into_iter().flat_map(|field| field.assessments());
        let others = others.filter(|other| other.player_index != found.player_index);
        Crowd { others: others.filter_map(|other| other.z).collect(), is_register: false }
    }

    pub fn of_register(register: &Register, found: &PlayerSeason) -> Crowd {
        let others =
            register.players.iter().filter(|other| register.crowd().is_some() && other.season.id != found.id);
        Crowd { others: others.filter_map(|other| other.season.z).collect(), is_register: true }
    }

    /// How many have a score, with the one player, if that is known.
    pub fn size(&self) -> Option<usize> {
        (!self.others.is_empty()).then(|| self.others.len() + 1)
    }

    pub fn name(&self) -> &'static str {
        if self.is_register { "register" } else { "field" }
    }

    /// How often the highest score of such a crowd is as high as `z`, if nobody has help.
    pub(super) fn by_chance(&self, z: f64) -> String {
        let (size, events) =
            (self.size().unwrap_or(LARGE_FIELD), if self.is_register { "registers" } else { "events" });
        let events = match self.size() {
            Some(_) => format!("clean {events} of this size"),
            None => format!("clean {events} of {size} players"),
        };
        let often = |z: f64| how_often(chance_of_any(z, size));
        if z <= VALIDATED_Z || often(z) == often(VALIDATED_Z) {
            return format!("Someone scores this high by chance in {} {events}.", often(z));
        }
        format!(
            "In theory, someone passes {VALIDATED_Z} by chance in {} {events}, and scores this high in {}. Those are estimates, \
             since too few real players have been checked.",
            often(VALIDATED_Z),
            often(z)
        )
    }

    /// As in `the 2nd highest of the 40 scores in the field`.
    pub(super) fn place(&self, z: f64) -> Option<String> {
        let place = match self.others.iter().filter(|&&other| other > z).count() {
            0 => "highest".to_owned(),
            above => format!("{} highest", ordinal(above + 1)),
        };
        Some(format!("the {place} of the {} scores in the {}", self.size()?, self.name()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_score_is_set_against_its_field_and_not_against_one_player() {
        let field = Crowd { others: vec![0.0; 79], is_register: false };
        assert_eq!(
            field.by_chance(3.0),
            "Someone scores this high by chance in about 1 in 10 clean events of this size."
        );
        assert!(Crowd::default().by_chance(2.5).contains("about 7 in 10 clean events of 200 players"));
        let beyond = field.by_chance(5.0);
        assert!(
            ["about 1 in 10", "fewer than 1 in 1,000", "estimate"].iter().all(|part| beyond.contains(part)),
            "{beyond}"
        );
        assert_eq!([1, 2, 3, 11, 22, 113].map(ordinal), ["1st", "2nd", "3rd", "11th", "22nd", "113th"]);
    }
}
