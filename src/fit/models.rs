//! The model definitions in `models/`, which are built into the program.

use crate::model::{Model, ReganModel};

/// The model that is fitted unless another is named. That of the default fits would leave out every speed and pool with
/// few players, and scripts rely on `calibrate` taking all their games.
pub(crate) const DEFAULT: &str = "traits";

const MODELS: [(&str, &str); 6] = [
    ("board-traits", include_str!("../../models/board-traits.toml")),
    ("traits", include_str!("../../models/traits.toml")),
    ("basic", include_str!("../../models/basic.toml")),
    ("depth-mixture", include_str!("../../models/depth-mixture.toml")),
    ("ridge", include_str!("../../models/ridge.toml")),
    ("one-parameter", include_str!("../../models/one-parameter.toml")),
];

/// Each former name, which still works, and today's.
const RENAMED: [(&str, &str); 1] = [("full", "depth-mixture")];

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    MODELS.iter().map(|(name, _)| *name)
}

/// Today's name for a model that may be given by its former one.
pub(crate) fn current_name(name: &str) -> &str {
    RENAMED.iter().find(|(former, _)| *former == name).map_or(name, |(_, current)| current)
}

/// The name under which a model was first released, and which JSON gives it unless the user named it.
pub(crate) fn released_name(name: &str) -> &str {
    RENAMED.iter().find(|(_, current)| *current == name).map_or(name, |(former, _)| former)
}

pub(crate) fn get(name: &str) -> Option<Model> {
    let (_, text) = MODELS.iter().find(|(known, _)| *known == current_name(name))?;
    Some(Model::from_toml(text).expect("shipped models are tested"))
}

pub(super) fn basic() -> ReganModel {
    let Some(Model::Talk(model)) = get("basic") else { unreachable!("shipped models are tested") };
    model
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_model_file_is_built_in_under_its_name() {
        let files: Vec<_> = std::fs::read_dir("models").unwrap().map(|file| file.unwrap().path()).collect();
        assert_eq!(files.len(), MODELS.len() + RENAMED.len());
        for file in files {
            let read = Model::from_toml(&std::fs::read_to_string(&file).unwrap()).unwrap();
            let built_in = get(file.file_stem().unwrap().to_str().unwrap()).unwrap();
            assert_eq!(serde_json::json!(read), serde_json::json!(built_in));
        }
    }
}
