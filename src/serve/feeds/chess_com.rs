//! Follows an account on chess.com: its latest games, and then those that it goes on to play.

use super::feeder::Feeder;
use super::inlet::Delivery;
use super::report::Condition;
use crate::cancel::Cancelled;
use crate::web::{WebError, chess_com::Account};

/// The site gives only finished games, and a month at a time, so it is asked only once in so many polls.
const POLLS: u32 = 10;

pub(super) fn follow(feeder: &Feeder<'_>, account: &Account) -> Result<(), Cancelled> {
    let (mut since, mut has_games, every) = (None, false, POLLS * feeder.poll);
    loop {
        let latest = feeder.persist(|client| {
            let latest = account.latest(client, since)?;
            for (month, pgn) in &latest.months {
                let delivery =
                    feeder.inlet.deliver(&month.file_name(), pgn.as_bytes()).map_err(WebError::Store)?;
                if let Delivery::Unreadable = delivery {
                    return Err(WebError::NoGames);
                }
            }
            Ok(latest)
        })?;
        (since, has_games) = (latest.last_month, has_games || !latest.months.is_empty());
        feeder.rest(Condition::FollowingAccount { has_games, every }, every)?;
    }
}
