//! Engines to compare, as users name them: in one argument each, or in a TOML file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::analysis::searcher::Answers;
use crate::cli::remedy::worded;
use crate::engine::{Engine, EngineError, Limit, query::Query};

const VERSION: u32 = 1;
/// Hair's estimate of the Elo gained by doubling the time.
const ELO_A_DOUBLING: f64 = 120.0;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Entrant {
    path: PathBuf,
    pub name: Option<String>,
    /// Engines of one family share ancestry.
    pub family: Option<String>,
    pub elo: Option<f64>,
    #[serde(default)]
    args: Vec<String>,
    #[serde(default)]
    options: BTreeMap<String, toml::Value>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    version: Option<u32>,
    engine: Vec<Entrant>,
}

impl FromStr for Entrant {
    type Err = String;

    /// `PATH[,name=…][,family=…][,elo=…][,arg=…][,option.NAME=…]`
    fn from_str(text: &str) -> Result<Entrant, String> {
        let (path, settings) =
            text.split_once(',').filter(|_| !Path::new(text).is_file()).unwrap_or((text, ""));
        let mut entrant = Entrant { path: path.into(), ..Entrant::default() };
        for setting in settings.split(',').filter(|setting| !setting.trim().is_empty()) {
            let (key, value) =
                setting.split_once('=').map_or(("", ""), |(key, value)| (key.trim(), value.trim()));
            match (key, key.strip_prefix("option.")) {
                ("name", _) => entrant.name = Some(value.to_owned()),
                ("family", _) => entrant.family = Some(value.to_owned()),
                ("elo", _) => {
                    entrant.elo = Some(value.parse().map_err(|_| format!("elo={value} is not a number"))?)
                }
                ("arg", _) => entrant.args.push(value.to_owned()),
                (_, Some(option)) => drop(entrant.options.insert(option.to_owned(), value.into())),
                _ => {
                    return Err(format!(
                        "\"{setting}\" is none of name=, family=, elo=, arg= and option.NAME="
                    ));
                }
            }
        }
        Ok(entrant)
    }
}

impl Entrant {
    /// Reads a file of engines. A path is taken relative to `folder`, the file's folder, if it exists there.
    pub fn from_toml(text: &str, folder: &Path) -> Result<Vec<Entrant>, String> {
        let File { version, engine } = toml::from_str(text).map_err(|error| error.to_string())?;
        if version.is_some_and(|version| version > VERSION) {
            return Err(format!("this program reads up to `version = {VERSION}`; upgrade Touchstone"));
        }
        let placed = |entrant: Entrant| {
            let beside = Some(folder.join(&entrant.path)).filter(|path| path.is_file());
            Entrant { path: beside.unwrap_or(entrant.path), ..entrant }
        };
        Ok(engine.into_iter().map(placed).collect())
    }

    pub fn engine(&self) -> Result<Engine, EngineError> {
        let engine = self.args.iter().fold(Engine::at(&self.path)?, Engine::argument);
        let text = |value: &toml::Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        Ok(self.options.iter().fold(engine, |engine, (name, value)| engine.option(name, text(value))))
    }
}

/// Increases a time or node limit to compensate an engine that is `behind_elo` points weaker.
pub(crate) fn scaled(limit: Limit, behind_elo: f64) -> Limit {
    let scale = |amount: u64| (amount as f64 * (behind_elo / ELO_A_DOUBLING).exp2()).round() as u64;
    match limit {
        Limit::Milliseconds(milliseconds) => Limit::Milliseconds(scale(milliseconds)),
        Limit::Nodes(nodes) => Limit::Nodes(scale(nodes)),
        Limit::Depth(_) => limit,
    }
}

/// A position in which an engine gave no move. It counts neither for nor against that engine.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Failure {
    pub engine: String,
    pub position: String,
    pub cause: String,
}

impl Failure {
    pub const EVERYWHERE: &str = "all";

    pub fn everywhere(engine: &str, error: &EngineError) -> Failure {
        Failure {
            engine: engine.to_owned(),
            position: Failure::EVERYWHERE.to_owned(),
            cause: worded(&error.problem()),
        }
    }

    /// Separates an engine's answers from its failures.
    pub fn sift<T>(
        engine: &str,
        queries: &[&Query],
        answers: Answers<T>,
        failures: &mut Vec<Failure>,
    ) -> Vec<Option<T>> {
        let sift = |(outcome, query): (Result<T, EngineError>, &&Query)| {
            let failure = |error: EngineError| Failure {
                engine: engine.to_owned(),
                position: query.text.clone(),
                cause: worded(&error.problem()),
            };
            outcome.map_err(|error| failures.push(failure(error))).ok()
        };
        answers.outcomes.into_iter().zip(queries).map(sift).collect()
    }
}
