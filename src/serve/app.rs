//! What the whole application has: its secret, its engines and its events.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, mpsc};

use anyhow::Context;

use super::engines::Engines;
use super::event::{Event, Orders};
use super::failure::{DELETED, Failure, Outcome};
use super::lock::lock;
use super::season::Season;
use super::{following, worker};
use crate::games::correction::Corrected;
use crate::problem::Wording;
use crate::store::{Folder, Stored, is_event_id};
use crate::workflow::Screen;

/// The start of the names of folders that hold nothing to keep.
const SCRATCH: &str = ".scratch-";

/// The id of the event of simulated games.
pub(super) const EXAMPLE: &str = "example";

pub(super) struct App {
    pub port: u16,
    /// The start of every address: a slash and the secret token.
    pub root: String,
    /// The private folder that holds a folder for each event.
    pub folder: PathBuf,
    pub screen: Screen,
    pub season: Season,
    /// How problems are worded in JSON, which is the same as the commands'.
    pub wording: Wording,
    pub engines: Arc<Engines>,
    /// Each event by its id, or why it cannot be opened.
    events: Mutex<BTreeMap<String, Result<Arc<Event>, String>>>,
    /// The hash of the one ticket that is valid.
    ticket: Mutex<Option<blake3::Hash>>,
    stopper: mpsc::Sender<anyhow::Result<()>>,
}

/// An event's folder that is deleted with its value, unless it is adopted.
pub(super) struct Draft {
    pub folder: Folder,
    _scratch: tempfile::TempDir,
}

/// So many random bytes, in hexadecimal.
fn secret(bytes: usize) -> anyhow::Result<String> {
    let mut random = vec![0; bytes];
    getrandom::fill(&mut random)
        .map_err(|error| anyhow::anyhow!("the system gives no random numbers: {error}"))?;
    Ok(random.iter().map(|byte| format!("{byte:02x}")).collect())
}

impl App {
    /// Lists the events, looks for engines, and goes on with whatever was being analysed or followed.
    pub fn start(
        folder: PathBuf,
        port: u16,
        screen: Screen,
        install_from: Option<String>,
        wording: Wording,
        stopper: mpsc::Sender<anyhow::Result<()>>,
    ) -> anyhow::Result<Arc<App>> {
        let mut events = BTreeMap::new();
        for entry in folder.read_dir()? {
            let path = entry?.path();
            let id = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            if id.starts_with(SCRATCH) {
                // What a kill has left of an upload or a deletion. If it cannot go now, it goes next time.
                let _ = std::fs::remove_dir_all(path);
            } else if path.is_dir() && is_event_id(&id) {
                let event = Event::load(&id, Folder(path)).map_err(|error| format!("{error:#}"));
                events.insert(id, event);
            }
        }
        let app = Arc::new(App {
            port,
            root: format!("/{}", secret(16)?),
            folder,
            engines: Engines::new(&screen, install_from).into(),
            screen,
            season: Season::default(),
            wording,
            events: events.into(),
            ticket: Mutex::default(),
            stopper,
        });
        app.engines.look(app.on_new_engines())?;
        for event in app.events() {
            let stored = event.state().stored.clone();
            if stored.summary.is_busy || stored.followed().next().is_some() {
                app.open(&event)?;
            }
        }
        Ok(app)
    }

    /// What stands in the way of a score depends on the engine's fit.
    pub fn on_new_engines(self: &Arc<App>) -> impl FnOnce() + use<> {
        let app = self.clone();
        move || app.events().iter().for_each(|event| event.read_again())
    }

    pub fn stop(&self, outcome: anyhow::Result<()>) {
        // This fails only if the application is stopping already.
        let _ = self.stopper.send(outcome);
    }

    /// An address that leads to the first page once.
    pub fn ticket(&self) -> anyhow::Result<String> {
        let path = format!("/open/{}", secret(16)?);
        *lock(&self.ticket) = Some(blake3::hash(path.as_bytes()));
        Ok(format!("http://127.0.0.1:{}{path}", self.port))
    }

    pub fn redeems(&self, path: &str) -> bool {
        lock(&self.ticket).take_if(|valid| *valid == blake3::hash(path.as_bytes())).is_some()
    }

