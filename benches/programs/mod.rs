//! Finding the programs that a benchmark runs.

use std::path::PathBuf;

/// Debian installs engines and their tools in a folder that is often not on `PATH`.
pub fn find(name: &str) -> PathBuf {
    which::which(name).or_else(|_| which::which(format!("/usr/games/{name}"))).expect(name)
}
