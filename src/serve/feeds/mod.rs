//! The threads that copy games from folders and addresses into an event, and keep the copies up to date.

mod broadcast;
pub(super) mod folder;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::app::App;
use super::event::{Event, Feed};
use super::store::{Kind, Mode, Source};
use crate::file;
use crate::web::address::{Address, MOST_BYTES};
use crate::web::{Client, News, WebError};
use crate::workflow::Cancel;

/// How often a plain file on the web is fetched again.
const POLL: Duration = Duration::from_secs(60);
/// After a failure, the wait doubles from the first of these to the second.
const RETRY: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(60)];

/// One running feed's link to its event.
struct Feeder {
    event: Arc<Event>,
    number: u32,
    /// Where its copies go.
    folder: PathBuf,
    switch: Cancel,
}

/// Starts the feeds that should run, and stops the others.
pub(super) fn adjust(event: &Arc<Event>, app: &App) -> anyhow::Result<()> {
    event.publish(|state| {
        let wanted = state
            .stored
            .sources
            .iter()
            .filter(|source| source.is_followed && state.stored.mode != Mode::Cancelled);
        let wanted = Vec::from_iter(wanted.cloned());
        for (_, feed) in
            state.feeds.iter_mut().filter(|(number, _)| wanted.iter().all(|source| source.number != **number))
        {
            if let Some(switch) = feed.switch.take() {
                switch.cancel();
                *feed = Feed::default();
            }
        }
        for source in wanted {
            let (feed, switch) = (state.feeds.entry(source.number).or_default(), Cancel::default());
            if feed.switch.is_none() {
                *feed = Feed {
                    switch: Some(switch.clone()),
                    news: "Fetching the games…".to_owned(),
                    is_failing: false,
                };
                let feeder = Feeder {
                    event: event.clone(),
                    number: source.number,
                    folder: event.folder.0.join(source.folder()),
                    switch,
                };
                let own_data = app.folder.clone();
                std::thread::Builder::new().spawn(move || feeder.run(&source, &own_data))?;
            }
        }
        Ok(())
    })
}

impl Feeder {
    fn run(&self, source: &Source, own_data: &Path) {
        let listener = |news| {
            if let News::Pausing(pause) = news {
                self.tell(
                    format!("The server asks for a pause of {:.0} seconds.", pause.as_secs_f64()),
                    false,
                );
            }
        };
        let client = Client { cancel: &self.switch, listener: &listener };
        let outcome = match &source.kind {
            Kind::Folder { path } => folder::watch(self, path, own_data).map(|()| "").map_err(WebError::from),
            Kind::Address { address, all_rounds } => match Address::parse(address) {
                Ok(Address::Broadcast(found)) => broadcast::follow(self, &client, found, *all_rounds),
                Ok(address) => self.follow_file(&client, &address),
                Err(_) => Err(WebError::NotFound),
            },
            _ => Ok(""),
        };
        self.event.publish(|state| {
            if self.switch.check().is_ok() {
                let news = outcome
                    .as_ref()
                    .map_or_else(|error| format!("It cannot be fetched: {error}."), ToString::to_string);
                state.feeds.insert(self.number, Feed { switch: None, news, is_failing: outcome.is_err() });
                // If this is not stored, the source is merely looked at once more at the next start.
                let _ = self.event.store(state, |stored| {
                    stored
                        .sources
                        .iter_mut()
                        .filter(|own| own.number == self.number)
                        .for_each(|own| own.is_followed = false);
                    Ok(())
                });
            }
        });
    }

    fn tell(&self, news: impl Into<String>, is_failing: bool) {
        let news = news.into();
        let is_new = self.event.state().feeds.get(&self.number).is_some_and(|feed| feed.news != news);
        if is_new {
            self.event.publish(|state| {
                let feed = state.feeds.get_mut(&self.number).filter(|_| self.switch.check().is_ok());
                feed.into_iter().for_each(|feed| (feed.news, feed.is_failing) = (news.clone(), is_failing));
            });
        }
    }

    /// Replaces one of the copies, and says whether that changed it.
    fn keep(&self, name: &Path, content: &[u8]) -> Result<bool, WebError> {
        let path = self.folder.join(name);
        if std::fs::read(&path).is_ok_and(|old| old == content) {
            return Ok(false);
        }
        self.switch.check()?;
        path.parent().map(std::fs::create_dir_all).transpose().map_err(WebError::Store)?;
        file::write_plain(&path, content).map_err(|error| WebError::Store(std::io::Error::other(error)))?;
        Ok(true)
    }

    /// Repeats `attempt` until it succeeds, or fails in a way that will not pass.
    fn persist<T>(&self, mut attempt: impl FnMut() -> Result<T, WebError>) -> Result<T, WebError> {
        let mut pause = RETRY[0];
        loop {
            let began = std::time::Instant::now();
            match attempt() {
                Err(error) if error.is_passing() => {
                    self.tell(format!("No connection, and trying again: {error}."), true)
                }
                outcome => return outcome,
            }
            // An attempt that lasted was a connection that worked.
            pause = if began.elapsed() > RETRY[1] { RETRY[0] } else { pause };
            self.switch.sleep(pause)?;
            pause = (2 * pause).min(RETRY[1]);
        }
    }

    /// An account is fetched once, and any other file again and again.
    fn follow_file(&self, client: &Client<'_>, address: &Address) -> Result<&'static str, WebError> {
        loop {
            self.persist(|| {
                let mut content = Vec::new();
                client.download(&address.download(), &mut content, MOST_BYTES)?;
                self.keep(address.file_name().as_ref(), &content)
                    .map(|is_new| is_new.then(|| self.event.read_again()))
            })?;
            if let Address::Account { .. } = address {
                return Ok("Its latest 100 rated classical and rapid games were fetched.");
            }
            self.tell("It is fetched again every minute.", false);
            self.switch.sleep(POLL)?;
        }
    }
}
