//! What the whole application has: its secret, its engines and its events.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, mpsc};

use super::engines::Engines;
use super::event::Event;
use super::http::Missing;
use super::store::{Folder, Stored};
use super::{Options, lock, secret};
use crate::workflow::Screen;

pub(super) struct App {
    pub port: u16,
    /// The start of every address: a slash and the secret token.
    pub root: String,
    /// The private folder that holds a folder for each event.
    pub folder: PathBuf,
    pub screen: Screen,
    pub engines: Engines,
    events: Mutex<BTreeMap<String, Arc<Event>>>,
    /// The folders of the events that cannot be opened, and why not. They are left as they are.
    pub unreadable: Vec<(PathBuf, String)>,
    /// The hash of the one ticket that is valid.
    ticket: Mutex<Option<blake3::Hash>>,
    stopper: mpsc::Sender<anyhow::Result<()>>,
}

impl App {
    /// Lists the events, looks for engines, and goes on with whatever was being done.
    pub fn start(
        folder: PathBuf,
        port: u16,
        options: Options,
        stopper: mpsc::Sender<anyhow::Result<()>>,
    ) -> anyhow::Result<Arc<App>> {
        let (mut events, mut unreadable) = (BTreeMap::new(), Vec::new());
        for entry in folder.read_dir()? {
            let path = entry?.path();
            let id = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            if id.starts_with(super::store::SCRATCH) {
                // What a kill has left of an upload or a deletion. If it cannot go now, it goes next time.
                let _ = std::fs::remove_dir_all(path);
            } else if path.is_dir() && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-') {
                match Event::load(&id, Folder(path.clone())) {
                    Ok(event) => drop(events.insert(id, event)),
                    Err(error) => unreadable.push((path, format!("{error:#}"))),
                }
            }
        }
        let app = Arc::new(App {
            port,
            root: format!("/{}", secret(16)?),
            folder,
            engines: Engines::new(&options),
            screen: options.screen,
            events: events.into(),
            unreadable,
            ticket: Mutex::default(),
            stopper,
        });
        Engines::look(&app)?;
        app.events()
            .iter()
            .filter(|event| event.state().stored.summary.is_busy)
            .try_for_each(|event| event.open(&app))?;
        Ok(app)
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

    pub fn events(&self) -> Vec<Arc<Event>> {
        lock(&self.events).values().cloned().collect()
    }

    /// The event with this id, with its worker started.
    pub fn event(self: &Arc<App>, id: &str) -> anyhow::Result<Arc<Event>> {
        let event = lock(&self.events).get(id).cloned().ok_or(Missing("This event has been deleted."))?;
        event.open(self)?;
        Ok(event)
    }

    /// Makes an event, which `fill` gives its first content. It appears whole or not at all.
    pub fn create(
        self: &Arc<App>,
        id: Option<&str>,
        fill: impl FnOnce(&Folder) -> anyhow::Result<Stored>,
    ) -> anyhow::Result<Arc<Event>> {
        let (id, scratch) = (id.map_or_else(|| secret(4), |id| Ok(id.to_owned()))?, self.scratch()?);
        let (draft, folder) = (Folder(scratch.path().join("event")), self.folder.join(&id));
        std::fs::create_dir(&draft.0)?;
        draft.write_corrections(&[])?;
        draft.write(&fill(&draft)?)?;
        std::fs::rename(&draft.0, &folder)?;
        lock(&self.events).insert(id.clone(), Event::load(&id, Folder(folder))?);
        self.event(&id)
    }

    pub fn delete(&self, event: &Event) -> anyhow::Result<()> {
        let scratch = self.scratch()?;
        event.close(|| std::fs::rename(&event.folder.0, scratch.path().join("event")))?;
        lock(&self.events).remove(&event.id);
        Ok(scratch.close()?)
    }

    /// A private folder that is deleted with its value, or else at the next start.
    pub fn scratch(&self) -> std::io::Result<tempfile::TempDir> {
        tempfile::Builder::new().prefix(super::store::SCRATCH).tempdir_in(&self.folder)
    }
}
