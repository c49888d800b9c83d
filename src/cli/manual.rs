//! `touchstone completions` and `touchstone man`

use std::path::PathBuf;

use anyhow::Context;
use clap_complete::Shell;
use serde_json::json;

use super::Console;

/// Print a script that completes commands and flags in a shell
#[derive(clap::Args)]
pub(super) struct Completions {
    shell: Shell,
}

impl Completions {
    pub fn run(self, mut program: clap::Command, console: Console) -> anyhow::Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, "touchstone", &mut script);
        console.print_verbatim("script", &String::from_utf8(script)?)
    }
}

/// Print the manual page, or write one for each command
#[derive(clap::Args)]
pub(super) struct Man {
    /// The folder for the pages, such as ~/.local/share/man/man1
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
}

impl Man {
    pub fn run(self, program: clap::Command, console: Console) -> anyhow::Result<()> {
        let Some(folder) = self.folder else {
            let mut page = Vec::new();
            clap_mangen::Man::new(program).render(&mut page)?;
            return console.print_verbatim("page", &String::from_utf8(page)?);
        };
        std::fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(program, &folder))
            .with_context(|| format!("cannot write the pages into {}", folder.display()))?;
        console.print(&json!({ "folder": folder.to_string_lossy() }), || {
            format!("Wrote the pages into {}.\n", folder.display())
        })
    }
}
