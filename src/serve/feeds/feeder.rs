//! What every feed does alike: it reports, rests, and tries again after any failure.

use std::cell::RefCell;
use std::path::Path;
use std::time::{Duration, SystemTime};

use super::inlet::Inlet;
use super::report::{Condition, Group, Report};
use super::token;
use crate::cancel::{Cancel, Cancelled};
use crate::web::{Client, News, WebError};

/// The first wait after a failure is this part of the time between polls.
const FIRST_RETRIES_IN_POLL: u32 = 60;

pub(super) struct Feeder<'a> {
    pub inlet: &'a dyn Inlet,
    pub switch: &'a Cancel,
    /// The folder of events.
    pub own_data: &'a Path,
    /// How often an address is fetched again. A feed's other times are in proportion.
    pub poll: Duration,
    pub told: RefCell<Report>,
}

/// Waits that double, up to the time between polls.
#[derive(Default)]
pub(super) struct Backoff(Option<Duration>);

impl Backoff {
    pub fn longer(&mut self, poll: Duration) -> Duration {
        *self.0.insert(self.0.map_or(poll / FIRST_RETRIES_IN_POLL, |last| poll.min(2 * last)))
    }
}

impl Feeder<'_> {
    /// Says how things stand, and that the feed will say so again `within` this time.
    pub fn tell(&self, condition: Condition, within: Duration) {
        let (mut told, next) = (self.told.borrow_mut(), SystemTime::now() + within);
        // Open pages are fetched again after each report, so the same one is repeated only before it runs out.
        if told.condition != condition || told.next_by.is_none_or(|time| time < next + self.poll / 2) {
            (told.condition, told.next_by) = (condition, Some(next + self.poll));
            self.inlet.tell(told.clone());
        }
    }

    pub fn tell_group(&self, group: Group) {
        let mut told = self.told.borrow_mut();
        if told.group.as_ref() != Some(&group) {
            told.group = Some(group);
            self.inlet.tell(told.clone());
        }
    }

    /// The last report, which never runs out.
    pub fn tell_last(&self, condition: Condition) {
        self.inlet.tell(Report { condition, ..Report::default() });
    }

    pub fn rest(&self, condition: Condition, time: Duration) -> Result<(), Cancelled> {
        self.tell(condition, time);
        self.switch.sleep(time)
    }

    /// Repeats `attempt` until it succeeds. No failure is final: a 404, a 403 and a login page all pass.
    pub fn persist<T>(
        &self,
        mut attempt: impl FnMut(&Client<'_>) -> Result<T, WebError>,
    ) -> Result<T, Cancelled> {
        let listener = |news| {
            if let News::Pausing(pause) = news {
                self.tell(Condition::Paused(pause), pause);
            }
        };
        let mut backoff = Backoff::default();
        loop {
            let client =
                Client { cancel: self.switch, listener: &listener, token: token::load(self.own_data) };
            match attempt(&client) {
                Ok(result) => return Ok(result),
                Err(WebError::Cancelled(cancelled)) => return Err(cancelled),
                Err(error) => self.rest(failing(&error), backoff.longer(self.poll))?,
            }
        }
    }
}

/// Some errors' own words suit only the command line, which asks once and has no Settings page.
fn failing(error: &WebError) -> Condition {
    let cause = match error {
        WebError::TokenWanted(status) => format!("Lichess asks for a token ({status})"),
        WebError::Page => {
            "a web page comes in place of the games; log in to the Wi-Fi if it asks for that, or else \
                           check that the address is that of the games themselves"
                .to_owned()
        }
        WebError::Busy(status) => format!("the server is busy or failing ({status})"),
        error => error.to_string(),
    };
    Condition::Failing {
        cause,
        needs_token: matches!(error, WebError::TokenWanted(_) | WebError::TokenRefused(_)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waits_double_from_a_second_to_a_minute() {
        let mut backoff = Backoff::default();
        let waits = [(); 8].map(|()| backoff.longer(Duration::from_secs(60)).as_secs());
        assert_eq!(waits, [1, 2, 4, 8, 16, 32, 60, 60]);
    }
}
