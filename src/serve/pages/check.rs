//! The Check pages: what was read, and each problem with its remedy.

use std::collections::HashSet;

use axum::extract::Path;
use indexmap::IndexSet;
use minijinja::{Value, context, value::Serde};

use super::feeds;
use super::visit::Visit;
use crate::analysis::{Notice, NoticeKind, caveats, seats_of};
use crate::assess::{EventSummary, Warning};
use crate::games::correction::{Correction, Effect, Who};
use crate::games::discrepancy::Discrepancy;
use crate::games::problem::{FinalPosition, Problem};
use crate::games::{Color, Game, Player, RatingPool, Speed};
use crate::serve::extract::OfPlayer;
use crate::serve::failure::{Missing, Outcome};
use crate::serve::lookup;
use crate::serve::reply::Page;
use crate::workflow::monitor::Reading;

/// The most entries in any list of notes. A collection can have thousands.
const MOST_NOTES: usize = 300;

fn born(reading: &Reading, player: &Player) -> Option<u16> {
    player.seats().iter().find_map(|&(index, color)| reading.games.corpus().game(index).birth_year(color))
}

fn player_row(reading: &Reading, player: &Player) -> Value {
    context! { id => Who::of(player).id(), name => player.name(), fide_id => player.fide_id(), rating => player.rating(), born => born(reading, player), games => player.seats().len() }
}

fn group(event: &EventSummary) -> Value {
    let is_unusual = event.speed != Speed::Classical || event.pool != RatingPool::Fide;
    context! { ratings => event.pool.to_string(), is_unusual, dates => &event.dates, ..Value::from(Serde(event)) }
}

fn discrepancy(found: &Discrepancy) -> Value {
    context! { text => found.to_string(), player_id => found.players().first().map(Who::id), ..Value::from(Serde(found)) }
}

/// A correction, and why it has no effect if it has none.
fn correction(reading: Option<&Reading>, made: &Correction) -> Value {
    let effect =
        reading.and_then(|reading| reading.games.corpus().effects().iter().find(|(own, _)| own == made));
    let why_not = match effect.map(|(_, effect)| effect) {
        Some(Effect::Applied) => None,
        Some(Effect::Replaced) => Some("a later correction takes its place".to_owned()),
        Some(Effect::NotApplied(cause)) => Some(format!("it {cause}")),
        None => Some("the games have not been read with it yet".to_owned()),
    };
    context! { id => made.id(), text => made.to_string(), why_not }
}

/// Some of these games, starting with the first of each kind of caveat, so that a common kind hides no other.
fn of_each_kind<'a>(
    games: &'a [(&'a Game, Vec<String>)],
) -> impl Iterator<Item = &'a (&'a Game, Vec<String>)> {
    let mut met = HashSet::new();
    let (first, rest): (Vec<_>, Vec<_>) = games.iter().partition(|(_, caveats)| {
        caveats.iter().filter(|caveat| met.insert(caveats::kind(caveat))).count() > 0
    });
    first.into_iter().chain(rest).take(MOST_NOTES)
}

