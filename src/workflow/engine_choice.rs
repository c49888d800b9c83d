//! Which of this machine's Stockfishes to run when the user names none.

use std::path::Path;
use std::time::Duration;

use super::settings::Settings;
use crate::analysis::searcher::build_of;
use crate::engine::{Build, Engine, EngineError, Identity};
use crate::fit::catalogue;
use crate::parallel::Parallel;

/// Enough for an engine to load its networks, and short for a program that is none.
pub(super) const PATIENCE: Duration = Duration::from_secs(10);

/// An engine that has said who it is.
struct Candidate {
    /// Its place in the order in which engines are found.
    place: usize,
    build: Build,
    standing: Standing,
}

/// From the most preferred.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    /// It is from `engine install`, or is the engine that that fetches, whose fits give the most.
    Installed,
    HasFit,
    NoFit,
}

impl Standing {
    fn of(engine: &Engine, identity: &Identity) -> Standing {
        if engine.is_installed() || catalogue::installed_by_default().engine().matches(identity) {
            Standing::Installed
        } else if has_shipped_fit(identity) {
            Standing::HasFit
        } else {
            Standing::NoFit
        }
    }
}

pub(super) fn has_shipped_fit(engine: &Identity) -> bool {
    catalogue::defaults().any(|fit| fit.engine().matches(engine))
}

/// The place of the one that is `wanted`, or else of the first of the best standing; or of a faster one with the same values.
fn best(candidates: &[Candidate], wanted: Option<&Identity>) -> Option<usize> {
    let chosen =
        candidates.iter().min_by_key(|Candidate { build: Build { identity, .. }, standing, .. }| {
            // The user's options are part of what is wanted, and are not set here.
            (wanted.map(|wanted| (!wanted.matches(identity), wanted.name != identity.name)), *standing)
        })?;
    let twins = candidates.iter().filter(|other| other.build.identity == chosen.build.identity);
    twins.rev().max_by_key(|twin| twin.build.instructions.len()).map(|twin| twin.place)
}

/// The engine that the user has named, here or elsewhere, or else the best Stockfish. The cache in `cache` saves
/// starting them all each time.
pub(super) fn choose(
    named: Option<&Path>,
    wanted: Option<&Identity>,
    cache: Option<&Path>,
) -> anyhow::Result<Engine> {
    if let Some(engine) = Settings::engine(named)? {
        return Ok(engine);
    }
    let found = Engine::stockfishes();
    let candidate = |(place, engine): (usize, &Engine)| {
        let build = build_of(&engine.clone().timeout(PATIENCE), cache).ok()?;
        Some(Candidate { place, standing: Standing::of(engine, &build.identity), build })
    };
    let working: Vec<_> =
        found.iter().enumerate().filter(|_| found.len() > 1).par_map(candidate).flatten().collect();
    // If none works, the first gets to say why.
    Ok(found.into_iter().nth(best(&working, wanted).unwrap_or(0)).ok_or(EngineError::NotInstalled)?)
}

#[cfg(test)]
mod tests {
    use super::{Standing::*, *};

    #[test]
    fn the_wanted_engine_comes_first_then_one_with_a_fit_and_always_in_its_fastest_build() {
        let identity =
            |name: &str| Identity { name: name.into(), options: Default::default(), fingerprint: None };
        let found = [
            ("19", NoFit, 9),
            ("15.1", HasFit, 2),
            ("17.1", Installed, 9),
            ("15.1", HasFit, 7),
            ("15.1", HasFit, 7),
        ];
        let candidates =
            Vec::from_iter(found.into_iter().zip(0..).map(|((name, standing, sets), place)| Candidate {
                place,
                build: Build { identity: identity(name), instructions: vec![String::new(); sets] },
                standing,
            }));
        let chosen = [None, Some("19"), Some("15.1"), Some("16")]
            .map(|name| best(&candidates, name.map(identity).as_ref()));
        assert_eq!(chosen, [2, 0, 3, 2].map(Some));
    }
}
