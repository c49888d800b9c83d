//! Shares out the engine's idle time among the events: one has it at a time, and loses it to any work that is awaited.

use std::collections::HashSet;
use std::sync::Mutex;

use super::lock::lock;
use crate::workflow::Cancel;

#[derive(Default)]
pub(super) struct IdleTime(Mutex<Use>);

#[derive(Default)]
struct Use {
    /// The ids of the events whose work is awaited.
    busy: HashSet<String>,
    /// The event that has the idle time, with what stops its work.
    holder: Option<(String, Cancel)>,
}

impl IdleTime {
    /// Notes whether an event has work that is awaited. It gives back the idle time, if it had that.
    pub fn report(&self, event: &str, is_busy: bool) {
        let Use { busy, holder } = &mut *lock(&self.0);
        holder.take_if(|(own, _)| own == event);
        if is_busy {
            busy.insert(event.to_owned());
            holder.iter().for_each(|(_, switch)| switch.cancel());
        } else {
            busy.remove(event);
        }
    }

    /// Gives it to an event until its next report, if it is free.
    pub fn claim(&self, event: &str, switch: &Cancel) -> bool {
        let Use { busy, holder } = &mut *lock(&self.0);
        let is_free = busy.is_empty() && holder.is_none();
        if is_free {
            *holder = Some((event.to_owned(), switch.clone()));
        }
        is_free
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_event_has_it_until_another_is_busy() {
        let (idle, switch) = (IdleTime::default(), Cancel::default());
        assert!(idle.claim("a", &switch) && !idle.claim("b", &Cancel::default()));
        idle.report("b", false);
        assert!(switch.check().is_ok());
        idle.report("b", true);
        idle.report("a", false);
        assert!(switch.check().is_err() && !idle.claim("a", &switch));
        idle.report("b", false);
        assert!(idle.claim("a", &switch));
    }
}
