//! The arbiter's application: pages in a browser, served to this machine alone. See `docs/application.md`.
//!
//! `http` admits a request, and `routes` says what it does. Each open `event` has a `worker`, which drives a
//! [`Monitor`](crate::workflow::monitor::Monitor), and `feeds`, which bring games into the event's `store`. `pages`
//! show what the worker last published, so they never wait for an engine.

mod app;
mod archive;
mod engines;
mod event;
mod feeds;
mod forms;
mod http;
mod pages;
mod routes;
mod sources;
mod store;
mod worker;

use std::fs::{File, TryLockError};
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::Duration;

use anyhow::Context;

use crate::file;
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

/// A panic in one request must not take every later one with it.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// So many random bytes, in hexadecimal.
fn secret(bytes: usize) -> anyhow::Result<String> {
    let mut random = vec![0; bytes];
    getrandom::fill(&mut random)
        .map_err(|error| anyhow::anyhow!("the system gives no random numbers: {error}"))?;
    Ok(random.iter().map(|byte| format!("{byte:02x}")).collect())
}

/// Makes a folder that no other user can enter. On Windows, a user's data folder is like that already.
fn make_private(folder: &Path) -> std::io::Result<()> {
    std::fs::create_dir_all(folder)?;
    #[cfg(unix)]
    std::fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
    Ok(())
}

impl Server {
    /// Starts listening, unless the application is running already.
    pub fn start(options: Options) -> anyhow::Result<Server> {
        let data = options.data.clone().or(dirs::data_local_dir().map(|folder| folder.join("touchstone")));
        let folder =
            std::path::absolute(data.context("this user has no data folder; name one with --data DIR")?)?
                .join("events");
        let unusable =
            || format!("cannot keep events in {}; choose another folder with --data DIR", folder.display());
        let lock =
            make_private(&folder).and_then(|()| File::create(folder.join("lock"))).with_context(unusable)?;
        let address = folder.join("address");
        if let Err(error) = lock.try_lock() {
            anyhow::ensure!(matches!(error, TryLockError::WouldBlock), "{}: {error}", unusable());
            let url = std::fs::read_to_string(address).context("Touchstone is just starting; try again")?;
            return Ok(Server { url, own: None });
        }
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, options.port)).with_context(|| {
            format!("cannot listen on port {}; choose another with --port N, or 0 for any", options.port)
        })?;
        let (stopper, stop) = mpsc::channel();
        let app = App::start(folder.clone(), listener.local_addr()?.port(), options, stopper)
            .with_context(unusable)?;
        let url = format!("http://127.0.0.1:{}{}/", app.port, app.root);
        file::write_text(&address, &url)?;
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
        std::thread::Builder::new().spawn(move || app.stop(http::serve(listener, app.clone())))?;
        let outcome = stop.recv()?;
        // Time for the last answer to leave. The engines end with the process, and their work is in the cache.
        std::thread::sleep(Duration::from_millis(200));
        outcome
    }
}
