//! Which program to run as the engine, and how.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::EngineError;

/// A UCI engine on this machine. Nothing runs until there is something to analyse.
#[derive(Clone, Debug)]
pub struct Engine {
    path: PathBuf,
    pub(crate) arguments: Vec<String>,
    pub(crate) options: BTreeMap<String, String>,
    pub(crate) timeout: Duration,
}

impl Engine {
    /// The Stockfish on `PATH`, or in the folders that Debian, Homebrew and winget install to.
    ///
    /// # Errors
    /// If there is none.
    pub fn find() -> Result<Engine, EngineError> {
        let named_like_a_download = || {
            let files = folders().into_iter().filter_map(|folder| folder.read_dir().ok()).flatten().flatten();
            let mut found: Vec<PathBuf> = files
                .filter(|file| file.file_name().to_string_lossy().to_lowercase().starts_with("stockfish"))
                .map(|file| file.path())
                .collect();
            found.sort();
            found.iter().find_map(|path| Engine::at(path).ok())
        };
        Engine::at("stockfish").ok().or_else(named_like_a_download).ok_or(EngineError::NotInstalled)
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
        Ok(Engine { path, arguments: Vec::new(), options: BTreeMap::new(), timeout: Duration::from_secs(60) })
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
