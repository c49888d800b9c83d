//! One player's games of several events, assessed together. Each is held to the standard of its own event's screening,
//! so the z is the register's.

use anyhow::{Context, ensure};
use indexmap::{IndexMap, IndexSet};

use crate::analysis::{Analysed, Side, problems};
use crate::assess::{Assumptions, Basis, assess};
use crate::fit::Fit;
use crate::games::correction::Logged;
use crate::problem::{Kind, Problem};
use crate::season::{EventScore, PlayerSeason, of_disputed_event};
use crate::stats::summary::span;
use crate::store::Opinion;
use crate::workflow::expectation::fit_for;
use crate::workflow::{Assessed, Complaints, Papers, RuleChanges};

const CHANGED: &str = "an event has changed since it was scored; try again in a moment";

/// `source` gives the games and papers of the source with an id. The papers that come back are those of the player's events.
pub(crate) fn dossier(
    player: &PlayerSeason,
    (fit, rules): (Option<&Fit>, RuleChanges),
    opinions: &[Opinion],
    mut source: impl FnMut(&str) -> anyhow::Result<(Analysed, Papers)>,
) -> anyhow::Result<(Assessed, Papers)> {
    let mut sources: IndexMap<&str, Vec<&EventScore>> = IndexMap::new();
    for event in player.by_event.iter().filter(|event| event.counts) {
        sources.entry(&event.place.source.id).or_default().push(event);
    }
    let read = sources.keys().map(|id| source(id)).collect::<anyhow::Result<Vec<_>>>()?;
    let fit = fit_for(fit, &read[0].0);
    let pooling = sources[0][0]
        .place
        .pooling()
        .context("this player's events cannot be added up; each has its own dossier")?;
    ensure!(pooling.fit == fit.id, CHANGED);
    let rules = rules.apply(Some(&fit));

    let (mut chosen, mut standards, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
    let opinion = opinions.iter().rfind(|own| player.is(&own.player)).map(|own| own.text.clone());
    let mut complaints = Complaints { opinion, ..Complaints::default() };
    let mut all_papers = Papers::default();
    for (events, (games, papers)) in sources.values().zip(&read) {
        let placed = |text: &String| {
            if events.len() == 1 { format!("{}: {text}", events[0].event) } else { text.clone() }
        };
        all_papers.corrections.extend(papers.corrections.iter().map(placed));
        all_papers
            .log
            .extend(papers.log.iter().map(|own| Logged { stamp: own.stamp, text: placed(&own.text) }));
        let mut sides = games.sides_without_turns();
        let index_of = |event: &&EventScore| {
            let entry = event.place.entry();
            let is_first = |side: &&Side| {
                side.player == entry.player.name && side.mark(usize::MAX) == entry.games[0].mark
            };
            Some(sides.iter().find(is_first)?.player_index)
        };
        let indices = events.iter().map(index_of).collect::<Option<IndexSet<_>>>().context(CHANGED)?;
        sides.retain(|side| indices.contains(&side.player_index));
        let mut sides = games.with_turns(&sides, &rules);
        for (event, game) in events.iter().flat_map(|event| event.kept_games().map(move |game| (event, game)))
        {
            let is_meant =
                |side: &Side| side.mark(usize::MAX) == game.mark && side.game.event() == game.played.event;
            let mut side = sides.remove(sides.iter().position(is_meant).context(CHANGED)?);
            ensure!(side.turns.len() == game.turns, CHANGED);
            side.rating = side.rating.or(event.place.entry().stand_in.map(Into::into));
            (side.player, side.fide_id, side.player_index) = (player.player.clone(), player.fide_id, Some(0));
            side.game.occasion.event = Some(event.event.clone());
            chosen.push((games, side));
            standards.push(game.sums.map(|sums| sums.standard()));
        }
        for index in indices {
            let own = Complaints::of(&papers.cases, games, index);
            complaints.games.extend(own.games);
            complaints.cases.extend(own.cases);
            complaints.marked = complaints.marked.into_iter().chain(own.marked).max_by_key(|stamp| stamp.at);
            warnings.extend(problems::of_result(games.corpus(), index));
        }
    }
    let (games, sides) = Analysed::gather(chosen).context(CHANGED)?;
    let settled =
        sides.iter().zip(standards).filter_map(|(side, standard)| Some((side.index(), standard?))).collect();
    let mut found = assess(
        Basis::Fit(&fit, &rules),
        &sides,
        games.judge(),
        &Assumptions { settled, ..Assumptions::default() },
    );
    (found.by_round, found.most_unusual) = (player.by_round.clone(), player.most_unusual.clone());
    found.listed_rating =
        span(player.by_event.iter().filter(|own| own.counts).filter_map(|own| own.rating.map(f64::from)))
            .map(|ends| ends.map(|end| end as u16));
    for event in &player.by_event {
        let (name, stand_in) = (&event.event, event.place.entry().stand_in);
        if !event.counts {
            let why = if event.z.is_some() {
                "it was judged by another engine or fit"
            } else {
                "it gives no score"
            };
            found.warnings.push(Problem::new(Kind::LeftOut, format!("{name} is left out, since {why}.")));
        } else if let Some(median) = stand_in {
            let message = format!(
                "In {name} the player has no rating, and is compared with the field's median of {median}."
            );
            found.warnings.push(Problem::new(Kind::Unrated, message));
            found.rating_sources.clear();
        }
    }
    found.warnings.extend(warnings.into_iter().chain(player.disputed_event().map(of_disputed_event)));
    Ok((Assessed::in_detail(found, (&games, &sides), (Some(&fit), rules), complaints), all_papers))
}
