//! Fit files: one JSON object. See `docs/formats.md`.

mod migration;
mod text;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use self::migration::EarlierFit;
use self::text::{id_of, text_of};
use super::fitted::VarianceModels;
use super::provenance::Provenance;
use super::rating_map::RatingMap;
use super::reference::ReferenceSet;
use super::track_record::TrackRecord;
use super::trained::Trained;
use super::{Fit, FitError};
use crate::analysis::{Judge, Rules};
use crate::games::{RatingPool, rating_scale::RatingScale};
use crate::games::{Speed, source::Digest};
use crate::problem::{Problem, Remedy};
use crate::scoring::constants::TestConstants;
use crate::scoring::correction::Correction;
use crate::scoring::definitions::Test;
use crate::scoring::engine_move::EngineMoveModel;
use crate::scoring::second_engine::SecondEngineModel;
use crate::scoring::variance::VarianceModel;

const FORMAT: &str = "touchstone-fit";
const VERSION: u32 = 3;
/// A fit must have error bars for each of these tests that it can expect. It may lack any later test.
const IN_EVERY_VERSION: [Test; 6] = [
    Test::MoveMatch,
    Test::EqualValue,
    Test::ScaledError,
    Test::SwingCredit,
    Test::Occasional,
    Test::Critical,
];

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u32,
}

/// `Fit` has no serde traits of its own, so that none is read without its version and the checks.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Fit")]
struct Fields {
    id: String,
    name: String,
    #[serde(flatten)]
    judge: Judge,
    rules: Rules,
    #[serde(rename = "pace")]
    speed: Speed,
    #[serde(rename = "pool")]
    scale: RatingScale,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    server: Option<RatingPool>,
    ratings: [f64; 2],
    rating_map: RatingMap,
    provenance: Provenance,
    validation: Option<TrackRecord>,
    #[serde(rename = "noise")]
    variances: VarianceModels,
    second_engines: BTreeMap<String, SecondEngineModel>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    any_engine: Option<SecondEngineModel>,
    reference: Option<ReferenceSet>,
    constants: TestConstants,
    correction: Option<Correction>,
    #[serde(rename = "assistant")]
    engine_moves: Option<EngineMoveModel>,
    #[serde(rename = "model")]
    trained: Trained,
}

#[derive(Deserialize)]
struct Unchecked(#[serde(with = "Fields")] Fit);

#[derive(Serialize)]
struct Stored<'a> {
    #[serde(flatten)]
    header: Header,
    #[serde(flatten, with = "Fields")]
    fit: &'a Fit,
}

impl Fit {
    /// Reads a fit file's text.
    ///
    /// # Errors
    /// If it is no fit, is damaged, or is from a newer version.
    pub fn from_json(text: &str) -> Result<Fit, FitError> {
        let foreign = || FitError::from(Problem::failure("it is not a fit file", Remedy::Calibrate));
        let damaged = |cause: &dyn std::fmt::Display| {
            FitError::File(format!("it is damaged ({cause}); copy it or calibrate again"))
        };
        let header: Header = serde_json::from_str(text)
            .map_err(|error| if text.contains(FORMAT) { damaged(&error) } else { foreign() })?;
        if header.format != FORMAT {
            return Err(foreign());
        }
        if header.version > VERSION {
            return Err(FitError::File(format!(
                "it has format version {}, and this program reads up to {VERSION}; upgrade Touchstone",
                header.version
            )));
        }
        let read = match header.version {
            VERSION => serde_json::from_str(text).map(|Unchecked(fit)| fit),
            _ => serde_json::from_str::<EarlierFit>(text).map(|earlier| earlier.into_fit(id_of(text))),
        };
        let fit = read.map_err(|error| damaged(&error))?;
        fit.fault().map_or(Ok(fit), |fault| Err(damaged(&fault)))
    }

    /// What is wrong with a fit that was read, if anything.
    fn fault(&self) -> Option<&'static str> {
        let (predictor, VarianceModels { classic, ratios, strength, tests, time_use }) =
            (self.predictor(), &self.variances);
        let has_its_tests = ratios.is_some() == predictor.can_expect(Test::Overall)
            && tests
                .keys()
                .all(|&test| predictor.can_expect(test) && Test::listed().any(|listed| listed == test))
            && IN_EVERY_VERSION.iter().all(|test| tests.contains_key(test) == predictor.can_expect(*test));
        let of_second_engines =
            self.second_engines.values().chain(&self.any_engine).map(|model| &model.variance);
        let mut variances = tests.values().chain([classic, strength]).chain(ratios).chain(of_second_engines);
        [
            (
                !self.id.is_empty() && self.id.chars().all(|c| c.is_ascii_alphanumeric()),
                "its id is not letters and digits",
            ),
            (self.ratings[0] <= self.ratings[1], "its lowest rating is above its highest"),
            (self.constants.are_possible(), "the constants of its tests are impossible"),
            (self.rating_map.is_possible(), "its rating map is impossible"),
            (has_its_tests, "its error bars do not match its tests"),
            (variances.all(VarianceModel::is_possible), "a variance is not positive"),
            (time_use.iter().all(|pool| pool.null.sd > 0.0), "the spread of time use is not positive"),
            (
                self.reference.iter().all(ReferenceSet::is_possible),
                "its reference positions or their line are impossible",
            ),
        ]
        .into_iter()
        .find_map(|(is_sound, fault)| (!is_sound).then_some(fault))
    }

    /// Gives a new fit its id.
    pub(super) fn with_new_id(self) -> Fit {
        Fit { id: id_of(&self.to_json()), ..self }
    }

    /// The digest of its file, which tells it from another fit of the same name.
    pub(crate) fn digest(&self) -> Digest {
        let blake3 = Some(blake3::hash(self.to_json().as_bytes()).to_string());
        Digest { file: format!("the fit {}", self.name), blake3 }
    }

    /// The text of a fit file. A model with a closure for a part is written, but cannot be read back.
    pub fn to_json(&self) -> String {
        text_of(&Stored { header: Header { format: FORMAT.to_owned(), version: VERSION }, fit: self })
    }
}
