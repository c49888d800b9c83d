//! Fit files: one JSON object. See `docs/formats.md`.

use std::collections::BTreeMap;
use std::io;

use serde::{Deserialize, Serialize};
use serde_json::ser::{Formatter, PrettyFormatter};

use super::fitted::VarianceModels;
use super::provenance::Provenance;
use super::rating_map::RatingMap;
use super::reference::ReferenceSet;
use super::trained::Trained;
use super::{Fit, FitError};
use crate::analysis::{Judge, Rules};
use crate::games::pool::{RatingPool, RatingScale};
use crate::games::{Speed, source::Digest};
use crate::scoring::constants::TestConstants;
use crate::scoring::correction::Correction;
use crate::scoring::definitions::Test;
use crate::scoring::engine_move::EngineMoveModel;
use crate::scoring::second_engine::SecondEngineModel;
use crate::scoring::variance::VarianceModel;

const FORMAT: &str = "touchstone-fit";
/// A fit is written in version 1 if that can hold it, so that earlier releases can still read it.
const VERSION: u32 = 2;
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
    name: String,
    #[serde(flatten)]
    judge: Judge,
    rules: Rules,
    #[serde(rename = "pace")]
    speed: Speed,
    #[serde(default, rename = "pool")]
    scale: RatingScale,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    server: Option<RatingPool>,
    ratings: [f64; 2],
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rating_map: Option<RatingMap>,
    provenance: Provenance,
    validation: Option<serde_json::Value>,
    #[serde(rename = "noise")]
    variances: VarianceModels,
    second_engines: BTreeMap<String, SecondEngineModel>,
    reference: Option<ReferenceSet>,
    #[serde(default = "TestConstants::first")]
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
        let foreign = || FitError::File("it is not a fit file; `touchstone calibrate` makes one".to_owned());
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
        let Unchecked(fit) = serde_json::from_str(text).map_err(|error| damaged(&error))?;
        fit.fault().map_or(Ok(fit), |fault| Err(damaged(&fault)))
    }

    /// What is wrong with a fit that was read, if anything.
    fn fault(&self) -> Option<&'static str> {
        let (predictor, VarianceModels { classic, overall, strength, tests, rating_free, time_use }) =
            (self.predictor(), &self.variances);
        let has_its_tests = overall.is_some() == predictor.can_expect(Test::Overall)
            && rating_free.is_some() == (overall.is_some() && self.constants.stronger_elo.is_some())
            && tests
                .keys()
                .all(|&test| predictor.can_expect(test) && Test::listed().any(|listed| listed == test))
            && IN_EVERY_VERSION.iter().all(|test| tests.contains_key(test) == predictor.can_expect(*test));
        let of_second_engines = self.second_engines.values().map(|model| &model.variance);
        let mut variances = tests
            .values()
            .chain([classic, strength])
            .chain(overall)
            .chain(rating_free)
            .chain(of_second_engines);
        [
            (self.constants.are_possible(), "the constants of its tests are impossible"),
            (self.rating_map.iter().all(RatingMap::is_possible), "its rating map is impossible"),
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

    /// The earliest version of the format that can hold it.
    fn version(&self) -> u32 {
        let has_first_model =
            self.trained.as_traits().is_none_or(|model| model.definition.is_first_edition());
        if has_first_model && self.constants.are_first_edition() && !self.rules.without_memory {
            1
        } else {
            VERSION
        }
    }

    /// The digest of its file, which tells it from another fit of the same name.
    pub(crate) fn digest(&self) -> Digest {
        let blake3 = Some(blake3::hash(self.to_json().as_bytes()).to_string());
        Digest { file: format!("the fit {}", self.name), blake3 }
    }

    /// The text of a fit file. A model with a closure for a part is written, but cannot be read back.
    pub fn to_json(&self) -> String {
        let mut text = Vec::new();
        let stored =
            Stored { header: Header { format: FORMAT.to_owned(), version: self.version() }, fit: self };
        let mut serializer =
            serde_json::Serializer::with_formatter(&mut text, RowsOnOneLine(PrettyFormatter::new()));
        stored.serialize(&mut serializer).expect("a fit has only strings for keys");
        String::from_utf8_lossy(&text).into_owned() + "\n"
    }
}

/// Indents objects but not arrays, so that a row of weights can be read and compared as one line.
struct RowsOnOneLine(PrettyFormatter<'static>);

impl Formatter for RowsOnOneLine {
    fn begin_object<W: ?Sized + io::Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.0.begin_object(out)
    }

    fn end_object<W: ?Sized + io::Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.0.end_object(out)
    }

    fn begin_object_key<W: ?Sized + io::Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.0.begin_object_key(out, first)
    }

    fn begin_object_value<W: ?Sized + io::Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.0.begin_object_value(out)
    }

    fn end_object_value<W: ?Sized + io::Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.0.end_object_value(out)
    }
}
