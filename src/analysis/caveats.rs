//! What the reader of a result must know of the games behind it.

use std::cell::LazyCell;
use std::collections::HashSet;

use indexmap::IndexMap;

use super::{Corpus, NoticeKind};
use crate::games::correction::Who;
use crate::games::discrepancy::Discrepancy;
use crate::games::problem::Problem;
use crate::games::{Game, Players, name, roster};

const MOST_CAVEATS: usize = 10;

/// The caveats for a result: incomplete files, warnings from the rosters and the selection, oddities of the
/// games, and unreadable games, except those that are clearly not `player`'s or are from another event.
pub(crate) fn of_result(corpus: &Corpus, player: Option<&str>) -> Vec<String> {
    let surname = player.map(name::surname).unwrap_or_default();
    let in_event = |title: &str| {
        corpus.events.is_empty()
            || corpus.events.iter().any(|event| name::key(title).contains(&name::key(event)))
    };
    let may_concern = |title: &String| {
        title.starts_with('?') || name::words(title).concat().contains(&surname) && in_event(title)
    };
    let broken = corpus
        .notices()
        .iter()
        .filter(|notice| notice.kind == NoticeKind::Broken && notice.title.as_ref().is_none_or(may_concern));
    let incomplete = corpus.notices().iter().filter(|notice| notice.kind == NoticeKind::Incomplete);
    let mut caveats: Vec<String> = incomplete.map(|notice| format!("Incomplete: {notice}")).collect();
    caveats.extend(broken.map(|notice| format!("Skipped {notice}")).chain(corpus.doubts.iter().cloned()));
    caveats.extend(of_games(corpus).into_iter().map(|(_, caveat)| caveat));
    match player {
        // They can change the player's z, so they must not be among those that are cut off.
        Some(player) => {
            let is_own = |who: &Who| name::compatible(&who.name, player);
            drop(caveats.splice(..0, discrepancies(corpus, is_own).map(|own| own.to_string())));
        }
        None => {
            let players = if corpus.discrepancies.is_empty() { Players::of([]) } else { corpus.players() };
            caveats.extend(of_players(corpus, &players).iter().map(ToString::to_string));
        }
    }
    if caveats.len() > MOST_CAVEATS {
        let more = caveats.drain(MOST_CAVEATS..).count();
        caveats.push(format!("And {more} more such; `touchstone games --all` lists them"));
    }
    caveats.into_iter().map(|caveat| caveat + ".").collect()
}

/// The discrepancies that concern everyone, or one of the players who are meant.
fn discrepancies(corpus: &Corpus, is_meant: impl Fn(&Who) -> bool) -> impl Iterator<Item = Discrepancy> {
    let passed_over = corpus.notices().iter().filter(|notice| {
        notice.kind == NoticeKind::Ignored
            && !corpus.has_start_list
            && roster::is_named_like_list(&notice.file)
    });
    let passed_over = passed_over.map(|notice| Discrepancy::List {
        text: format!(
            "{} lies among the games and is not used. If it is the start list, add it on its own; --roster takes it",
            notice.file
        ),
    });
    let own = corpus
        .discrepancies
        .iter()
        .filter(move |own| own.players().is_empty() || own.players().iter().any(&is_meant));
    own.cloned().chain(passed_over)
}

/// The discrepancies that concern the selected games, whose `players` these are.
pub(crate) fn of_players(corpus: &Corpus, players: &Players) -> Vec<Discrepancy> {
    let playing =
        LazyCell::new(|| HashSet::<_>::from_iter(players.all().iter().map(|player| Who::of(player).id())));
    discrepancies(corpus, |who| playing.contains(&who.id())).collect()
}

/// The warnings from the selection.
pub(crate) fn of_selection(corpus: &Corpus) -> &[String] {
    &corpus.doubts
}

/// The part of a game's caveat that others of its kind share. What follows a bracket is a detail of that game.
pub(crate) fn kind(caveat: &str) -> &str {
    caveat.split('(').next().unwrap_or_default()
}

/// Each different caveat of the selected games, once, with the code of its kind if it has one.
pub(crate) fn of_games(corpus: &Corpus) -> Vec<(Option<&'static str>, String)> {
    // For each kind of caveat: its first game, its wording there, and how many more games have it.
    let mut concerned: IndexMap<String, (&Game, String, usize)> = IndexMap::new();
    for game in corpus.games() {
        for caveat in game.caveats() {
            concerned
                .entry(kind(&caveat).to_owned())
                .and_modify(|(.., more)| *more += 1)
                .or_insert((game, caveat, 0));
        }
    }
    let describe = |(game, caveat, more): (&Game, String, usize)| {
        let problem = game.problems().into_iter().find(|problem| problem.to_string() == caveat);
        let likewise = if more > 0 { format!(", and likewise in {more} more") } else { String::new() };
        (problem.map(Problem::code), format!("In {}{likewise}: {caveat}", game.title()))
    };
    concerned.into_values().map(describe).collect()
}
