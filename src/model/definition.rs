//! Models as users define them, in TOML.

use std::fmt;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::board::BoardNetwork;
use super::{ModelError, NetworkSettings, ReganModel};

const VERSIONS: RangeInclusive<i64> = 1..=3;

/// A model of move choice, before it is fitted.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[non_exhaustive]
#[expect(clippy::large_enum_variant, reason = "a run has only a few models")]
pub enum Model {
    /// One of Regan's models.
    Talk(ReganModel),
    /// The trait model: small neural networks on the engine's values and on features of each move.
    Traits(NetworkSettings),
}

impl Model {
    /// Reads a definition such as those in `models/`.
    ///
    /// # Errors
    /// If it is not valid, or is from a newer version.
    pub fn from_toml(text: &str) -> Result<Model, ModelError> {
        let mut table: toml::Table =
            text.parse().map_err(|error: toml::de::Error| ModelError(error.to_string()))?;
        let is_known =
            |version: &toml::Value| version.as_integer().is_some_and(|number| VERSIONS.contains(&number));
        if let Some(version) = table.remove("version").filter(|version| !is_known(version)) {
            return Err(ModelError(format!(
                "it has version {version}, and this program reads up to `version = {}`; correct that, or upgrade Touchstone",
                VERSIONS.end()
            )));
        }
        // Version 2 could ask for a rating map, which every fit now has.
        table.remove("rating_map");
        table.entry("kind").or_insert("talk".into());
        table.try_into::<Model>().map_err(|error| ModelError(error.to_string().trim().replace('\n', " ")))
    }

    pub(crate) fn board(&self) -> Option<&'static BoardNetwork> {
        if let Model::Traits(settings) = self { settings.sources().board } else { None }
    }
}

impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Model::Talk(talk) => talk.fmt(f),
            Model::Traits(settings) if settings.board.is_some() => {
                f.write_str("the trait model with a board network")
            }
            Model::Traits(_) => f.write_str("the trait model"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn serde_refuses_what_a_model_file_may_not_hold() {
        let talk = r#""kind": "talk", "curve": "inverse-exp", "relation": "shares", "scale": "log""#;
        let traits = r#""kind": "traits", "epochs": 5, "learning_rate": 0.01, "weight_decay": 1"#;
        let read = |kind, more| serde_json::from_str::<Model>(&format!("{{{kind}, {more}}}"));
        for (kind, good, bad, cause) in [
            (talk, r#""floor": 0.1"#, r#""floor": 1"#, "the floor must"),
            (talk, r#""depths": [2, 4]"#, r#""depths": [0]"#, "depths must"),
            (traits, r#""pairs": 1"#, r#""pairs": 0"#, "pairs must"),
        ] {
            assert!(read(kind, good).is_ok(), "{good}");
            assert!(read(kind, bad).is_err_and(|error| error.to_string().contains(cause)), "{bad}");
        }
    }
}
