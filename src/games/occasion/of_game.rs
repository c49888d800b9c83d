//! What follows for a game from its occasion.

use super::{Occasion, Stated, venue};
use crate::games::{Color, Game, Speed, name};

impl Stated {
    /// What must be stored beside a game, for it to have the same occasion when it is read alone.
    pub fn needed_by(game: &Game) -> Stated {
        let (decided, alone) = (&game.occasion, game.own_occasion());
        let key = |occasion: &Occasion| occasion.event.as_deref().map(name::key);
        let gained = Stated {
            event: decided.event.clone().filter(|_| key(decided) != key(&alone)),
            // Other games never change a round.
            round: None,
            date: decided.date.filter(|_| decided.date != alone.date),
            speed: Some(decided.speed).filter(|&speed| speed != alone.speed),
            pool: Some(decided.pool).filter(|&pool| pool != alone.pool),
        };
        game.stated.clone().or(&gained)
    }
}

impl Game {
    /// How fast one side played: as the game was, unless that side went berserk.
    pub(crate) fn speed_of(&self, color: Color) -> Speed {
        let own = self.occasion.speed_signs.berserk[color as usize].filter(|_| self.stated.speed.is_none());
        own.unwrap_or(self.occasion.speed)
    }

    /// What the games that were played side by side have in common: the event, the round, and a
    /// broadcast's own name for that round, since its `Round` tags can be stale.
    pub(crate) fn sitting(&self) -> (&str, Option<u32>, Option<&str>) {
        (self.event(), self.occasion.round, self.tag("StudyName").or(self.tag("BroadcastName")))
    }

    /// The game's session: its event and day, if the day on which it was played is known.
    pub(crate) fn session(&self) -> Option<(&str, [u16; 3])> {
        let day = self.date().filter(|date| date.is_day() && !self.may_be_dated_by_chapter())?;
        Some((self.event(), day.first_day()))
    }

    /// Whether `Date` may be only the day on which the chapter was created. Where a relay gives no `Site` or
    /// `Date`, Lichess writes its own URL and that day, which can be weeks before the round.
    pub(super) fn may_be_dated_by_chapter(&self) -> bool {
        self.occasion.is_chapter
            && self.stated.date.is_none()
            && self.tag("Date") == self.tag("UTCDate")
            && self.tag("Site").is_none_or(venue::is_chapters_address)
    }
}
