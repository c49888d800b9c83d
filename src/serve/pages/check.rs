//! The Check pages: what was read, and each problem with its remedy.

use std::collections::HashSet;

use axum::extract::Path;
use indexmap::IndexSet;
use minijinja::{Value, context, value::Serde};

use super::feeds;
use super::visit::Visit;
use crate::analysis::seats_of;
use crate::assess::EventSummary;
use crate::games::correction::{Correction, Effect, Who};
use crate::games::discrepancy::Discrepancy;

use crate::games::{Color, Game, Player, RatingPool, Speed};
use crate::problem::{Kind, Problem, Remedy, Subject};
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
    context! { player_id => found.players().first().map(Who::id), ..Value::from(Serde(found)) }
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

/// Some of these games, starting with the first of each kind of problem, so that a common kind hides no other.
fn of_each_kind<'a>(
    games: &'a [(&'a Game, Vec<Problem>)],
) -> impl Iterator<Item = &'a (&'a Game, Vec<Problem>)> {
    let mut met = HashSet::new();
    let (first, rest): (Vec<_>, Vec<_>) = games.iter().partition(|(_, problems)| {
        problems.iter().filter(|problem| met.insert(problem.likeness())).count() > 0
    });
    first.into_iter().chain(rest).take(MOST_NOTES)
}

/// What stands in the way of a score, or may make one wrong.
fn problems(reading: &Reading) -> Value {
    let Reading { checked, players, games, .. } = reading;
    let with_reason = |kinds: &[Kind]| {
        let found = checked
            .no_z
            .iter()
            .filter_map(|one| Some((one, one.reasons.iter().find(|reason| kinds.contains(&reason.kind))?)));
        let row = |(one, reason): (&crate::assess::Unscorable, &Problem)| {
            context! { id => Who { name: one.player.clone(), fide_id: one.fide_id }.id(), name => &one.player, why => reason.to_string() }
        };
        Vec::from_iter(found.map(row))
    };
    let others =
        checked.others.iter().filter(|other| ![Kind::Identity, Kind::UnsureRating].contains(&other.kind));
    let unsure = checked.others.iter().filter(|other| other.kind == Kind::UnsureRating).map(|problem| {
        let named = if let Subject::Players(named) = &problem.subject { &named[..] } else { &[] };
        let named = named.iter().take(MOST_NOTES).map(|who| context! { id => who.id(), name => &who.name });
        context! { text => problem.to_string(), players => Vec::from_iter(named) }
    });
    let of_kind = |kind| {
        Vec::from_iter(checked.warnings.iter().filter(|own| own.kind == kind).map(ToString::to_string))
    };
    let identities = players.identity_doubts(None).into_iter().take(MOST_NOTES).map(|doubt| {
        let row = |index: usize| player_row(reading, &players.all()[index]);
        // Of two names that are joined, the one with a rating stays, or else the fuller.
        let worth =
            |&index: &usize| (players.all()[index].rating().is_some(), players.all()[index].name().len());
        let mut pair = Vec::from_iter([doubt.player].into_iter().chain(doubt.may_be));
        pair.sort_by_key(worth);
        context! { text => doubt.text, player => row(pair[0]), into => pair.get(1).copied().map(row) }
    });
    let with_problems = games.corpus().games().map(|game| (game, game.problems()));
    let odd_games = Vec::from_iter(with_problems.filter(|(_, problems)| !problems.is_empty()));
    let of_game = |(game, problems): &(&Game, Vec<Problem>)| {
        let may_be_exchanged = problems.iter().any(|own| own.remedy == Some(Remedy::ExchangeNames));
        let problems = Vec::from_iter(problems.iter().map(ToString::to_string));
        context! { id => game.listings.first(), title => game.title(), problems, may_be_exchanged }
    };
    let shown = HashSet::<_>::from_iter(odd_games.iter().flat_map(|(_, own)| own).map(|own| &own.message));
    let notices = |kinds: &[Kind]| {
        let is_meant = |notice: &&Problem| kinds.contains(&notice.kind) && !shown.contains(&notice.message);
        let all = checked.skipped.iter().chain(&checked.notes).filter(is_meant);
        context! { count => all.clone().count(), shown => Vec::from_iter(all.take(MOST_NOTES).map(ToString::to_string)) }
    };
    context! {
        unrated => with_reason(&[Kind::NoRating]),
        ratings => with_reason(&[Kind::RatingOutsideFit, Kind::RatingsDiffer]),
        other_kind => with_reason(&[Kind::OtherSpeed, Kind::OtherPool]),
        few_moves => with_reason(&[Kind::FewTurns]).len(),
        of_lists => of_kind(Kind::ListUnused),
        unsure => Vec::from_iter(unsure),
        not_applied => of_kind(Kind::NotApplied),
        identities => Vec::from_iter(identities),
        odd_games => odd_games.len(),
        games => Vec::from_iter(of_each_kind(&odd_games).map(of_game)),
        tiebreaks => games.corpus().tiebreaks_left_out,
        undated => games.corpus().games().filter(|game| game.era().is_none()).count(),
        discrepancies => Vec::from_iter(checked.discrepancies.iter().map(discrepancy)),
        others => Vec::from_iter(others.take(MOST_NOTES).map(ToString::to_string)),
        broken => notices(&[Kind::Broken, Kind::Incomplete]),
        quiet => notices(&[Kind::Duplicate, Kind::Oddity, Kind::Clocks, Kind::Ignored]),
    }
}

pub(in crate::serve) async fn page(visit: Visit) -> Outcome<Page> {
    let state = &visit.state;
    let read = state.found.reading.as_ref().map(|reading| {
        let mut players = Vec::from_iter(reading.players.all());
        players.sort_by_cached_key(|player| player.name().to_lowercase());
        context! {
            games => reading.checked.games,
            groups => Vec::from_iter(reading.checked.events.iter().take(MOST_NOTES).map(group)),
            names => IndexSet::<&String>::from_iter(reading.checked.events.iter().map(|event| &event.name)).len(),
            players => Vec::from_iter(players.into_iter().map(|player| player_row(reading, player))),
            problems => problems(reading),
            notes => Vec::from_iter(state.found.notes.iter().take(MOST_NOTES).cloned()),
        }
    });
    let content = context! {
        read,
        sources => Vec::from_iter(state.stored.sources.iter().map(|own| feeds::source(state, own))),
        corrections => Vec::from_iter(state.corrected.corrections.iter().map(|made| correction(state.found.reading.as_deref(), made))),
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
