//! How strong the play was, in words.

use indexmap::IndexSet;

use crate::games::occasion::name_of_events;
use crate::rate::{
    Difference, Facet, Match, Mistake, NO_CLOCK, Part, Peak, Portrait, RatedGroup, Ratings, Stretch,
};
use crate::rating::RatingEstimate;
use crate::report::moves;
use crate::report::text::{Shown, count};

/// A rating with its interval.
pub(in crate::report) fn rating(
    RatingEstimate { rating, interval: [low, high], .. }: RatingEstimate,
) -> String {
    format!("{rating:.0} ({low:.0} to {high:.0})")
}

/// The same for a difference.
pub(in crate::report) fn signed(found: RatingEstimate) -> String {
    let [own, low, high] = [found.rating, found.interval[0], found.interval[1]].map(Shown);
    format!("{own:+.0} ({low:+.0} to {high:+.0})")
}

fn points(points: f64) -> String {
    if points == 0.5 { "½".to_owned() } else { points.to_string().replace(".5", "½") }
}

/// The surnames of these players, if those tell them apart.
pub(in crate::report) fn short_names(players: &[&str]) -> Vec<String> {
    let surnames = IndexSet::<&str>::from_iter(players.iter().filter_map(|name| name.split(',').next()));
    let names = if surnames.len() == players.len() { Vec::from_iter(surnames) } else { players.to_vec() };
    names.into_iter().map(str::to_owned).collect()
}

/// The part of the play that was kept, as in ` (only phase: endgame)`.
pub(in crate::report) fn kept(found: &Ratings) -> String {
    let named = found.only.iter().filter(|(facet, _)| ![Facet::Player, Facet::Event].contains(facet));
    let named = Vec::from_iter(named.map(|(facet, value)| format!("{facet}: {value}")));
    if named.is_empty() { String::new() } else { format!(" (only {})", named.join("; ")) }
}

/// The events' name, if they are few enough to have one.
pub(in crate::report) fn occasion(found: &Ratings) -> Option<String> {
    name_of_events(&found.events).filter(|_| found.events.len() <= 2)
}

/// Whose play it is, and where.
pub(in crate::report) fn title(found: &Ratings) -> String {
    let who = match (&found.head_to_head, &found.portraits[..]) {
        (Some(Match { players, .. }), _) => format!(" of {}", players.join(" against ")),
        (None, [only]) if found.ratings.iter().all(|rated| rated.player.as_ref() == Some(&only.player)) => {
            format!(" of {}", only.player)
        }
        _ => String::from_iter(found.unlabelled_player().map(|player| format!(" of {player}"))),
    };
    let by =
        Vec::from_iter(found.by.iter().filter(|&&facet| facet != Facet::Player).map(ToString::to_string));
    let by = if by.is_empty() { String::new() } else { format!(" by {}", by.join(" and ")) };
    format!(
        "Intrinsic ratings{who}{by}{}{}",
        String::from_iter(occasion(found).map(|name| format!(": {name}"))),
        kept(found)
    )
}

/// The first sentence, where the groups are players.
pub(in crate::report) fn headline(found: &Ratings) -> Option<String> {
    let rated = Vec::from_iter(
        found.ratings.iter().filter(|_| found.is_by_player()).filter_map(|own| Some((own, own.estimate()?))),
    );
    let played = |(own, estimate): &(&RatedGroup, RatingEstimate)| {
        format!("{} played at {}", own.label, rating(*estimate))
    };
    let main = Vec::from_iter(
        rated.iter().filter(|(own, _)| found.portraits.iter().any(|one| one.player == own.label)),
    );
    Some(match main[..] {
        [only] => format!("{} in {}.", played(only), count(only.0.games, "game")),
        [first, second] => format!("{}, and {}.", played(first), played(second)),
        _ => format!(
            "Of these {}, {}, which is the highest.",
            count(rated.len(), "player"),
            played(rated.first()?)
        ),
    })
}

