//! The shipped fits, which are built into the program, keyed by model, engine, plan, speed and pool.
//!
//! The keys stand here beside the files, so that choosing a fit parses no other. A test keeps them true.

use super::Fit;
use crate::analysis::Judge;
use crate::engine::{Identity, Plan};
use crate::games::{RatingPool, Speed, SpeedAndPool};

/// The fit whose engine `touchstone engine install` fetches unless told otherwise.
pub(crate) const INSTALLED_BY_DEFAULT: &str = "sf17.1-screen";

pub(crate) const CLASSICAL_FIDE: SpeedAndPool = (Speed::Classical, RatingPool::Fide);

/// An engine's name and fingerprint.
type Build = (&'static str, &'static str);
const STOCKFISH_15_1: Build = ("Stockfish 15.1", "ac784ce0820feb29");
const STOCKFISH_17_1: Build = ("Stockfish 17.1", "6b14d69312f4e6e6");

pub(crate) struct ShippedFit {
    pub name: &'static str,
    pub id: &'static str,
    model: &'static str,
    build: Build,
    pub plan: &'static str,
    games: SpeedAndPool,
    /// How many players it was made on.
    pub players: usize,
    file: &'static str,
}

macro_rules! shipped {
    ($($name:literal $id:literal: $model:literal, $build:ident, $plan:literal, $games:ident, $players:literal;)+) => {
        &[$(ShippedFit {
            name: $name,
            id: $id,
            model: $model,
            build: $build,
            plan: $plan,
            games: $games,
            players: $players,
            file: include_str!(concat!("../../fits/", $name, ".json")),
        }),+]
    };
}

/// Of fits that suit equally well, the first is used.
pub(crate) const ALL: &[ShippedFit] = shipped! {
    "sf17.1-screen" "b9c7b8ef": "board-traits", STOCKFISH_17_1, "screen", CLASSICAL_FIDE, 448;
    "sf17.1-full" "f751c560": "board-traits", STOCKFISH_17_1, "full", CLASSICAL_FIDE, 101;
    "sf17.1-fast" "1c9add6e": "board-traits", STOCKFISH_17_1, "fast", CLASSICAL_FIDE, 214;
    "sf15.1-screen" "2645c422": "board-traits", STOCKFISH_15_1, "screen", CLASSICAL_FIDE, 331;
    "sf15.1-full" "f22b05dc": "board-traits", STOCKFISH_15_1, "full", CLASSICAL_FIDE, 101;
    "sf15.1-fast" "399995b3": "board-traits", STOCKFISH_15_1, "fast", CLASSICAL_FIDE, 101;
    "sf15.1-screen-basic" "170b70c2": "basic", STOCKFISH_15_1, "screen", CLASSICAL_FIDE, 221;
    "sf15.1-screen-full" "e5367607": "depth-mixture", STOCKFISH_15_1, "screen", CLASSICAL_FIDE, 221;
};

impl ShippedFit {
    /// Parses the fit's file.
    pub fn load(&self) -> Fit {
        Fit::from_json(self.file).expect("shipped fits are tested")
    }

    pub fn engine(&self) -> Identity {
        let (name, fingerprint) = self.build;
        let options =
            [("Hash", "4"), ("Threads", "1")].map(|(name, value)| (name.to_owned(), value.to_owned()));
        Identity { name: name.to_owned(), options: options.into(), fingerprint: Some(fingerprint.to_owned()) }
    }

    fn judge(&self) -> Judge {
        Judge { engine: self.engine(), plan: self.plan.parse().expect("shipped fits are tested") }
    }

    /// Whether it holds for this engine and plan.
    pub fn is_for(&self, judge: &Judge) -> bool {
        self.judge().matches(judge)
    }
}

pub(crate) fn named(name: &str) -> Option<&'static ShippedFit> {
    ALL.iter().find(|fit| fit.name == name)
}

/// The fit that [`INSTALLED_BY_DEFAULT`] names.
pub(crate) fn installed_by_default() -> &'static ShippedFit {
    named(INSTALLED_BY_DEFAULT).expect("shipped fits are tested")
}

pub(crate) fn of_model(model: &str) -> impl Iterator<Item = &'static ShippedFit> {
    ALL.iter().filter(move |fit| fit.model == model)
}

/// The fits that are used unless another is named.
pub(crate) fn defaults() -> impl Iterator<Item = &'static ShippedFit> {
    of_model(super::models::DEFAULT)
}

/// [`nearest`] among the default fits.
pub(crate) fn nearest_default(judge: Option<&Judge>, games: SpeedAndPool) -> &'static ShippedFit {
    nearest_of(defaults(), judge, games).expect("there are default fits")
}

