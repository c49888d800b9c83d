//! The Season page, and each player's page and dossier over all events.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::response::Html;
use minijinja::{Value, context};
use serde::Deserialize;

use super::{origin, render::render};
use crate::games::case_file::LONGEST_OPINION;
use crate::report::answers::Crowd;
use crate::report::html::{self, Origin, season::rows};
use crate::season::PlayerSeason;
use crate::serve::app::App;
use crate::serve::event::Event;
use crate::serve::extract::{Fields, OfPlayer, Shared};
use crate::serve::failure::Outcome;
use crate::serve::reply::Page;
use crate::serve::season::{News, Roll};
use crate::store::archive::MOST_UNPACKED_BYTES;
use crate::time;
use crate::workflow::Assessed;

/// The most names that the page offers to join.
const MOST_NAMESAKES: usize = 100;

/// The season, for a user who is about to see its scores.
pub(super) fn shown(app: &Arc<App>) -> Outcome<Roll> {
    let roll = app.roll()?;
    app.show_results_of(roll.register.events.iter().map(|event| &event.source));
    Ok(roll)
}

fn link(player: &PlayerSeason) -> Value {
    context! { id => &player.id, name => &player.player, fide_id => player.fide_id, event => &player.by_event[0].event, events => player.by_event.len() }
}

fn news(News { since, events, named, of_watched }: News) -> Value {
    let of_watched = of_watched
        .iter()
        .map(|(own, event)| context! { z => event.z, event => &event.event, player => link(&own.season) });
    context! {
        since => time::written(since),
        events => Vec::from_iter(events.iter().map(|event| event.name.clone())),
        named => Vec::from_iter(named.iter().map(|own| link(&own.season))),
        of_watched => Vec::from_iter(of_watched),
    }
}

#[derive(Deserialize)]
pub(in crate::serve) struct Found {
    /// The ids of the players that a search has found, between commas.
    found: Option<String>,
}

pub(in crate::serve) async fn page(
    State(app): Shared,
    Fields(Found { found }): Fields<Found>,
) -> Outcome<Page> {
    let (revision, roll) = (app.revision(), shown(&app)?);
    let (register, namesakes) = (&roll.register, roll.register.namesakes());
    let found =
        Vec::from_iter(found.iter().flat_map(|ids| ids.split(',')).filter_map(|id| roll.player(id).ok()));
    let left_out = |(event, cause): &(Arc<Event>, String)| {
        context! { base => app.base(&event.id), title => event.state().stored.title(), cause }
    };
    let content = context! {
        revision,
        season => html::season::view(register)?,
        news => News::on_visit(&app, &roll).map(news),
        watched => rows(register, &Vec::from_iter(register.players.iter().filter(|own| own.watched))),
        found => rows(register, &found),
        rescanned => register.rescanned,
        awaited => roll.awaited,
        unfinished => roll.unfinished.len(),
        left_out => Vec::from_iter(roll.left_out.iter().map(left_out)),
        unopenable => app.unopenable().len(),
        namesakes => Vec::from_iter(namesakes.iter().take(MOST_NAMESAKES).map(|all| Vec::from_iter(all.iter().map(|own| link(own))))),
        names_to_join => namesakes.len(),
        most_bytes => MOST_UNPACKED_BYTES,
    };
    Ok(Html(render(&app, "season-screen.html", content)?))
}

pub(in crate::serve) async fn player(State(app): Shared, Path(of): Path<OfPlayer>) -> Outcome<Page> {
    let (revision, roll) = (app.revision(), shown(&app)?);
    let player = roll.player(&of.player)?;
    let (own, mut namesakes) = (&player.season, roll.register.matching(&player.season.player));
    namesakes.retain(|other| other.season.id != own.id && other.season.fide_id.zip(own.fide_id).is_none());
    let content = context! {
        revision,
        own => html::season::player(&roll.register, player)?,
        namesakes => Vec::from_iter(namesakes.iter().map(|other| link(&other.season))),
        is_joined => roll.notes.ties.joins.iter().any(|person| own.is(person)),
        awaited => roll.awaited,
    };
    Ok(Html(render(&app, "season-player.html", content)?))
}

/// One player's dossier over all their events.
pub(super) struct Dossier {
    pub found: Assessed,
    pub crowd: Crowd,
    pub origin: Origin,
}

impl Dossier {
    pub fn of(app: &Arc<App>, id: &str) -> Outcome<Dossier> {
        let roll = shown(app)?.whole()?;
        let player = &roll.player(id)?.season;
        let (found, papers) = app.dossier(player, &roll.notes)?;
        let is_provisional =
            player.by_event.iter().any(|event| roll.unfinished.contains(&event.place.source.id));
        let who = player.id_to_ask();
        let origin = origin::of_season(&app.screen, &papers, Some(&who), is_provisional)?;
        Ok(Dossier { found, crowd: Crowd::of_register(&roll.register, player), origin })
    }
}

pub(in crate::serve) async fn dossier(State(app): Shared, Path(of): Path<OfPlayer>) -> Outcome<Page> {
    let (revision, Dossier { found, crowd, origin }) = (app.revision(), Dossier::of(&app, &of.player)?);
    let link = context! { name => &found.assessment.player, base => format!("{}/season/players/{}", app.root, of.player) };
    let content = context! { revision, link, in_season => (), longest_opinion => LONGEST_OPINION, ..html::dossier_view(&found, &crowd, None, &origin)? };
    Ok(Html(render(&app, "dossier-screen.html", content)?))
}