/// What stands in the way of a score, or may make one wrong.
fn problems(reading: &Reading) -> Value {
    let Reading { checked, players, games, .. } = reading;
    let with_reason = |is_meant: fn(&Warning) -> bool| {
        let found = checked
            .no_z
            .iter()
            .filter_map(|one| Some((one, one.reasons.iter().find(|reason| is_meant(reason))?)));
        let row = |(one, reason): (&crate::assess::Unscorable, &Warning)| {
            context! { id => Who { name: one.player.clone(), fide_id: one.fide_id }.id(), name => &one.player, why => reason.to_string() }
        };
        Vec::from_iter(found.map(row))
    };
    let identities = players.identity_doubts(None);
    let of_identity = HashSet::<String>::from_iter(identities.iter().map(|doubt| doubt.warning() + "."));
    let others =
        checked.others.iter().map(|other| &other.message).filter(|other| !of_identity.contains(*other));
    let identities = identities.into_iter().take(MOST_NOTES).map(|doubt| {
        let row = |index: usize| player_row(reading, &players.all()[index]);
        // Of two names that are joined, the one with a rating stays, or else the fuller.
        let worth =
            |&index: &usize| (players.all()[index].rating().is_some(), players.all()[index].name().len());
        let mut pair = Vec::from_iter([doubt.player].into_iter().chain(doubt.may_be));
        pair.sort_by_key(worth);
        context! { text => doubt.text, player => row(pair[0]), into => pair.get(1).copied().map(row) }
    });
    let with_caveats = games.corpus().games().map(|game| (game, game.caveats()));
    let odd_games = Vec::from_iter(with_caveats.filter(|(_, caveats)| !caveats.is_empty()));
    let of_game = |(game, caveats): &(&Game, Vec<String>)| {
        let may_be_exchanged =
            game.problems().iter().any(|own| matches!(own, Problem::Result(FinalPosition::MateBy(_), _)));
        context! { id => game.listings.first(), title => game.title(), caveats => caveats.clone(), may_be_exchanged }
    };
    let of_games = HashSet::<&String>::from_iter(odd_games.iter().flat_map(|(_, caveats)| caveats));
    let notices = |kinds: &[NoticeKind]| {
        let is_meant = |notice: &&Notice| kinds.contains(&notice.kind) && !of_games.contains(&notice.reason);
        let all = checked.skipped.iter().chain(&checked.notes).filter(is_meant);
        context! { count => all.clone().count(), shown => Vec::from_iter(all.take(MOST_NOTES).map(ToString::to_string)) }
    };
    context! {
        unrated => with_reason(|reason| *reason == Warning::NoRating),
        ratings => with_reason(|reason| matches!(reason, Warning::RatingOutsideFit(..) | Warning::RatingsDiffer(_))),
        other_kind => with_reason(|reason| matches!(reason, Warning::OtherPace(..) | Warning::OtherPool)),
        few_moves => with_reason(|reason| matches!(reason, Warning::FewTurns(..))).len(),
        identities => Vec::from_iter(identities),
        odd_games => odd_games.len(),
        games => Vec::from_iter(of_each_kind(&odd_games).map(of_game)),
        tiebreaks => games.corpus().tiebreaks_left_out,
        undated => games.corpus().games().filter(|game| game.era().is_none()).count(),
        discrepancies => Vec::from_iter(checked.discrepancies.iter().map(discrepancy)),
        others => Vec::from_iter(others.take(MOST_NOTES).cloned()),
        broken => notices(&[NoticeKind::Broken, NoticeKind::Incomplete]),
        quiet => notices(&[NoticeKind::Duplicate, NoticeKind::Oddity, NoticeKind::Clocks, NoticeKind::Ignored]),
    }
}

pub(in crate::serve) async fn page(visit: Visit) -> Outcome<Page> {
    let state = &visit.state;
    let read = state.found.reading.as_ref().map(|reading| {
        let mut players = Vec::from_iter(reading.players.all());
        players.sort_by_cached_key(|player| player.name().to_lowercase());
        let shown = HashSet::<String>::from_iter(reading.checked.discrepancies.iter().map(ToString::to_string));
        let notes = state.found.notes.iter().filter(|note| !shown.contains(*note)).take(MOST_NOTES);
        context! {
            games => reading.checked.games,
            groups => Vec::from_iter(reading.checked.events.iter().take(MOST_NOTES).map(group)),
            names => IndexSet::<&String>::from_iter(reading.checked.events.iter().map(|event| &event.name)).len(),
            players => Vec::from_iter(players.into_iter().map(|player| player_row(reading, player))),
            problems => problems(reading),
            notes => Vec::from_iter(notes.cloned()),
        }
    });
    let content = context! {
        read,
        sources => Vec::from_iter(state.stored.sources.iter().map(|own| feeds::source(state, own))),
        corrections => Vec::from_iter(state.corrections.iter().map(|made| correction(state.found.reading.as_deref(), made))),
    };
    visit.page("check.html", content)
}

pub(in crate::serve) async fn player(visit: Visit, Path(of): Path<OfPlayer>) -> Outcome<Page> {
    let reading = visit
        .state
        .found
        .reading
        .as_ref()
        .ok_or(Missing("The games are still being read. Try again in a moment."))?;
    let player = lookup::player(reading, &of.player)?;
    let game = |&(index, color): &(usize, Color)| {
        let game = reading.games.corpus().game(index);
        context! {
            id => game.listings.first(),
            round => game.round_label(),
            date => game.date().map(|date| date.to_string()),
            color => Serde(color),
            written => game.first_name(color),
            rating => game.rating(color),
            opponent => game.name(color.other()),
            result => game.result(),
        }
    };
    let mut others = Vec::from_iter(
        reading
            .players
            .all()
            .iter()
            .filter(|other| !std::ptr::eq(*other, player) && !other.plays_beside(player)),
    );
    others.sort_by_cached_key(|other| other.name().to_lowercase());
    let seats = seats_of(reading.games.corpus(), player);
    let sources = IndexSet::<String>::from_iter(
        seats.iter().filter_map(|seat| Some(seat.rating_source()?.to_string())),
    );
    let content = context! {
        player => player_row(reading, player),
        rating_sources => Vec::from_iter(sources),
        games => Vec::from_iter(player.seats().iter().map(game)),
        others => Vec::from_iter(others.into_iter().map(|other| player_row(reading, other))),
    };
    visit.page("check-player.html", content)
}
