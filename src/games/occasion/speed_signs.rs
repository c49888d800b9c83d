//! What one game says of its speed.

use shakmaty::{Chess, Position};

use crate::games::clocks::Clocks;
use crate::games::control::Control;
use crate::games::signs::{self, Signs};
use crate::games::{Color, RatingPool, Speed, Tags};

/// The speed of one game according to each kind of evidence in it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SpeedSigns {
    /// The speed that the first clock readings show, unless they are doubtful.
    pub clocks: Option<Speed>,
    /// Set instead of `clocks` where the readings show a fast game, but the relay may have begun late. The
    /// other clocks of the round then take precedence.
    pub doubtful_clocks: Option<Speed>,
    /// The speed according to the `TimeControl` tag and the names of the event and round.
    pub tags: Option<Speed>,
    /// For White and Black, if they went berserk: the speed of the half of the time that they kept.
    pub berserk: [Option<Speed>; 2],
}

impl SpeedSigns {
    /// `limits` is the pool whose limits between the speeds apply.
    pub(super) fn of(
        own: &Tags,
        start: &Chess,
        readings: &Clocks,
        signs: &Signs,
        online: bool,
        limits: RatingPool,
    ) -> SpeedSigns {
        let tagged = own.known("TimeControl").and_then(|text| Control::read(text, online));
        let control = own.known("TimeControl").map(|text| {
            let in_words = || by_words(&Signs::of_texts([text])).unwrap_or(Speed::Unclear);
            tagged.map_or_else(in_words, |control| control.speed_in(limits))
        });
        let of_round = own.known("StudyName").and_then(|name| by_words(&Signs::of_texts([name])));
        let named = of_round.or_else(|| by_words(signs));
        let tags = match (control, named) {
            // `TimeControl` is often not updated when the tiebreaks or the blitz begin.
            (Some(Speed::Classical), Some(named)) if of_round.is_some() || signs.have(signs::TIEBREAK) => {
                Some(named)
            }
            (Some(Speed::Classical), Some(Speed::Rapid | Speed::Blitz | Speed::Bullet)) => {
                Some(Speed::Unclear)
            }
            (None | Some(Speed::Unclear), Some(named)) => Some(named),
            _ => control,
        };
        // In a game from a set position, the first readings may be from the middle of it.
        let shown = readings.control().filter(|_| start.fullmoves().get() == 1);
        let berserk = Color::BOTH.map(|color| {
            let first = readings.left(usize::from(start.turn().is_white() != (color == Color::White)));
            let control = tagged.filter(|_| is_berserk(own, color, tagged, limits, first))?;
            Some(control.halved().speed_in(limits))
        });
        // The readings leave the base open by two increments, and show neither a delay nor the time before a berserk.
        let confirms = |tagged: &Control, shown: Control| {
            berserk != [None; 2]
                || tagged.increment == shown.increment
                    && (0.0..=2.0 * tagged.increment).contains(&(tagged.base - shown.base))
        };
        let clocks = shown
            .map(|shown| tagged.filter(|tagged| confirms(tagged, shown)).unwrap_or(shown).speed_in(limits));
        let doubtful_clocks = clocks.filter(|&speed| speed != Speed::Classical && readings.may_start_late());
        SpeedSigns { clocks: clocks.filter(|_| doubtful_clocks.is_none()), doubtful_clocks, tags, berserk }
    }

    /// A note, if the clocks and the tags name different speeds.
    pub fn contradiction(&self) -> Option<String> {
        let (clocks, tags) = self.clocks.zip(self.tags)?;
        (clocks != tags && tags != Speed::Unclear && !(clocks.is_fastest() && tags.is_fastest())).then(|| {
            format!("its tags say {tags}, but its clocks show {clocks}, so it is treated as {clocks}")
        })
    }
}

/// Whether a side gave up half its time, as Lichess's arenas allow. Its database has no tag for that, but the side's
/// `first` clock reading shows it.
pub(super) fn is_berserk(
    tags: &Tags,
    color: Color,
    control: Option<Control>,
    pool: RatingPool,
    first: Option<f32>,
) -> bool {
    let is_halved = |(control, first): (Control, f32)| {
        first > 0.0 && (control.halved().base - f64::from(first)).abs() < 1.0
    };
    tags.known(color.pick("WhiteBerserk", "BlackBerserk"))
        .is_some_and(|value| value.eq_ignore_ascii_case("true"))
        || pool == RatingPool::Lichess && control.zip(first).is_some_and(is_halved)
}

fn by_words(signs: &Signs) -> Option<Speed> {
    let named = [(signs::BULLET, Speed::Bullet), (signs::BLITZ, Speed::Blitz), (signs::RAPID, Speed::Rapid)];
    let mut named = named.into_iter().filter(|(words, _)| signs.have(words)).map(|(_, speed)| speed);
    let is_other =
        || [signs::OTHER_PACE, signs::TIEBREAK, signs::EXHIBITION].iter().any(|words| signs.have(words));
    match (named.next(), named.next()) {
        (Some(only), None) if !signs.have(signs::CLASSICAL) => Some(only),
        (None, _) if !is_other() => signs.have(signs::CLASSICAL).then_some(Speed::Classical),
        _ => Some(Speed::Unclear),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::{Entry, PgnReader};

    #[test]
    fn no_exhibition_tiebreak_or_fast_event_passes_for_classical() {
        let compounds = ["Blitzturnier", "Schnellturnier", "Rapid2013", "Rápidas", "Tie-breaks", "Play-off"];
        for word in signs::EXHIBITION.iter().chain(signs::TIEBREAK).chain(&compounds) {
            for tag in ["Event", "BroadcastName", "StudyName"] {
                let pgn = format!("[{tag} \"Town {word} 1999\"]\n1. e4 *\n");
                let Some(Ok(Entry::Game { game, .. })) = PgnReader::new(pgn.as_bytes()).next() else {
                    panic!("{word}")
                };
                assert_ne!(game.occasion.speed, Speed::Classical, "{word}");
            }
        }
    }
}
