//! `touchstone serve`

use std::path::PathBuf;

use serde_json::json;

use super::{Console, console::say, fit_args, run_args::RunArgs};
use crate::engine::Plan;
use crate::serve::{Options, Server};
use crate::workflow::{EngineSettings, Games, Screen, settings::ENGINE_VARIABLE};

/// Open the arbiter's application in the browser. It runs on this machine alone
#[derive(clap::Args)]
pub(super) struct Args {
    /// The port to listen on; 0 is any free one
    #[arg(long, value_name = "N", default_value_t = 0)]
    port: u16,
    /// Print the address, and open no browser
    #[arg(long)]
    no_open: bool,
    /// The folder for events [default: touchstone in the user's data folder]
    #[arg(long, value_name = "DIR", env = "TOUCHSTONE_DATA")]
    data: Option<PathBuf>,
    /// A shipped fit or a file from `calibrate`, for every event [default: the shipped fit for the engine]
    #[arg(long, value_name = "NAME|FILE")]
    fit: Option<String>,
    /// The fit for the deeper check, whose plan is then used [default: the shipped fit, under `full`]
    #[arg(long, value_name = "NAME|FILE")]
    follow_up_fit: Option<String>,
    /// A UCI engine [default: one that has fits]
    #[arg(long, value_name = "PATH", env = ENGINE_VARIABLE, help_heading = "Engine")]
    engine: Option<PathBuf>,
    /// How the positions of new events are searched: fast, screen or full [default: screen]
    #[arg(long, value_name = "NAME", help_heading = "Engine")]
    plan: Option<Plan>,
    /// Where the install button finds a copy of the official archive
    #[arg(long, value_name = "URL", help_heading = "Engine")]
    install_from: Option<String>,
    #[command(flatten)]
    run: RunArgs,
}

impl Args {
    pub fn run(self, console: Console) -> anyhow::Result<()> {
        let screen = Screen {
            fit: fit_args::load(self.fit.as_deref())?,
            follow_up_fit: fit_args::load(self.follow_up_fit.as_deref())?,
            engine: EngineSettings { path: self.engine, plan: self.plan, ..self.run.settings() },
            ..Screen::new(Games::default())
        };
        let server = Server::start(Options {
            port: self.port,
            data: self.data,
            screen,
            install_from: self.install_from,
            wording: super::remedy::worded,
        })?;
        let url = server.url();
        console.print(&json!({ "url": url }), || {
            let state = if server.is_elsewhere() {
                "is running already"
            } else {
                "runs until you choose Quit, or close this window"
            };
            format!("Touchstone {state}. Its address is secret, and works on this machine only:\n{url}\n")
        })?;
        if !self.no_open
            && let Err(error) = server.open_browser()
        {
            say("note", &format!("no browser could be opened ({error:#}); copy the address into one"));
        }
        server.run()
    }
}
