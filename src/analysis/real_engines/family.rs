//! Which family an engine belongs to, and which engines are kept from every fit and every design choice.

/// The families that go by several names, each with how those names begin.
const LINEAGES: [(&str, &[&str]); 5] = [
    ("Stockfish", &["stockfish", "glaurung", "redfish", "bluefish", "bookfish"]),
    ("Leela", &["lczero", "lc0", "deusx", "leelenstein", "antifish", "alliestein", "ceres"]),
    ("Komodo", &["komodo"]),
    ("Scorpio", &["scorpio"]),
    ("The Baron", &["the baron"]),
];

/// People who were allowed an engine, as in correspondence chess. Only a person's name has a comma.
const PEOPLE: &str = "people with engines";

/// These were set aside before any engine's games were looked at. Changing them voids every held-out figure.
const HELD_OUT: [&str; 15] = [
    "Arasan",
    "Berserk",
    "Booot",
    "Chiron",
    "Ethereal",
    "Hiarcs",
    "Houdini",
    "Junior",
    "Komodo",
    "rofChade",
    "Shredder",
    "Stoofvlees",
    "Texel",
    "Xiphos",
    PEOPLE,
];
const FIRST_HELD_OUT_YEAR: u16 = 2024;

/// The two groups of real engines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum EngineGroup {
    /// Those that fits may learn from, and that designs may be chosen on.
    #[default]
    Design,
    /// Some whole families, everything from 2024 on, and people with engines. They only judge a finished fit.
    HeldOut,
}

impl EngineGroup {
    /// An engine of unknown year might be recent, and so is held out.
    pub(super) fn of(family: &str, year: Option<u16>) -> EngineGroup {
        let is_held_out = HELD_OUT.iter().any(|held| held.eq_ignore_ascii_case(family))
            || year.is_none_or(|year| year >= FIRST_HELD_OUT_YEAR);
        if is_held_out { EngineGroup::HeldOut } else { EngineGroup::Design }
    }
}

/// The family of the engine with this name. Outside the lineages, that is the name without its version.
pub(super) fn family(name: &str) -> &str {
    let lower = name.to_lowercase();
    match LINEAGES.iter().find(|(_, starts)| starts.iter().any(|start| lower.starts_with(start))) {
        _ if name.contains(',') => PEOPLE,
        Some((family, _)) => family,
        None => name.split_whitespace().next().unwrap_or(name),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_family_is_held_out_under_every_name_and_a_recent_year_in_every_family() {
        let group = |name, year| EngineGroup::of(family(name), year);
        for name in ["Komodo 8", "KomodoDragon 2.5", "KomodoMCTS 2217", "ethereal 12", "Surname,Given"] {
            assert_eq!(group(name, Some(2017)), EngineGroup::HeldOut, "{name}");
        }
        assert_eq!(
            ["StockfishClassical 1", "Glaurung 2.2", "lc0 16"].map(family),
            ["Stockfish", "Stockfish", "Leela"]
        );
        assert_eq!(
            [Some(2023), Some(2024), None].map(|year| group("Stockfish 16", year)),
            [EngineGroup::Design, EngineGroup::HeldOut, EngineGroup::HeldOut]
        );
    }
}
