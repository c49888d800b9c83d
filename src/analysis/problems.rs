//! What the reader of a result must know of the games behind it.

use std::cell::LazyCell;
use std::collections::HashSet;

use indexmap::IndexMap;

use super::{Corpus, seats_of};
use crate::games::discrepancy::Discrepancy;
use crate::games::{Player, Players, name, roster};
use crate::plural::count;
use crate::problem::{Kind, Problem, Remedy, Subject, Who};

const MOST_IN_SUMMARY: usize = 10;

/// Sums up the input for a result: incomplete files, unreadable games, doubts from the selection, odd games, and
/// what does not fit the rosters. For the `player` with this index, it has only what concerns them.
pub(crate) fn of_result(corpus: &Corpus, player: Option<usize>) -> Vec<Problem> {
    let players = LazyCell::new(|| corpus.players());
    let is_meant =
        |problem: &Problem| player.is_none_or(|index| concerns(problem, &players.all()[index], &players));
    let in_event = |title: &String| {
        let is_of = |event: &String| name::key(title).contains(&name::key(event));
        title.starts_with('?') || corpus.events.is_empty() || corpus.events.iter().any(is_of)
    };
    let notices = |kind, opening: &'static str| {
        let own = corpus.notices().iter().filter(move |notice| notice.kind == kind);
        own.filter(|notice| notice.place().and_then(|place| place.title.as_ref()).is_none_or(in_event))
            .map(move |notice| notice.clone().after(opening))
    };
    let of_files = notices(Kind::Incomplete, "Incomplete: ").chain(notices(Kind::Broken, "Skipped "));
    let mut found = Vec::from_iter(of_files.chain(corpus.doubts.iter().cloned()).filter(is_meant));
    found.extend(of_games(corpus, is_meant));
    let of_lists = discrepancies(corpus, || &players).into_iter().map(|own| own.problem()).filter(is_meant);
    // They can change a player's z, so there they must not be among those that are cut off.
    let place = if player.is_some() { 0 } else { found.len() };
    found.splice(place..place, of_lists);
    if found.len() > MOST_IN_SUMMARY {
        let more = found.drain(MOST_IN_SUMMARY..).count();
        found.push(Problem::new(Kind::MoreOfInput, format!("And {more} more such")).with(Remedy::CheckGames));
    }
    found.iter_mut().for_each(|problem| problem.sums_up_input = true);
    found.into_iter().map(Problem::with_full_stop).collect()
}

/// Whether a problem concerns this one of the `players`, or may.
fn concerns(problem: &Problem, player: &Player, players: &Players) -> bool {
    let may_be = |who: &Who| match who.fide_id.zip(player.fide_id()) {
        Some((id, own)) => id == own,
        None => {
            name::compatible(&who.name, player.name())
                && who.find(players).is_none_or(|found| std::ptr::eq(found, player))
        }
    };
    // A game that was not read has only its title to go by.
    let may_name = |title: &String| {
        let (words, surname) = (name::words(title), name::surname(player.name()));
        title.starts_with('?')
            || (1..=words.len()).any(|length| words.windows(length).any(|run| run.concat() == surname))
    };
    match &problem.subject {
        Subject::Everyone => true,
        Subject::Players(named) => named.iter().any(may_be),
        Subject::Games(games) => player.seats().iter().any(|(game, _)| games.contains(game)),
        Subject::Input(place) => place.title.as_ref().is_none_or(may_name),
    }
}

/// The discrepancies that concern the selected games. Their `players` are costly to find, and seldom needed.
pub(crate) fn discrepancies<'a>(corpus: &Corpus, players: impl FnOnce() -> &'a Players) -> Vec<Discrepancy> {
    let playing =
        LazyCell::new(|| HashSet::<_>::from_iter(players().all().iter().map(|player| Who::of(player).id())));
    let is_playing = |own: &&Discrepancy| {
        own.players().is_empty() || own.players().iter().any(|who| playing.contains(&who.id()))
    };
    let ignored = corpus.notices().iter().filter(|notice| notice.kind == Kind::Ignored);
    let unused = ignored
        .filter_map(Problem::place)
        .filter(|place| !corpus.has_start_list && roster::is_named_like_list(&place.file))
        .map(|place| {
            let advice = "If it is the start list, add it on its own";
            let message = format!("{} lies among the games and is not used. {advice}", place.file);
            Discrepancy::Unused(Problem::new(Kind::ListUnused, message).with(Remedy::AddRoster))
        });
    corpus.discrepancies.iter().filter(is_playing).cloned().chain(unused).collect()
}

/// One problem for each reason why ratings of the selected sides are unsure.
pub(crate) fn of_unsure_ratings(corpus: &Corpus, players: &Players) -> Vec<Problem> {
    let mut by_reason = IndexMap::new();
    for player in players.all() {
        let seats = seats_of(corpus, player);
        let selected = seats.iter().filter(|seat| corpus.is_selected((seat.game_index, seat.color)));
        let unsure = selected.filter_map(|seat| seat.unsure_rating().zip(seat.rating));
        if let Some((why, rating)) = unsure.max_by(|a, b| a.0.sd().total_cmp(&b.0.sd())) {
            by_reason.entry(why.to_string()).or_insert((rating.0, Vec::new())).1.push(Who::of(player));
        }
    }
    let problem = |(why, (rating, named)): (String, (f64, Vec<Who>))| {
        let likewise = match named.len() - 1 {
            0 => String::new(),
            more => format!(", and likewise for {}", count(more, "other player")),
        };
        let message = format!(
            "The rating {rating:.0} of {} is unsure{likewise}: {why}. That widens the error bars, and no fit learns from such games",
            named[0].name
        );
        Problem::new(Kind::UnsureRating, message).with(Remedy::SetRating).about(Subject::Players(named))
    };
    by_reason.into_iter().map(problem).map(Problem::with_full_stop).collect()
}

/// The doubts from the selection.
pub(crate) fn of_selection(corpus: &Corpus) -> &[Problem] {
    &corpus.doubts
}

/// The problems of the selected games that are meant. Those that are alike are given once, by their first game.
pub(crate) fn of_games(corpus: &Corpus, is_meant: impl Fn(&Problem) -> bool) -> Vec<Problem> {
    let mut alike = IndexMap::new();
    for (index, game) in corpus.games().enumerate() {
        let own = game.problems().into_iter().map(|problem| problem.about(Subject::Games(vec![index])));
        for problem in own.filter(&is_meant) {
            alike.entry(problem.likeness()).or_insert((problem, Vec::new())).1.push(index);
        }
    }
    let merge = |(first, games): (Problem, Vec<usize>)| {
        let more = games.len() - 1;
        let likewise = if more > 0 { format!(", and likewise in {more} more") } else { String::new() };
        first.after(format!("In {}{likewise}: ", corpus.game(games[0]).title())).about(Subject::Games(games))
    };
    alike.into_values().map(merge).collect()
}