/// The model's fit that comes nearest to these games: first by engine and plan, then by speed and
/// pool, then by engine alone, and then by its name. It need not apply, but is the one to explain why
/// not. `None` if the model has no shipped fit.
pub(crate) fn nearest(
    model: &str,
    judge: Option<&Judge>,
    games: SpeedAndPool,
) -> Option<&'static ShippedFit> {
    nearest_of(of_model(model), judge, games)
}

fn nearest_of<'a>(
    fits: impl Iterator<Item = &'a ShippedFit>,
    judge: Option<&Judge>,
    games: SpeedAndPool,
) -> Option<&'a ShippedFit> {
    fits.min_by_key(|fit| {
        let is_other_judge = judge.is_some_and(|judge| !fit.is_for(judge));
        let is_other_engine = judge.is_some_and(|judge| !fit.engine().matches(&judge.engine));
        let has_other_name = judge.is_some_and(|judge| fit.build.0 != judge.engine.name);
        (is_other_judge, fit.games.0 != games.0, fit.games.1 != games.1, is_other_engine, has_other_name)
    })
}

/// The reference engine's fit under this plan or, without one, under a plan like it. Its q serves other engines and
/// trait models as well as one of their own does.
pub(super) fn nearest_in_plan(plan: &Plan) -> Option<&'static ShippedFit> {
    defaults().filter(|fit| fit.build == STOCKFISH_17_1).min_by_key(|fit| {
        let own = fit.judge().plan;
        (
            own != *plan,
            own.candidates.is_some() != plan.candidates.is_some(),
            own.long.is_some() != plan.long.is_some(),
        )
    })
}

impl Fit {
    /// The shipped fit with this name, such as `sf15.1-screen`.
    pub(crate) fn shipped(name: &str) -> Option<Fit> {
        named(name).map(ShippedFit::load)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::analysis::{Corpus, Rules};
    use crate::fit::models;
    use crate::rating::ModelRating;

    #[test]
    fn every_shipped_file_is_listed_under_its_own_keys_and_reads_back_unchanged() {
        assert_eq!(std::fs::read_dir("fits").unwrap().count(), ALL.len());
        for listed in ALL {
            let (fit, name) = (listed.load(), listed.name);
            assert_eq!(
                (fit.name(), &*fit.id, fit.judge(), fit.provenance.players),
                (name, listed.id, &listed.judge(), listed.players)
            );
            assert_eq!((fit.speed, fit.server.unwrap_or(RatingPool::Fide)), listed.games, "{name}");
            assert_eq!(json!(fit.trained.definition()), json!(models::get(listed.model)), "{name}");
            assert_eq!(name.split('-').nth(1), Some(listed.plan));
            // The fits of Regan's models are validated in folds as they are made, and the others by a table.
            let has_table = std::path::Path::new(&format!("validation/{name}.csv")).exists();
            assert!(fit.validation.is_some() && (has_table || name.split('-').count() > 2), "{name}");
            assert!(fit.to_json().lines().eq(listed.file.lines()), "{name}");
        }
    }

    #[test]
    fn the_nearest_fit_is_chosen_by_its_keys_without_parsing_any() {
        let (rapid, online) = ((Speed::Rapid, RatingPool::Fide), (Speed::Rapid, RatingPool::Lichess));
        let fits = [
            ("a", STOCKFISH_15_1, CLASSICAL_FIDE),
            ("b", STOCKFISH_15_1, rapid),
            ("c", STOCKFISH_15_1, online),
            ("d", STOCKFISH_17_1, CLASSICAL_FIDE),
        ]
        .map(|(name, build, games)| ShippedFit { name, build, games, file: "no JSON", ..ALL[0] });
        let chosen = |judge: Option<&Judge>, games| nearest_of(fits.iter(), judge, games).unwrap().name;
        let (old, new) = (fits[0].judge(), fits[3].judge());
        assert_eq!([CLASSICAL_FIDE, rapid, online].map(|games| chosen(Some(&old), games)), ["a", "b", "c"]);
        assert_eq!([chosen(Some(&new), rapid), chosen(None, rapid)], ["d", "b"]);
        assert_eq!(chosen(Some(&Judge { plan: Plan::full(), ..new }), CLASSICAL_FIDE), "d");
    }

    #[test]
    fn reasons_add_up_to_the_difference_in_log_odds() {
        let (fit, rating) = (Fit::shipped("sf15.1-screen").unwrap(), ModelRating(1900.0));
        let model = fit.trained.model();
        for turn in &Corpus::read(&["games/sample.jsonl.zst"]).unwrap().sides(&Rules::default())[0].turns {
            let p = model.prepare(&turn.situation).probabilities(rating);
            let reasons = model.reasons(&turn.situation, &p, rating).unwrap();
            let total = |index: usize| reasons[index].values().sum::<f64>();
            for index in (1..p.len()).filter(|&index| p[index].min(p[0]) > 0.01) {
                assert!(((p[index] / p[0]).ln() - (total(index) - total(0))).abs() < 1e-3);
            }
        }
    }
}
