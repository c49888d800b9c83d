//! The answers about a season's register, and about one player of it.

use super::chance::{Crowd, how_often};
use super::field::{names, who_is_named};
use crate::assess::attention::{Attention, LARGE_FIELD, RARE_IN_FIELD};
use crate::report::evidence::which_games;
use crate::report::text::{Shown, count, optional};
use crate::scoring::repeats::HIGH_Z;
use crate::season::{Latest, PlayerSeason, Register, RegisteredPlayer};
use crate::stats::normal::chance_of_any;

/// Whether so unusual a stretch is rare in a clean register of this size.
pub(in crate::report) fn has_rare_stretch(player: &RegisteredPlayer) -> bool {
    player.adjusted_stretch_z.is_some_and(|z| chance_of_any(z, 1) < RARE_IN_FIELD)
}

/// A mean number of players, which is never rounded to none.
fn on_average(players: f64) -> String {
    format!("{:.*}", if players < 1.0 { 2 } else { 1 }, players.max(0.01))
}

/// Who deserves a closer look, and then how much of that chance gives.
pub(in crate::report) fn of_register(register: &Register) -> Vec<String> {
    if register.size == 0 {
        return vec!["Nobody has a score yet.".to_owned()];
    }
    let those = |is_meant: &dyn Fn(&RegisteredPlayer) -> bool| {
        Vec::from_iter(register.players.iter().filter(|own| is_meant(own)).map(|own| &own.season.player))
            .into_iter()
    };
    let among = format!("{} in {}", count(register.size, "player"), count(register.events.len(), "event"));
    let rare = those(&|own| register.attention(&own.season) == Attention::Rare || has_rare_stretch(own));
    let size = register.crowd().map_or(format!("{LARGE_FIELD} players"), |_| "this size".to_owned());
    let of_size = match rare.len() {
        0 => format!("No score, and no stretch of games, is rare for a register of {size}."),
        _ => format!("A score or a stretch of games is rare even for a register of {size}: {}.", names(rare)),
    };
    let by_chance =
        format!("Chance alone gives {} such players on average.", on_average(register.repeaters_by_chance));
    let of_repeats = match those(&|own| own.season.high_events > 1) {
        _ if register.repeaters_by_chance == 0.0 => {
            "Nobody has a score in more than one event yet.".to_owned()
        }
        none if none.len() == 0 => {
            format!("Nobody scored above {HIGH_Z} in more than one event. {by_chance}")
        }
        some => format!(
            "{} scored above {HIGH_Z} in more than one event: {}. {by_chance}",
            count(some.len(), "player"),
            names(some)
        ),
    };
    vec![
        who_is_named(&among, those(&|own| register.attention(&own.season).is_named())),
        format!(
            "Chance alone would name up to {} of them on average. {of_size}",
            on_average(register.named_by_chance)
        ),
        of_repeats,
    ]
}

fn of_repeats(player: &PlayerSeason) -> Option<String> {
    Some(format!(
        "The score was above {HIGH_Z} in {} of {}. Chance does that to {} ordinary players who have as many.",
        player.high_events,
        count(player.by_event.iter().filter(|event| event.z.is_some()).count(), "event"),
        how_often(player.chance_of_as_many?)
    ))
}

/// The latest event, beside the player's own earlier play.
pub(in crate::report) fn of_latest(Latest { event, z, earlier_events, earlier_z, rise }: &Latest) -> String {
    let change = match *rise {
        rise if rise > HIGH_Z => {
            format!("Chance gives such a rise to {} ordinary players.", how_often(chance_of_any(rise, 1)))
        }
        _ => "That is no unusual rise.".to_owned(),
    };
    let earlier = if *earlier_events == 1 {
        "in the one before".to_owned()
    } else {
        format!("on average in the {earlier_events} before")
    };
    format!(
        "The score was {:.2} in the latest event, {event}, and {:.2} {earlier}. {change}",
        Shown(*z),
        Shown(*earlier_z)
    )
}

fn of_stretch(player: &RegisteredPlayer) -> Option<String> {
    let found = player
        .season
        .most_unusual
        .as_ref()
        .filter(|own| own.stretch.games < player.season.games && own.adjusted_z > 0.0)?;
    Some(format!(
        "The most unusual stretch is {}, with z = {}. Allowing for the {} stretches that were searched, and for a look after every \
         event, that is like a z of {:.2}. Allowing for the size of the register too, it is {}rare.",
        which_games(&found.stretch, true),
        optional(found.stretch.z, 2),
        found.searched,
        found.adjusted_z,
        if has_rare_stretch(player) { "" } else { "not " }
    ))
}

/// What follows the headline on a player's page.
pub(in crate::report) fn of_player(player: &RegisteredPlayer, crowd: &Crowd) -> Vec<String> {
    let season = &*player.season;
    let whole = season.z.map(|z| {
        let events = count(season.by_event.iter().filter(|event| event.counts).count(), "event");
        let place = String::from_iter(crowd.place(z).map(|place| format!(" It is {place}.")));
        let chance = String::from_iter((z > HIGH_Z).then(|| format!(" {}", crowd.by_chance(z))));
        format!(
            "That is the score of {} in {events}, where 0 is average for the rating.{place}{chance}",
            count(season.games, "game")
        )
    });
    [whole, of_repeats(season), of_stretch(player), season.latest.as_ref().map(of_latest)]
        .into_iter()
        .flatten()
        .collect()
}
