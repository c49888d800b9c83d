//! Follows an address that gives all its games as one file.

use super::feeder::Feeder;
use super::inlet::Delivery;
use super::report::Condition;
use crate::cancel::Cancelled;
use crate::web::WebError;
use crate::web::address::{Address, MOST_BYTES};

/// An account is fetched once, and any other file again and again.
pub(super) fn follow(feeder: &Feeder<'_>, address: &Address) -> Result<(), Cancelled> {
    loop {
        feeder.persist(|client| {
            let content = client.fetch(&address.download(), MOST_BYTES)?;
            match feeder.inlet.deliver(address.file_name(), &content).map_err(WebError::Store)? {
                Delivery::Games | Delivery::Empty => Ok(()),
                Delivery::Unreadable => Err(WebError::NoGames),
            }
        })?;
        if let Address::Account { .. } = address {
            feeder.tell_last(Condition::Fetched);
            return Ok(());
        }
        feeder.rest(Condition::Polling { every: feeder.poll }, feeder.poll)?;
    }
}
