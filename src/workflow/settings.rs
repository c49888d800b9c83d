//! The user's defaults for the engine and the cache. See `docs/installing.md`.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use serde::Deserialize;

use crate::engine::Engine;
use crate::games::source;
use crate::problem::{Problem, Remedy};

pub(crate) const ENGINE_VARIABLE: &str = "TOUCHSTONE_ENGINE";
const CACHE_VARIABLE: &str = "TOUCHSTONE_CACHE";
const VERSION: i64 = 1;
const MOST_BYTES: u64 = 1 << 20;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Settings {
    engine: Option<PathBuf>,
    cache: Option<PathBuf>,
}

fn named_or_set(named: Option<&Path>, variable: &str) -> Option<PathBuf> {
    named
        .map(Path::to_owned)
        .or_else(|| std::env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from))
}

impl Settings {
    /// The file that `TOUCHSTONE_CONFIG` names, which must exist, or else the usual one. Empty means none.
    pub fn path() -> Option<PathBuf> {
        match std::env::var_os("TOUCHSTONE_CONFIG") {
            Some(named) => (!named.is_empty()).then(|| named.into()),
            None => Some(dirs::config_dir()?.join("touchstone").join("config.toml")),
        }
    }

    fn load() -> anyhow::Result<Settings> {
        let is_named = std::env::var_os("TOUCHSTONE_CONFIG").is_some();
        let Some(path) = Settings::path().filter(|path| is_named || path.exists()) else {
            return Ok(Settings::default());
        };
        Settings::read(&path).with_context(|| format!("cannot use the settings in {}", path.display()))
    }

    fn read(path: &Path) -> anyhow::Result<Settings> {
        let text = io::read_to_string(source::text(File::open(path)?.take(MOST_BYTES)))?;
        let mut table: toml::Table =
            text.parse().context("write lines such as engine = 'PATH', with single quotes")?;
        let version = table.remove("version").map_or(Some(VERSION), |version| version.as_integer());
        ensure!(
            version == Some(VERSION),
            "this program reads only `version = {VERSION}`; for a later one, upgrade Touchstone"
        );
        let Settings { engine, cache } = table.try_into()?;
        let place = |written: PathBuf| match written.strip_prefix("~").ok().zip(dirs::home_dir()) {
            Some((rest, home)) => home.join(rest),
            None => path.with_file_name("").join(written),
        };
        // A bare name is sought like one after --engine.
        let engine =
            engine.map(|engine| if engine.components().count() > 1 { place(engine) } else { engine });
        Ok(Settings { engine, cache: cache.map(place) })
    }

    /// The cache folder that is `named`, or else that of the environment, the settings file or the system.
    pub fn cache(named: Option<&Path>) -> anyhow::Result<PathBuf> {
        if let Some(folder) = named_or_set(named, CACHE_VARIABLE) {
            return Ok(folder);
        }
        let folder = Settings::load()?.cache.or(dirs::cache_dir().map(|folder| folder.join("touchstone")));
        folder.context(Problem::failure("this user has no cache folder", Remedy::MoveCache))
    }

    /// The engine that is `named`, or else any that the environment or the settings file names.
    pub fn engine(named: Option<&Path>) -> anyhow::Result<Option<Engine>> {
        if let Some(path) = named_or_set(named, ENGINE_VARIABLE) {
            return Ok(Some(Engine::at(path)?));
        }
        Settings::load()?.engine.map(Engine::at).transpose().with_context(|| {
            format!("cannot use the engine in {}", Settings::path().unwrap_or_default().display())
        })
    }
}
