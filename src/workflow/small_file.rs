//! Reading the small files that a request names: models, fits, corrections and tables.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, ensure};

use crate::games::source;
use crate::problem::Problem;

const MAX_FILE_BYTES: u64 = 64 << 20;

/// The text of a model or fit file, where `name` is none of the `shipped` ones.
pub(super) fn read_file<'a>(
    kind: &str,
    name: &str,
    shipped: impl Iterator<Item = &'a str>,
) -> anyhow::Result<String> {
    let known = shipped.collect::<Vec<_>>().join(", ");
    ensure!(
        Path::new(name).exists(),
        Problem::bad_request(format!(
            "there is no {kind} or file \"{name}\"; the shipped {kind}s are {known}"
        ))
    );
    read_text(kind, Path::new(name))
}

/// The text of a small file, which may be compressed.
pub(super) fn read_text(kind: &str, path: &Path) -> anyhow::Result<String> {
    let (mut text, name) = (String::new(), path.display());
    let load = |text: &mut String| -> anyhow::Result<usize> {
        let plain = niffler::from_path(path)?.0.take(MAX_FILE_BYTES);
        Ok(source::text(plain).read_to_string(text)?)
    };
    let length = load(&mut text).with_context(|| format!("cannot read the {kind} {name}"))?;
    ensure!(
        (length as u64) < MAX_FILE_BYTES,
        "{name} is larger than the limit of 64 MiB; is it a {kind} file?"
    );
    Ok(text)
}