fn difference(Difference { first, second, difference, interval: [low, high] }: &Difference) -> String {
    let verdict = if *low <= 0.0 && 0.0 <= *high { "within" } else { "beyond" };
    let [difference, low, high] = [*difference, *low, *high].map(Shown);
    format!(
        "{first} minus {second}: {difference:+.0} points ({low:+.0} to {high:+.0}), which is {verdict} the margin of error."
    )
}

fn score(Match { players, points: [own, other], games }: &Match) -> Option<String> {
    let (score, games) = ([*own, *other].map(points).join("–"), count(games.len(), "game"));
    (own + other > 0.0).then(|| format!("In these {games}, {} scored {score}.", players[0]))
}

/// The play against the listed rating, on one scale.
fn listed(rated: &RatedGroup) -> Option<String> {
    let (listed, on_scale, above) = (rated.listed?, rated.listed_on_scale?, rated.above_listed?);
    let converted = (on_scale - listed).abs() >= 0.5;
    let scale = String::from_iter(converted.then(|| format!(", which is {on_scale:.0} on today's scale")));
    let verdict = match above.covers(0.0) {
        true => "agrees with that, within the margin of error",
        false if above.rating > 0.0 => "was above that",
        false => "was below that",
    };
    Some(format!(
        "{} was listed at {listed:.0} on average{scale}. The play {verdict}: {}.",
        rated.label,
        signed(above)
    ))
}

fn peak(portrait: &Portrait, length: Stretch) -> Option<String> {
    let Some(Peak { from, to, games, as_played, rating: corrected, .. }) = &portrait.career.as_ref()?.peak
    else {
        return Some(format!(
            "{} has no peak of {length}. That takes two such stretches to choose from, each with ten games; try a shorter one.",
            portrait.player
        ));
    };
    let when = if from == to { format!("in {from}") } else { format!("from {from} to {to}") };
    Some(format!(
        "The best {length} of {} were {when}, with {} whose moves count. They rate {as_played:.0}. Allowing for the luck in \
         picking the best, the peak is {}.",
        portrait.player,
        count(*games, "game"),
        rating(*corrected),
    ))
}

/// What follows the headline.
pub(in crate::report) fn answers(found: &Ratings) -> Vec<String> {
    let is_main = |rated: &&RatedGroup| {
        found.portraits.len() <= 2 && found.portraits.iter().any(|own| own.player == rated.label)
    };
    let differences =
        found.differences.iter().map(difference).chain(found.head_to_head.iter().filter_map(score));
    differences
        .chain(found.ratings.iter().filter(is_main).filter_map(listed))
        .chain(found.portraits.iter().filter_map(|own| peak(own, found.peak)))
        .collect()
}

/// Where a player loses most beyond what others do.
pub(in crate::report) fn weakness(portrait: &Portrait) -> Option<String> {
    let parts = portrait.parts.iter().filter(|part| part.facet != Facet::Game && part.value != NO_CLOCK);
    let lowest = parts.min_by(|a, b| a.above_own.rating.total_cmp(&b.above_own.rating))?;
    let Part { facet, value, above_own, points_lost, usual_points_lost, .. } = lowest;
    let place = match facet {
        Facet::Phase => format!("in the {value}"),
        Facet::Opening => format!("after {value}"),
        _ => format!("with {value} left"),
    };
    let haste =
        if *facet == Facet::TimeLeft { " with time to think. Everybody plays worse in haste" } else { "" };
    let firmness =
        if above_own.covers(0.0) { "That may well be chance" } else { "That is beyond the margin of error" };
    Some(format!(
        "The play was weakest {place}, at {} from the player's own rating. {firmness}. The moves there cost {points_lost:.1} \
         game points, where others of this strength lose {usual_points_lost:.1}{haste}.",
        signed(*above_own)
    ))
}

pub(in crate::report) fn mistake(Mistake { played, best, values, cost, avoided, .. }: &Mistake) -> String {
    let [own, other] = values.map(|value| moves::value(value, None));
    format!(
        "{played} ({own}) cost {cost:.2} of a point against {best} ({other}). Of players this strong, {} find a much better move.",
        moves::share(*avoided)
    )
}
