//! What has changed in the season since the user's last visit.

use super::Roll;
use crate::season::{EventScore, Register, RegisteredEvent, RegisteredPlayer};
use crate::serve::app::App;
use crate::store::{SeasonNotes, Snapshot};
use crate::time::now;

/// A visit is over once the season's page has not been shown for so many seconds.
const VISIT: u64 = 30 * 60;

pub(in crate::serve) struct News<'a> {
    /// When the last visit was, in seconds since 1970.
    pub since: u64,
    /// The events that are new, or have other moves that count.
    pub events: Vec<&'a RegisteredEvent>,
    /// The players who are named, and were not.
    pub named: Vec<&'a RegisteredPlayer>,
    /// What the watched players did in those events.
    pub of_watched: Vec<(&'a RegisteredPlayer, &'a EventScore)>,
}

pub(super) fn snapshot(register: &Register) -> Snapshot {
    let mut found = Snapshot {
        at: now(),
        events: Default::default(),
        named: register.named_players().map(|own| own.season.id.clone()).collect(),
    };
    register
        .events
        .iter()
        .for_each(|event| *found.events.entry(event.source.clone()).or_default() += event.turns);
    found
}

/// Takes note that the user sees the season as it is `now`.
fn visit(notes: &mut SeasonNotes, now: Snapshot) {
    match notes.latest.replace(now.clone()) {
        Some(latest) if latest.at + VISIT < now.at => notes.before = Some(latest),
        _ => notes.before = notes.before.take().or(Some(now)),
    }
}

impl<'a> News<'a> {
    /// The news for a user who looks at the season now. There is none until all of it has been gathered.
    pub fn on_visit(app: &App, roll: &'a Roll) -> Option<News<'a>> {
        let register = Some(&*roll.register).filter(|_| roll.awaited == 0)?;
        let (now, mut notes) = (snapshot(register), roll.notes.clone());
        visit(&mut notes, now.clone());
        // On a full disk the same is new next time.
        let _ = app.change_notes(|notes| visit(notes, now.clone()));
        let before = notes.before?;
        let is_new = |source: &String| before.events.get(source) != now.events.get(source);
        let watched = register.players.iter().filter(|own| own.watched);
        let of_watched = watched.flat_map(|own| own.season.by_event.iter().map(move |event| (own, event)));
        Some(News {
            since: before.at,
            events: register.events.iter().filter(|event| is_new(&event.source)).collect(),
            named: register.named_players().filter(|own| !before.named.contains(&own.season.id)).collect(),
            of_watched: of_watched.filter(|(_, event)| is_new(&event.place.source.id)).collect(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_new_stays_new_until_the_visit_is_over() {
        let (mut notes, at) =
            (SeasonNotes::default(), |at| Snapshot { at, ..snapshot(&Register::default()) });
        let since = [0, 60, VISIT, 3 * VISIT, 3 * VISIT + 1].map(|time| {
            visit(&mut notes, at(time));
            notes.before.as_ref().unwrap().at
        });
        assert_eq!(since, [0, 0, 0, VISIT, VISIT]);
    }
}
