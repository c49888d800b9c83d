//! Feeds bring games from folders and addresses into an event, until the user stops them.
//!
//! They know an event only as an [`Inlet`], which takes files and a [`Report`] of how the feed is doing.

mod broadcast;
mod chess_com;
mod feeder;
mod file;
pub(super) mod folder;
mod inlet;
mod report;
pub(super) mod token;

use std::path::{Path, PathBuf};
use std::time::Duration;

pub(super) use inlet::{Delivery, Inlet};
pub(super) use report::{Condition, Report};

use crate::cancel::{Cancel, Cancelled};
use crate::web::address::Address;
use crate::web::environment;
use feeder::Feeder;

pub(super) enum Origin {
    Folder { path: PathBuf },
    Address { address: String, all_rounds: bool },
}

/// Runs until `switch` is thrown. It returns sooner only once a Lichess account's games are fetched.
pub(super) fn follow(origin: &Origin, own_data: &Path, inlet: &dyn Inlet, switch: &Cancel) {
    // To return would end the following for good, even after the cause is mended.
    let stand_still = |cause: String| {
        inlet.tell(Report {
            condition: Condition::Failing { cause, needs_token: false },
            ..Report::default()
        });
        switch.sleep(Duration::MAX)
    };
    let run = |poll| {
        let feeder = Feeder { inlet, switch, own_data, poll, told: Report::default().into() };
        match origin {
            Origin::Folder { path } => folder::watch(&feeder, path),
            Origin::Address { address, all_rounds } => match Address::parse(address) {
                Ok(Address::Broadcast(given)) => broadcast::follow(&feeder, given, *all_rounds),
                Ok(Address::ChessCom(account)) => chess_com::follow(&feeder, &account),
                Ok(address) => file::follow(&feeder, &address),
                Err(advice) => stand_still(format!("that is no address; {advice}")),
            },
        }
    };
    let (Ok(()) | Err(Cancelled)) =
        environment::poll().map_or_else(|error| stand_still(error.to_string()), run);
}
