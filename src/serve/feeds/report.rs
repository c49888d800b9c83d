//! What a feed says of itself. Pages word it, and add nothing to it.

use std::time::{Duration, SystemTime};

#[derive(Clone, Default, PartialEq)]
pub(in crate::serve) struct Report {
    pub condition: Condition,
    /// The feed expects to report again by then. If it does not, it hangs, or the computer has slept.
    pub next_by: Option<SystemTime>,
    /// What Lichess says of a broadcast's place in its group.
    pub group: Option<Group>,
}

#[derive(Clone, Default, PartialEq)]
pub(in crate::serve) enum Condition {
    /// It has yet to hear from its source.
    #[default]
    Starting,
    Watching {
        has_files: bool,
    },
    Streaming,
    /// A broadcast has a round in play, and no stream.
    WithoutStream {
        every: Duration,
    },
    /// A broadcast has no round in play.
    BetweenRounds,
    Polling {
        every: Duration,
    },
    FollowingAccount {
        has_games: bool,
        every: Duration,
    },
    /// A Lichess account's games are fetched, and there is no more to do.
    Fetched,
    /// The server has asked for a pause.
    Paused(Duration),
    /// It goes on trying.
    Failing {
        cause: String,
        needs_token: bool,
    },
    /// It has not reported when it should have.
    Overdue,
}

#[derive(Clone, PartialEq)]
pub(in crate::serve) struct Group {
    /// The address of the tournament that is followed.
    pub own: String,
    pub others: Vec<Part>,
}

#[derive(Clone, PartialEq)]
pub(in crate::serve) struct Part {
    pub name: String,
    pub address: String,
}

impl Report {
    /// Whether the event has all that the source had when it was last due to be asked.
    pub fn is_current(&self) -> bool {
        self.condition_at(SystemTime::now()).is_current()
    }

    pub fn condition_at(&self, now: SystemTime) -> Condition {
        let is_overdue = self.condition.is_current() && self.next_by.is_some_and(|time| time < now);
        if is_overdue { Condition::Overdue } else { self.condition.clone() }
    }
}

impl Condition {
    fn is_current(&self) -> bool {
        !self.is_trouble() && *self != Condition::Starting
    }

    pub fn is_trouble(&self) -> bool {
        matches!(self, Condition::Paused(_) | Condition::Failing { .. } | Condition::Overdue)
    }
}

#[cfg(test)]
mod tests {
    use std::time::UNIX_EPOCH;

    use super::*;

    #[test]
    fn a_feed_that_has_fallen_silent_is_not_current() {
        let at = |seconds| UNIX_EPOCH + Duration::from_secs(seconds);
        let report = Report { condition: Condition::Streaming, next_by: Some(at(100)), group: None };
        assert!(report.condition_at(at(99)).is_current());
        assert!(report.condition_at(at(101)) == Condition::Overdue && !Condition::Overdue.is_current());
    }
}
