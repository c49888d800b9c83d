//! The user's defaults for the engine and the cache. See `docs/installing.md`.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use serde::Deserialize;

use crate::engine::Engine;
use crate::games::source;

pub(super) const ENGINE_VARIABLE: &str = "TOUCHSTONE_ENGINE";
const VERSION: i64 = 1;
const MOST_BYTES: u64 = 1 << 20;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Config {
    pub engine: Option<PathBuf>,
    pub cache: Option<PathBuf>,
}

impl Config {
    /// The file that `TOUCHSTONE_CONFIG` names, which must exist, or else the usual one. Empty means none.
    pub fn path() -> Option<PathBuf> {
        match std::env::var_os("TOUCHSTONE_CONFIG") {
            Some(named) => (!named.is_empty()).then(|| named.into()),
            None => Some(dirs::config_dir()?.join("touchstone").join("config.toml")),
        }
    }

    pub fn load() -> anyhow::Result<Config> {
        let is_named = std::env::var_os("TOUCHSTONE_CONFIG").is_some();
        let Some(path) = Config::path().filter(|path| is_named || path.exists()) else {
            return Ok(Config::default());
        };
        Config::read(&path).with_context(|| format!("cannot use the settings in {}", path.display()))
    }

    fn read(path: &Path) -> anyhow::Result<Config> {
        let text = io::read_to_string(source::text(File::open(path)?.take(MOST_BYTES)))?;
        let mut table: toml::Table =
            text.parse().context("write lines such as engine = 'PATH', with single quotes")?;
        let version = table.remove("version").map_or(Some(VERSION), |version| version.as_integer());
        ensure!(
            version == Some(VERSION),
            "this program reads only `version = {VERSION}`; for a later one, upgrade Touchstone"
        );
        let Config { engine, cache } = table.try_into()?;
        let place = |written: PathBuf| match written.strip_prefix("~").ok().zip(dirs::home_dir()) {
            Some((rest, home)) => home.join(rest),
            None => path.with_file_name("").join(written),
        };
        // A bare name is sought like one after --engine.
        let engine =
            engine.map(|engine| if engine.components().count() > 1 { place(engine) } else { engine });
        Ok(Config { engine, cache: cache.map(place) })
    }

    /// The engine that a flag or the environment has `named`, or else the settings, or else Stockfish.
    pub fn engine(named: Option<&Path>) -> anyhow::Result<Engine> {
        if let Some(path) = named {
            return Ok(Engine::at(path)?);
        }
        let Some(path) = Config::load()?.engine else { return Ok(Engine::find()?) };
        Engine::at(path).with_context(|| {
            format!("cannot use the engine in {}", Config::path().unwrap_or_default().display())
        })
    }
}