    /// The start of the addresses of an event's pages.
    pub fn base(&self, id: &str) -> String {
        format!("{}/events/{id}", self.root)
    }

    pub fn events(&self) -> Vec<Arc<Event>> {
        lock(&self.events).values().flatten().cloned().collect()
    }

    /// The id of each event that cannot be opened, and why not.
    pub fn unopenable(&self) -> Vec<(String, String)> {
        lock(&self.events).iter().filter_map(|(id, event)| Some((id.clone(), event.clone().err()?))).collect()
    }

    /// A number that changes whenever the list of events, or the season, may have.
    pub fn revision(&self) -> u64 {
        self.events().iter().map(|event| event.state().revision + 1).sum::<u64>()
            + self.unopenable().len() as u64
            + self.season.revision()
    }

    /// Starts an event's worker and feeds, unless they run.
    fn open(&self, event: &Arc<Event>) -> anyhow::Result<()> {
        if !std::mem::replace(&mut event.state().is_open, true) {
            worker::start(event.clone(), self.engines.clone(), self.screen.clone())?;
            following::adjust(event, &self.folder)?;
        }
        Ok(())
    }

    /// The event with this id, opened.
    pub fn event(&self, id: &str) -> Outcome<Arc<Event>> {
        let event = lock(&self.events).get(id).cloned().ok_or(DELETED)?.map_err(Failure::Unopenable)?;
        self.open(&event)?;
        Ok(event)
    }

    /// Makes the user's change to an event's description, and has its feeds and its worker follow it.
    pub fn edit<T>(
        &self,
        event: &Arc<Event>,
        change: impl FnOnce(&mut Stored, &mut Orders) -> Outcome<T>,
    ) -> Outcome<T> {
        let answer = event.edit(change)?;
        following::adjust(event, &self.folder)?;
        event.await_worker();
        Ok(answer)
    }

    /// A folder for an event that is being made.
    pub fn draft(&self) -> anyhow::Result<Draft> {
        let scratch = self.scratch()?;
        let folder = Folder(scratch.path().join("event"));
        std::fs::create_dir(&folder.0)?;
        folder.write_corrections(&Corrected::default())?;
        Ok(Draft { folder, _scratch: scratch })
    }

    /// Makes an event of a draft, and gives its id. It appears whole or not at all.
    pub fn adopt(&self, id: Option<&str>, draft: Draft, stored: &Stored) -> Outcome<String> {
        let id = id.map_or_else(|| secret(4), |id| Ok(id.to_owned()))?;
        let folder = self.folder.join(&id);
        draft.folder.write(stored)?;
        std::fs::rename(&draft.folder.0, &folder)?;
        let event = Event::load(&id, Folder(folder))?;
        lock(&self.events).insert(id.clone(), Ok(event));
        Ok(id)
    }

    /// Makes an event, which `fill` gives its first content, and opens it.
    pub fn create(
        &self,
        id: Option<&str>,
        fill: impl FnOnce(&Folder) -> Outcome<Stored>,
    ) -> Outcome<Arc<Event>> {
        let draft = self.draft()?;
        let stored = fill(&draft.folder)?;
        self.event(&self.adopt(id, draft, &stored)?)
    }

    /// Deletes an event, even one that cannot be opened. It needs no room on the disk.
    pub fn delete(&self, id: &str) -> Outcome<()> {
        let event = lock(&self.events).get(id).cloned().ok_or(DELETED)?;
        let doomed = self.folder.join(format!("{SCRATCH}{}", secret(4)?));
        let remove = || {
            std::fs::rename(self.folder.join(id), &doomed).context(
                "the event's folder cannot be removed; close any program that has one of its files open",
            )
        };
        event.map_or_else(|_| remove(), |event| event.close(remove))?;
        lock(&self.events).remove(id);
        Ok(std::fs::remove_dir_all(&doomed)?)
    }

    /// A private folder that is deleted with its value, or else at the next start.
    pub fn scratch(&self) -> std::io::Result<tempfile::TempDir> {
        tempfile::Builder::new().prefix(SCRATCH).tempdir_in(&self.folder)
    }
}
