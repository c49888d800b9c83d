//! What a page shows of a season's register, and of one player in it.

use std::collections::HashMap;

use minijinja::{Value, context, value::Serde};

use super::{inline::inline, remedy};
use crate::report::answers::{Crowd, player::headline, season as answers};
use crate::report::{evidence::which_games, plot, season};
use crate::scoring::repeats::HIGH_Z;
use crate::season::{EventScore, Register, RegisteredPlayer};

/// The most players in a page's table, besides those who stand out or are watched.
pub(crate) const MOST_LISTED: usize = 200;
const MOST_PICTURED: usize = 20;

fn event_row(event: &EventScore) -> Value {
    let (source, page) = (&event.place.source.id, &event.place.entry().page);
    context! { source, page, is_high => event.z.is_some_and(|z| z > HIGH_Z), ..Value::from(Serde(event)) }
}

/// These players, as rows of the register's table.
pub(crate) fn rows(register: &Register, players: &[&RegisteredPlayer]) -> Vec<Value> {
    let numbers =
        HashMap::<&str, usize>::from_iter(register.events.iter().map(|event| &*event.name).zip(1..));
    let row = |player: &&RegisteredPlayer| {
        let own = &player.season;
        let event = |event: &EventScore| {
            context! { number => numbers[&*event.event], event => &event.event, z => event.z, is_high => event.z.is_some_and(|z| z > HIGH_Z) }
        };
        let stretch = own.most_unusual.as_ref().filter(|found| found.adjusted_z > 0.0);
        context! {
            id => &own.id,
            name => &own.player,
            fide_id => own.fide_id,
            rating => own.rating,
            games => own.games,
            z => own.z,
            adjusted_z => player.adjusted_z,
            stretch => stretch.map(|found| context! { z => found.adjusted_z, games => which_games(&found.stretch, true) }),
            by_event => Vec::from_iter(own.by_event.iter().map(event)),
            is_named => register.attention(own).is_named(),
            tags => season::tags(register, player),
        }
    };
    players.iter().map(row).collect()
}

pub(crate) fn view(register: &Register) -> anyhow::Result<Value> {
    let listed = season::listed(register, MOST_LISTED);
    let mut pictured = Vec::from_iter(listed.iter().copied().filter(|own| own.season.z.is_some()));
    // Those who stand out or are watched come first.
    pictured.sort_by_cached_key(|own| season::tags(register, own).is_empty());
    pictured.truncate(MOST_PICTURED);
    let pictured = Vec::from_iter(pictured.into_iter().map(|own| &*own.season));
    Ok(context! {
        answer => answers::of_register(register),
        any_named => register.named > 0,
        picture => (!pictured.is_empty()).then(|| inline(plot::season(&register.events, &pictured))).transpose()?,
        rows => rows(register, &listed),
        unlisted => register.players.len() - listed.len(),
        events => Vec::from_iter(register.events.iter().map(|event| context! { source => &event.source, ..Value::from(Serde(event)) })),
        legend => season::LEGEND,
        warnings => Vec::from_iter(register.warnings.iter().map(remedy::view)),
    })
}

/// One player's events, for their page in any of them.
pub(crate) fn events(player: &RegisteredPlayer) -> Value {
    let own = &player.season;
    context! {
        id => &own.id,
        name => &own.player,
        fide_id => own.fide_id,
        z => own.z,
        is_watched => player.watched,
        events => Vec::from_iter(own.by_event.iter().map(event_row)),
        latest => own.latest.as_ref().map(answers::of_latest),
    }
}

pub(crate) fn player(register: &Register, player: &RegisteredPlayer) -> anyhow::Result<Value> {
    let (own, crowd) = (&player.season, Crowd::of_register(register, &player.season));
    let attention = register.attention(own);
    Ok(context! {
        headline => headline(own.z, attention, false),
        is_named => attention.is_named(),
        answer => answers::of_player(player, &crowd),
        picture => own.z.map(|_| inline(plot::events(own))).transpose()?,
        ..events(player)
    })
}
