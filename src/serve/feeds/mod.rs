//! Bringing games from folders and addresses into an event.

mod broadcast;
pub(super) mod folder;
mod inlet;

use std::path::Path;
use std::time::Duration;

use crate::web::address::{Address, MOST_BYTES};
use crate::web::{Client, News, WebError};
use crate::workflow::Cancel;
use inlet::Feeder;
pub(super) use inlet::{Delivery, Inlet, Origin, Report};

/// How often a plain file on the web is fetched again.
const POLL: Duration = Duration::from_secs(60);

/// Runs until `switch` is cancelled, or the source has no more to give.
pub(super) fn follow(origin: &Origin, own_data: &Path, inlet: &dyn Inlet, switch: &Cancel) {
    let feeder = Feeder { inlet, switch };
    let listener = |news| {
        if let News::Pausing(pause) = news {
            feeder.tell(format!("The server asks for a pause of {:.0} seconds.", pause.as_secs_f64()), false);
        }
    };
    let client = Client { cancel: switch, listener: &listener };
    let outcome = match origin {
        Origin::Folder { path } => {
            folder::watch(&feeder, path, own_data).map(|()| "").map_err(WebError::from)
        }
        Origin::Address { address, all_rounds } => match Address::parse(address) {
            Ok(Address::Broadcast(found)) => broadcast::follow(&feeder, &client, found, *all_rounds),
            Ok(address) => feeder.follow_file(&client, &address),
            Err(_) => Err(WebError::NotFound),
        },
    };
    match outcome {
        Ok(news) => feeder.tell(news, false),
        Err(error) => feeder.tell(format!("It cannot be fetched: {error}."), true),
    }
}

impl Feeder<'_> {
    /// An account is fetched once, and any other file again and again.
    fn follow_file(&self, client: &Client<'_>, address: &Address) -> Result<&'static str, WebError> {
        loop {
            self.persist(|| {
                let mut content = Vec::new();
                client.download(&address.download(), &mut content, MOST_BYTES)?;
                self.inlet.deliver(address.file_name(), &content).map_err(WebError::Store)
            })?;
            if let Address::Account { .. } = address {
                return Ok("Its latest 100 rated classical and rapid games were fetched.");
            }
            self.tell("It is fetched again every minute.", false);
            self.switch.sleep(POLL)?;
        }
    }
}
