//! The arbiter's application: pages in a browser, served to this machine alone. See `docs/application.md`.
//!
//! `guard` admits a request, and `routes` leads it to one of the `pages` or `actions`. Each open `event` has a `worker`,
//! which drives a [`Monitor`](crate::workflow::monitor::Monitor), and is `following` its `feeds`, which bring games
//! into its `ledger`. Pages show what the worker last published, so they never wait for an engine. The `season` gathers
//! every event's scores.

mod actions;
mod app;
mod engines;
mod event;
mod exports;
mod extract;
mod failure;
mod feeds;
mod following;
mod forms;
mod guard;
mod idle;
mod ledger;
mod lock;
mod lookup;
mod pages;
mod phase;
mod reply;
mod routes;
mod season;
mod sources;
mod worker;

use std::fs::{File, TryLockError};
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use anyhow::Context;

use crate::file;
use crate::problem::{Problem, Remedy, Wording};
use crate::workflow::Screen;
use app::App;

pub(crate) struct Options {
    pub port: u16,
    /// The default is `touchstone` in the user's data folder.
    pub data: Option<PathBuf>,
    /// How every event is screened. Its games are not used.
    pub screen: Screen,
    /// A copy of the official archive of the engine to install.
    pub install_from: Option<String>,
    /// How the commands word problems in their JSON.
    pub wording: Wording,
}

pub(crate) struct Server {
    url: String,
    /// `None` if another process serves the same data already.
    own: Option<Own>,
}

struct Own {
    app: Arc<App>,
    listener: TcpListener,
    stop: mpsc::Receiver<anyhow::Result<()>>,
    /// The system releases this however the process ends.
    _lock: File,
}

/// Makes a folder that no other user can enter. On Windows, a user's data folder is like that already.
fn make_private(folder: &Path) -> std::io::Result<()> {
    std::fs::create_dir_all(folder)?;
    #[cfg(unix)]
    std::fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
    Ok(())
}

fn serve(listener: TcpListener, app: Arc<App>) -> anyhow::Result<()> {
    listener.set_nonblocking(true)?;
    let router = guard::around(routes::all(app.clone()), app);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    Ok(runtime.block_on(async { axum::serve(tokio::net::TcpListener::from_std(listener)?, router).await })?)
}

impl Server {
    /// Starts listening, unless the application is running already.
    pub fn start(options: Options) -> anyhow::Result<Server> {
        let data = options.data.clone().or(dirs::data_local_dir().map(|folder| folder.join("touchstone")));
        let folder = std::path::absolute(
            data.context(Problem::failure("this user has no data folder", Remedy::MoveData))?,
        )?
        .join("events");
        let unusable =
            || Problem::failure(format!("cannot keep events in {}", folder.display()), Remedy::MoveData);
        let lock =
            make_private(&folder).and_then(|()| File::create(folder.join("lock"))).with_context(unusable)?;
        let address = folder.join("address");
        if let Err(error) = lock.try_lock() {
            anyhow::ensure!(
                matches!(error, TryLockError::WouldBlock),
                anyhow::Error::new(error).context(unusable())
            );
            let url = std::fs::read_to_string(address)
                .context("Touchstone is running already, or is just starting; use its tab, or try again")?;
            return Ok(Server { url, own: None });
        }
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, options.port)).with_context(|| {
            Problem::failure(format!("cannot listen on port {}", options.port), Remedy::ChangePort)
        })?;
        let (stopper, stop) = mpsc::channel();
        let port = listener.local_addr()?.port();
        let app =
            App::start(folder.clone(), port, options.screen, options.install_from, options.wording, stopper)
                .with_context(unusable)?;
        let url = format!("http://127.0.0.1:{}{}/", app.port, app.root);
        // On a full disk it must still start, so that the user can delete an event. Only a second start needs the file.
        if file::write_text(&address, &url).is_err() {
            let _ = std::fs::remove_file(&address);
        }
        Ok(Server { url, own: Some(Own { app, listener, stop, _lock: lock }) })
    }

    /// The address of the first page, with the secret token.
    pub fn url(&self) -> &str {
        &self.url
    }

    pub fn is_elsewhere(&self) -> bool {
        self.own.is_none()
    }

    /// Other users can read a browser's command line, so it is given an address that works only once.
    pub fn open_browser(&self) -> anyhow::Result<()> {
        let once = match &self.own {
            Some(own) => own.app.ticket()?,
            None => {
                let config =
                    ureq::Agent::config_builder().proxy(None).timeout_global(Some(Duration::from_secs(10)));
                let answer = config
                    .build()
                    .new_agent()
                    .post(format!("{}ticket", self.url))
                    .send_empty()?
                    .body_mut()
                    .read_to_vec()?;
                serde_json::from_slice::<serde_json::Value>(&answer)?["to"]
                    .as_str()
                    .context("no ticket")?
                    .to_owned()
            }
        };
        Ok(open::that_detached(once)?)
    }

    /// Serves until the user quits.
    pub fn run(self) -> anyhow::Result<()> {
        let Some(Own { app, listener, stop, _lock }) = self.own else { return Ok(()) };
        std::thread::Builder::new().spawn(move || app.stop(serve(listener, app.clone())))?;
        let outcome = stop.recv()?;
        // Time for the last answer to leave. The engines end with the process, and their work is in the cache.
        std::thread::sleep(Duration::from_millis(200));
        outcome
    }
}
