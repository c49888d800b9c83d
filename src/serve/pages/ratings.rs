//! The Ratings page, and the files that it can be saved as. What is asked of it stands in its address.

use std::sync::Arc;

use axum::extract::Path;
use axum::http::Uri;
use indexmap::IndexSet;
use minijinja::context;
use serde::Deserialize;

use super::{origin, visit::Visit};
use crate::analysis::Side;
use crate::rate::{Facet, Ratings, Stretch, leading};
use crate::report::{self, html, plot, spreadsheet};
use crate::serve::event::Results;
use crate::serve::failure::{Failure, Missing, Outcome};
use crate::serve::lock::lock;
use crate::serve::reply::{Download, Page};
use crate::workflow::{Cancel, Games, Job, Rate};

/// If the games are not mainly of a few players, so many are rated until the user chooses.
const MOST_UNASKED: usize = 30;

/// What the form has asked for.
struct Asked {
    /// The players, each by their FIDE id or their name.
    players: Vec<String>,
    event: Option<String>,
    peak: Option<String>,
    with_regan: bool,
}

impl Asked {
    fn of(address: &Uri) -> Asked {
        let fields = Vec::from_iter(form_urlencoded::parse(address.query().unwrap_or_default().as_bytes()));
        let all = |name: &'static str| {
            fields
                .iter()
                .filter(move |(own, value)| own == name && !value.trim().is_empty())
                .map(|(_, value)| value.to_string())
        };
        let (event, peak) = (all("event").next(), all("peak").next());
        Asked { players: all("player").collect(), event, peak, with_regan: all("regan").next().is_some() }
    }
}

fn who(sides: &[Side]) -> String {
    sides[0].fide_id.map_or_else(|| sides[0].player.clone(), |id| id.to_string())
}

/// The request for what was asked, and how many players it passes over unasked.
fn request(Results { standings, .. }: &Results, asked: &Asked) -> Outcome<(Rate, usize)> {
    let mut sides = standings.games.sides_without_turns();
    sides.retain(|side| asked.event.is_none() || asked.event == Facet::Event.of_side(side));
    let (all, count) = leading(sides);
    let unasked =
        Vec::from_iter(all.iter().take(if count > 0 { count } else { MOST_UNASKED }).map(|sides| who(sides)));
    let passed_over = if asked.players.is_empty() { all.len() - unasked.len() } else { 0 };
    let players = if passed_over > 0 { unasked } else { asked.players.clone() };
    let mut request = Rate::new(Games::default());
    request.filter.only.extend(asked.event.iter().map(|event| (Facet::Event, event.clone())));
    request.filter.only.extend(players.into_iter().map(|player| (Facet::Player, player)));
    request.peak =
        asked.peak.as_deref().map(str::parse).transpose().map_err(Failure::refused)?.unwrap_or_default();
    Ok((request, passed_over))
}

/// The last answer is kept with its results, since a page's figures and files all ask the same.
fn rate(results: &Results, request: &Rate) -> Outcome<Arc<Ratings>> {
    let (key, mut kept) = (format!("{:?} {}", request.filter, request.peak), lock(&results.ratings));
    if let Some((_, found)) = kept.as_ref().filter(|(own, _)| *own == key) {
        return Ok(found.clone());
    }
    let (standings, job) = (&results.standings, Job::new(Cancel::default(), drop));
    let found = request.of_stored(&standings.fit, &standings.games, &job).map_err(Failure::refused)?;
    Ok(kept.insert((key, found.into())).1.clone())
}

pub(in crate::serve) async fn page(visit: Visit, address: Uri) -> Outcome<Page> {
    let (asked, results) = (Asked::of(&address), visit.results().ok());
    let sides = results.map(|results| results.standings.games.sides_without_turns()).unwrap_or_default();
    let events = IndexSet::<String>::from_iter(sides.iter().filter_map(|side| Facet::Event.of_side(side)));
    let player = |sides: &Vec<Side>| {
        context! { id => who(sides), name => sides[0].label(), games => sides.len(), is_chosen => asked.players.contains(&who(sides)) }
    };
    let answer = results.map(|results| {
        let (request, passed_over) = request(results, &asked)?;
        Outcome::Ok((rate(results, &request)?, passed_over))
    });
    let (found, refusal) =
        answer.transpose().map_or_else(|refusal| (None, Some(refusal.to_string())), |found| (found, None));
    let content = context! {
        players => Vec::from_iter(leading(sides).0.iter().map(player)),
        events => Vec::from_iter(events),
        asked => context! { event => &asked.event, peak => &asked.peak, regan => asked.with_regan },
        usual_peak => Stretch::default().to_string(),
        ratings => found.as_ref().map(|(found, _)| html::ratings::view(found, asked.with_regan)).transpose()?,
        passed_over => found.map(|(_, count)| count),
        refusal,
        is_provisional => visit.state.is_provisional(),
        saves => context! { base => format!("{}/ratings", visit.base()), query => address.query().unwrap_or_default() },
    };
    visit.page("ratings-screen.html", content)
}

#[derive(Deserialize)]
pub(in crate::serve) struct OfFile {
    file: String,
}

pub(in crate::serve) async fn file(
    visit: Visit,
    Path(OfFile { file }): Path<OfFile>,
    address: Uri,
) -> Outcome<Download> {
    let (asked, results) = (Asked::of(&address), visit.results()?);
    let (request, _) = request(results, &asked)?;
    let found = rate(results, &request)?;
    let figure = |name: &str| {
        let figure = plot::ratings(&found).into_iter().find(|figure| figure.name == name);
        Outcome::Ok(figure.ok_or(Missing("There is no such figure."))?.svg?)
    };
    match file.rsplit_once('.').unwrap_or_default() {
        ("report", "html") => {
            let origin = origin::of_ratings(
                results,
                &visit.app.screen,
                (&request, asked.with_regan),
                visit.state.is_provisional(),
            )?;
            visit.download("ratings.html", html::rating_report(&found, asked.with_regan, &origin)?)
        }
        ("table", "json") => visit.json("ratings.json", &*found),
        ("table", "csv") => visit.download("ratings.csv", spreadsheet::csv(&report::ratings::rows(&found))?),
        ("table", "xlsx") => visit.download(
            "ratings.xlsx",
            spreadsheet::xlsx(&report::ratings::rows(&found)).map_err(anyhow::Error::from)?,
        ),
        (name, "svg") => visit.download(&file, figure(name)?),
        (name, "png") => visit.download(&file, plot::png(&figure(name)?)?),
        _ => Err(Missing("There is no such file.").into()),
    }
}
