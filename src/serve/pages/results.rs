//! The Field, Player, Game and Dossier pages. Their content is that of the reports.

use axum::extract::Path;
use minijinja::{Value, context, value::Serde};

use super::visit::Visit;
use crate::assess::Assessment;
use crate::report::html::{self, Origin};
use crate::serve::event::Results;
use crate::serve::extract::{OfGame, OfPlayer};
use crate::serve::failure::{Missing, Outcome};
use crate::serve::lookup;
use crate::serve::reply::Page;
use crate::serve::store::CORRECTIONS;

impl Visit {
    pub(super) fn results(&self) -> Result<&Results, Missing> {
        self.state
            .found
            .results
            .as_deref()
            .ok_or(Missing("There are no results yet. The event's Field page says what is being done."))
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

    /// How the command line gives the event's report or, for a `player`, their dossier.
    pub(super) fn origin(&self, player: Option<&Assessment>) -> Outcome<Origin> {
        let Results { standings, reading, stored, backlog, deeper_fit } = self.results()?;
        let call = |command: &str, fit: &str, plan: &str, rest: &[&str]| {
            let sources = |is_roster| {
                stored
                    .sources
                    .iter()
                    .filter(move |source| source.is_roster() == is_roster)
                    .map(|source| source.input())
            };
            let files =
                sources(false).chain(sources(true).flat_map(|roster| ["--roster".to_owned(), roster]));
            let flags = ["--corrections", CORRECTIONS, "--fit", fit, "--plan", plan]
                .into_iter()
                .chain(rest.iter().copied());
            Vec::from_iter([command.to_owned()].into_iter().chain(files).chain(flags.map(str::to_owned)))
        };
        let who =
            player.map(|player| player.fide_id.map_or_else(|| player.player.clone(), |id| id.to_string()));
        // A name can start with a dash.
        let dossier = who.as_ref().map(|who| format!("--dossier={who}"));
        let output = dossier
            .as_deref()
            .map_or(vec!["--report", "event.html"], |who| vec!["--report", "dossier.html", who]);
        let (screening, digests) =
            (&standings.screening, reading.digests.iter().cloned().chain([standings.fit.digest()]));
        let screen = call("screen", &standings.fit.name, screening.judge.plan.name_to_ask(), &output);
        let mut origin = Origin::new(screen, digests.collect(), reading.corrections.clone())?;
        let deeper = player
            .and_then(|player| screening.followed_up(player))
            .zip(deeper_fit.as_ref())
            .zip(who.as_ref());
        if let Some(((again, fit), who)) = deeper {
            origin.add_command(call(
                "assess",
                fit,
                again.assessment.judge.plan.name_to_ask(),
                &[&format!("--player={who}")],
            ))?;
        }
        origin.title.clone_from(&self.state.stored.name);
        origin.preparation =
            Some("Unpack the event's export, as saved together with this, and run in its folder:");
        origin.provisional = (!backlog.players.is_empty() || !self.state.is_scored() || self.state.may_lack_games())
            .then_some("Provisional: when this was made, some of the event's games were not yet read or analysed, so figures and places may change.");
        Ok(origin)
    }
}

pub(in crate::serve) async fn field(visit: Visit) -> Outcome<Page> {
    let results = visit.results().ok();
    let content = context! {
        field => results.map(|results| html::field::view(&results.standings.screening)),
        notes => results.map(|results| html::field::notes(&results.standings.screening)),
        waiting => Serde(results.map(|results| &results.backlog.players)),
    };
    visit.page("field.html", content)
}

fn link(visit: &Visit, player: &Assessment) -> Value {
    context! { name => &player.player, base => format!("{}/players/{}", visit.base(), html::player::id(player)) }
}

pub(in crate::serve) async fn player(visit: Visit, Path(of): Path<OfPlayer>) -> Outcome<Page> {
    let id = &of.player;
    let (Results { standings, backlog, deeper_fit, .. }, player) = visit.player(id)?;
    let content = context! {
        player => html::player::view(&standings.in_detail(player), Some(&standings.screening))?,
        link => link(&visit, player),
        is_waiting => backlog.players.contains(id),
        is_deepening => visit.state.found.backlog.deeper.contains(id) || backlog.deeper.contains(id),
        deepens_later => visit.state.found.backlog.deeper_later.contains(id) || backlog.deeper_later.contains(id),
        allows_idle_work => visit.state.stored.allows_idle_work(),
        has_engine => visit.app.engines.choose(visit.state.found.engine.as_ref()).is_some(),
        can_deepen => deeper_fit.is_some() && !standings.screening.calibrated_on_field,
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
    let (Results { standings, .. }, player) = visit.player(&of.player)?;
    let view = html::dossier_view(
        &standings.in_detail(player),
        Some(&standings.screening),
        &visit.origin(Some(player))?,
    )?;
    visit.page("dossier-screen.html", context! { link => link(&visit, player), ..view })
}
