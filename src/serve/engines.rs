//! Which engine the application uses, and installing one.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use super::idle::IdleTime;
use super::lock::lock;
use crate::engine::{Engine, Identity};
use crate::fit::catalogue;
use crate::workflow::tools::engines::{self, FoundEngine};
use crate::workflow::{Cancel, Event, Job, Screen};

pub(super) struct Engines {
    /// The engine that the user has named. No other is sought then.
    named: Option<PathBuf>,
    /// The engine that the install button fetches.
    pub installable: Identity,
    /// The engines that have a fit.
    with_fits: Vec<Identity>,
    install_from: Option<String>,
    state: Mutex<State>,
    pub idle_time: IdleTime,
}

#[derive(Clone, Default)]
pub(super) struct State {
    /// In order of preference. `None` until they have been sought.
    pub found: Option<Vec<(PathBuf, Identity)>>,
    /// While an engine is being installed: the megabytes so far, and in all.
    pub installing: Option<[usize; 2]>,
    /// Why the named engine does not work, or an installation has failed.
    pub failure: Option<String>,
}

impl Engines {
    pub fn new(screen: &Screen, install_from: Option<String>) -> Engines {
        let own = screen.fit.as_ref().map(|fit| fit.judge().engine.clone());
        Engines {
            named: screen.engine.path.clone(),
            installable: own.clone().unwrap_or_else(|| catalogue::installed_by_default().engine()),
            with_fits: own
                .map_or_else(|| catalogue::defaults().map(|fit| fit.engine()).collect(), |own| vec![own]),
            install_from,
            state: Mutex::default(),
            idle_time: IdleTime::default(),
        }
    }

    pub fn state(&self) -> State {
        lock(&self.state).clone()
    }

    pub fn has_fit(&self, engine: &Identity) -> bool {
        self.with_fits.iter().any(|known| known.matches(engine))
    }

    /// The engine that made an event's values so far or, without any, the first that has a fit or was named.
    pub fn choose(&self, earlier: Option<&Identity>) -> Option<(PathBuf, Identity)> {
        let suits = |engine: &Identity| {
            earlier.map_or(self.has_fit(engine) || self.named.is_some(), |earlier| earlier.matches(engine))
        };
        lock(&self.state).found.iter().flatten().find(|(_, engine)| suits(engine)).cloned()
    }

    fn seek(&self) -> anyhow::Result<Vec<FoundEngine>> {
        let Some(path) = &self.named else {
            return Ok(engines::list(&[], &Job::new(Cancel::default(), drop))?.engines);
        };
        let found = engines::identify(Engine::at(path)?, true);
        found.error.clone().map_or(Ok(vec![found]), |error| Err(anyhow::anyhow!(error)))
    }

    /// Does `find` on a thread of its own, puts the engines that it gives before any others, and calls `then`.
    fn in_background(
        self: &Arc<Engines>,
        find: impl FnOnce(&Arc<Engines>) -> anyhow::Result<Vec<FoundEngine>> + Send + 'static,
        then: impl FnOnce() + Send + 'static,
    ) -> std::io::Result<()> {
        let engines = self.clone();
        let work = move || {
            let outcome = find(&engines);
            let mut state = lock(&engines.state);
            (state.installing, state.failure) =
                (None, outcome.as_ref().err().map(|error| format!("{error:#}")));
            let working =
                outcome.into_iter().flatten().filter_map(|found| Some((found.path.into(), found.engine?)));
            state.found.get_or_insert_default().splice(..0, working);
            drop(state);
            then();
        };
        std::thread::Builder::new().spawn(work).map(drop)
    }

    pub fn look(self: &Arc<Engines>, then: impl FnOnce() + Send + 'static) -> std::io::Result<()> {
        self.in_background(|engines| engines.seek(), then)
    }

    /// Starts the installation, unless another tab has.
    pub fn install(self: &Arc<Engines>, then: impl FnOnce() + Send + 'static) -> std::io::Result<()> {
        let mut state = lock(&self.state);
        if state.installing.is_some() {
            return Ok(());
        }
        (state.installing, state.failure) = (Some([0, 0]), None);
        let install = |own: &Arc<Engines>| {
            let told = own.clone();
            let job = Job::new(Cancel::default(), move |event| {
                if let Event::Progress { done, total, .. } = event {
                    lock(&told.state).installing = Some([done, total]);
                }
            });
            let (path, _) = engines::install(&own.installable, own.install_from.clone(), &job)?;
            Ok(vec![engines::identify(Engine::at(path)?, true)])
        };
        self.in_background(install, then)
    }
}
