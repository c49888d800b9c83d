//! Which program to run as the engine, and how.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::EngineError;
use crate::cancel::Cancel;

/// Other engines that are worth listing, as their packages name them.
const OTHERS: [&str; 7] =
    ["fairy-stockfish", "ethereal-chess", "glaurung", "toga2", "fruit", "lc0", "berserk"];

/// A UCI engine on this machine. Nothing runs until there is something to analyse.
#[derive(Clone, Debug)]
pub(crate) struct Engine {
    path: PathBuf,
    pub(crate) arguments: Vec<String>,
    pub(crate) options: BTreeMap<String, String>,
    pub(crate) timeout: Duration,
    /// Aborts the engine's searches when the job is cancelled.
    pub(crate) cancel: Cancel,
    /// Whether it runs at a low priority, so that the machine stays usable.
    pub(crate) in_background: bool,
}

impl Engine {
    /// How long a search may make no progress, unless [`Engine::timeout`] sets another limit.
    pub(crate) const TIMEOUT: Duration = Duration::from_secs(60);

    /// Each Stockfish once: first any from `touchstone engine install`, then those on `PATH` or in the folders that
    /// Debian, Homebrew and winget install to.
    pub(crate) fn stockfishes() -> Vec<Engine> {
        let mut seen = HashSet::new();
        stockfishes().filter(|engine| seen.insert(engine.path.canonicalize().ok())).collect()
    }

    /// The other known engines.
    pub(crate) fn others() -> impl Iterator<Item = Engine> {
        OTHERS.into_iter().filter_map(|name| Engine::at(name).ok())
    }

    /// Whether `touchstone engine install` put it where it is.
    pub(crate) fn is_installed(&self) -> bool {
        let real = |folder: &Path| folder.canonicalize().ok();
        install_folder()
            .and_then(|folder| real(&folder))
            .is_some_and(|folder| self.path.parent().and_then(real) == Some(folder))
    }

    /// The engine at a path, or with a bare name such as `toga2`.
    ///
    /// # Errors
    /// If there is no such program.
    pub fn at(program: impl AsRef<Path>) -> Result<Engine, EngineError> {
        let program = program.as_ref();
        let search = std::env::join_paths(folders()).ok();
        let here = std::env::current_dir().unwrap_or_default();
        let path = which::which_in(program, search, &here)
            .or_else(|_| which::which(here.join(program)))
            .map_err(|_| EngineError::NotFound(program.to_owned()))?;
        Ok(Engine {
            path,
            arguments: Vec::new(),
            options: BTreeMap::new(),
            timeout: Engine::TIMEOUT,
            cancel: Cancel::default(),
            in_background: false,
        })
    }

    /// The program's path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Adds a command-line argument, such as the `--uci` that some engines need.
    #[must_use]
    pub fn argument(mut self, argument: impl Into<String>) -> Engine {
        self.arguments.push(argument.into());
        self
    }

    /// Sets a UCI option. Options are part of the engine's identity.
    #[must_use]
    pub fn option(mut self, name: impl Into<String>, value: impl Into<String>) -> Engine {
        self.options.insert(name.into(), value.into());
        self
    }

    /// Sets how long a search may make no progress before the engine counts as hung (60 s).
    #[must_use]
    pub fn timeout(mut self, timeout: Duration) -> Engine {
        self.timeout = timeout;
        self
    }
}

/// Where installed engines go. [`Engine::stockfishes`] looks there first.
pub(crate) fn install_folder() -> Option<PathBuf> {
    let named = std::env::var_os("TOUCHSTONE_ENGINES").map(PathBuf::from);
    named.or_else(|| Some(dirs::data_local_dir()?.join("touchstone").join("engines")))
}

fn stockfishes() -> impl Iterator<Item = Engine> {
    // Reverse order of file names, which usually puts the latest version first.
    let files = |folder: PathBuf| {
        let mut found: Vec<PathBuf> =
            folder.read_dir().into_iter().flatten().flatten().map(|file| file.path()).collect();
        found.sort();
        found.into_iter().rev()
    };
    let is_named_like_a_download = |path: &PathBuf| {
        path.file_name().is_some_and(|name| name.to_string_lossy().to_lowercase().starts_with("stockfish"))
    };
    let installed = install_folder().into_iter().flat_map(files);
    let paths = installed
        .chain(["stockfish".into()])
        .chain(folders().into_iter().flat_map(files).filter(is_named_like_a_download));
    paths.filter_map(|path| Engine::at(path).ok())
}

fn folders() -> Vec<PathBuf> {
    let mut folders: Vec<PathBuf> =
        std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).collect();
    if cfg!(windows) {
        let winget = dirs::data_local_dir().unwrap_or_default().join("Microsoft/WinGet");
        folders.push(winget.join("Links"));
        let packages = winget.join("Packages").read_dir().into_iter().flatten().flatten();
        folders.extend(packages.map(|package| package.path().join("stockfish")));
    } else {
        let usual = [
            "/usr/games",
            "/usr/local/games",
            "/usr/local/bin",
            "/opt/homebrew/bin",
            "/home/linuxbrew/.linuxbrew/bin",
        ];
        folders.extend(usual.map(PathBuf::from));
    }
    folders
}
