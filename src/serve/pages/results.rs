//! The Field, Player, Game and Dossier pages. Their content is that of the reports.

use axum::extract::Path;
use minijinja::{Value, context, value::Serde};

use super::origin;
use super::visit::Visit;
use crate::assess::Assessment;
use crate::games::case_file::LONGEST_OPINION;
use crate::report::answers::Crowd;
use crate::report::html::{self, Origin};
use crate::season::RegisteredPlayer;
use crate::serve::event::Results;
use crate::serve::extract::{OfGame, OfPlayer};
use crate::serve::failure::{Missing, Outcome};
use crate::serve::lookup;
use crate::serve::reply::Page;
use crate::workflow::{Assessed, Complaints};

/// One player of an event, with all that their page and dossier show.
pub(super) struct Case<'a> {
    pub results: &'a Results,
    pub player: &'a Assessment,
    pub found: Assessed,
    pub crowd: Crowd,
    in_season: Option<RegisteredPlayer>,
    /// The event that has another engine's values for the same games.
    other_event: Option<String>,
}

impl Visit {
    pub(super) fn results(&self) -> Result<&Results, Missing> {
        let results = self.state.found.results.as_deref().inspect(|_| self.event.show_results());
        results.ok_or(Missing("There are no results yet. The event's Field page says what is being done."))
    }

    pub(super) fn player(&self, id: &str) -> Result<(&Results, &Assessment), Missing> {
        let results = self.results()?;
        let player = results.standings.player(|player| html::player::id(player) == id);
        Ok((
            results,
            player.ok_or(Missing(
                "This player is no longer in the event. They may have been joined with another, or renamed.",
            ))?,
        ))
    }

    pub(super) fn complaints(&self, Results { standings, .. }: &Results, player: &Assessment) -> Complaints {
        Complaints::of(&self.state.stored.cases, &standings.games, player.player_index)
    }

    pub(super) fn case(&self, id: &str) -> Result<Case<'_>, Missing> {
        let (results @ Results { standings, .. }, player) = self.player(id)?;
        let mut found = standings.in_detail(player, self.complaints(results, player));
        // The Season page says what is wrong with a season that cannot be opened.
        let in_season = self.app.roll().ok().and_then(|roll| {
            roll.register.with_game(&self.event.id, &player.player, player.by_game.first()?.mark).cloned()
        });
        let other = in_season
            .as_ref()
            .and_then(|own| own.season.by_other_engine(&self.event.id, &player.judge.engine.name));
        let (other_event, other) = other.unzip();
        found.set_beside(other);
        Ok(Case {
            results,
            player,
            found,
            crowd: Crowd::of_field(&standings.screening, player),
            in_season,
            other_event,
        })
    }

    /// How the command line gives the event's report or, for a `case`, its dossier.
    pub(super) fn origin(&self, case: Option<&Case>) -> Outcome<Origin> {
        let event = (&self.app.screen, self.state.stored.name.clone(), self.state.is_provisional());
        let other = case.and_then(|case| case.other_event.as_deref());
        Ok(origin::of_event(self.results()?, event, case.map(|case| case.player), other)?)
    }

    /// The player's other events, if they have any, and whether they are watched.
    fn in_season(&self, case: &Case) -> Option<Value> {
        let own = case.in_season.as_ref()?;
        self.app.show_results_of(own.season.by_event.iter().map(|event| &event.place.source.id));
        Some(html::season::events(own))
    }
}

pub(in crate::serve) async fn field(visit: Visit) -> Outcome<Page> {
    let results = visit.results().ok();
    let content = context! {
        field => results.map(|results| html::field::view(&results.standings.screening)),
        notes => results.map(|results| html::field::notes(&results.standings.screening)),
        is_unscored => results.is_some_and(|results| results.standings.screening.field == 0),
        waiting => Serde(results.map(|results| &results.backlog.players)),
    };
    visit.page("field.html", content)
}

fn link(visit: &Visit, player: &Assessment) -> Value {
    context! { name => &player.player, base => format!("{}/players/{}", visit.base(), html::player::id(player)) }
}

pub(in crate::serve) async fn player(visit: Visit, Path(of): Path<OfPlayer>) -> Outcome<Page> {
    let id = &of.player;
    let case = visit.case(id)?;
    let (Results { standings, backlog, has_deeper_fit, .. }, player) = (case.results, case.player);
    let content = context! {
        player => html::player::view(&case.found, &case.crowd)?,
        in_season => visit.in_season(&case),
        link => link(&visit, player),
        is_waiting => backlog.players.contains(id),
        is_deepening => visit.state.found.backlog.deeper.contains(id) || backlog.deeper.contains(id),
        deepens_later => visit.state.found.backlog.deeper_later.contains(id) || backlog.deeper_later.contains(id),
        allows_idle_work => visit.state.stored.allows_idle_work(),
        has_engine => visit.app.engines.choose(visit.state.found.engine.as_ref()).is_some(),
        can_deepen => *has_deeper_fit && !standings.screening.calibrated_on_field,
    };
    visit.page("player.html", content)
}

pub(in crate::serve) async fn game(
    visit: Visit,
    Path(OfGame { player, game }): Path<OfGame>,
) -> Outcome<Page> {
    let (Results { standings, .. }, player) = visit.player(&player)?;
    let (index, _) = lookup::game(standings.games.corpus().games(), &game)?;
    let review =
        standings.review(player, index).ok_or(Missing("This game is no longer among this player's."))?;
    let opponent = standings.opponent(player, index).map(|other| link(&visit, other));
    visit.page(
        "game.html",
        context! { game => html::game::view(&review)?, id => game, link => link(&visit, player), opponent },
    )
}

pub(in crate::serve) async fn dossier(visit: Visit, Path(of): Path<OfPlayer>) -> Outcome<Page> {
    let case = visit.case(&of.player)?;
    let view = html::dossier_view(
        &case.found,
        &case.crowd,
        Some(&case.results.standings.screening),
        &visit.origin(Some(&case))?,
    )?;
    let (link, in_season) = (link(&visit, case.player), visit.in_season(&case));
    visit
        .page("dossier-screen.html", context! { link, in_season, longest_opinion => LONGEST_OPINION, ..view })
}
