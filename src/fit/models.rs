//! The model definitions in `models/`, which are built into the program.

use crate::model::{Model, ReganModel};

/// The model of the default fits, which is also fitted unless another is named.
pub(crate) const DEFAULT: &str = "board-traits";

const MODELS: [(&str, &str); 6] = [
    ("board-traits", include_str!("../../models/board-traits.toml")),
    ("traits", include_str!("../../models/traits.toml")),
    ("basic", include_str!("../../models/basic.toml")),
    ("depth-mixture", include_str!("../../models/depth-mixture.toml")),
    ("ridge", include_str!("../../models/ridge.toml")),
    ("one-parameter", include_str!("../../models/one-parameter.toml")),
];

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    MODELS.iter().map(|(name, _)| *name)
}

pub(crate) fn get(name: &str) -> Option<Model> {
    let (_, text) = MODELS.iter().find(|(known, _)| *known == name)?;
    Some(Model::from_toml(text).expect("shipped models are tested"))
}

pub(crate) fn basic() -> ReganModel {
    let Some(Model::Talk(model)) = get("basic") else { unreachable!("shipped models are tested") };
    model
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_model_file_is_built_in_under_its_name() {
        let files: Vec<_> = std::fs::read_dir("models").unwrap().map(|file| file.unwrap().path()).collect();
        assert_eq!(files.len(), MODELS.len());
        for file in files {
            let read = Model::from_toml(&std::fs::read_to_string(&file).unwrap()).unwrap();
            let built_in = get(file.file_stem().unwrap().to_str().unwrap()).unwrap();
            assert_eq!(serde_json::json!(read), serde_json::json!(built_in));
        }
    }
}
