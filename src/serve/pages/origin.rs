//! The commands that give a report's figures again from an export, with no engine.

use crate::assess::Assessment;
use crate::fit::Fit;
use crate::report::html::{Origin, command};
use crate::serve::event::Results;
use crate::workflow::{Papers, Rate, Screen};

const PROVISIONAL: &str = "Provisional: when this was made, some games were not yet read or analysed, so figures and places may change.";

/// The arguments that name a fit, if the application was started with one.
fn naming(flag: &str, fit: Option<&Fit>) -> Option<String> {
    fit.map(|fit| format!("{flag}={}", fit.name))
}

/// A name can start with a dash, so it is joined to its flag.
fn output(dossier: Option<&str>, otherwise: &str) -> Vec<String> {
    let report = ["--report".to_owned(), format!("{}.html", dossier.map_or(otherwise, |_| "dossier"))];
    dossier.map(|who| format!("--dossier={who}")).into_iter().chain(report).collect()
}

/// For an event's report or, with a `player`, their dossier. `other` names an event that has another engine's values.
pub(super) fn of_event(
    Results { standings, reading, .. }: &Results,
    (screen, title, is_provisional): (&Screen, Option<String>, bool),
    player: Option<&Assessment>,
    other: Option<&str>,
) -> anyhow::Result<Origin> {
    let who = player.map(|player| player.fide_id.map_or_else(|| player.player.clone(), |id| id.to_string()));
    let options = [
        naming("--fit", screen.fit.as_ref()),
        naming("--follow-up-fit", screen.follow_up_fit.as_ref()),
        other.map(|_| "--other-values=other.zip".to_owned()),
    ];
    let words = ["screen", "export.zip"].map(str::to_owned).into_iter().chain(options.into_iter().flatten());
    let fits = [Some(&*standings.fit), standings.deeper_fit()].into_iter().flatten().map(Fit::digest);
    let digests = reading.digests.iter().cloned().chain(fits).collect();
    let papers = Papers { title, ..reading.papers.clone() };
    let mut origin = Origin::new(command(words.chain(output(who.as_deref(), "event")))?, digests, &papers);
    let other = String::from_iter(other.map(|other| format!(", and that of \"{other}\" other.zip")));
    origin.preparation = Some(format!(
        "Call the event's export, as saved together with this, export.zip{other}. Then this needs no engine:"
    ));
    let of_player = who.map(|who| format!("--player={who}"));
    origin.confirmation = Some(command(["confirm", "export.zip"].into_iter().chain(of_player.as_deref()))?);
    origin.provisional = is_provisional.then_some(PROVISIONAL);
    Ok(origin)
}

/// For a report on intrinsic ratings, perhaps with Regan's.
pub(super) fn of_ratings(
    Results { standings, reading, .. }: &Results,
    screen: &Screen,
    (request, with_regan): (&Rate, bool),
    is_provisional: bool,
) -> anyhow::Result<Origin> {
    let only = request.filter.only.iter().map(|(facet, value)| format!("--only={facet}={value}"));
    let options = [
        Some(format!("--peak={}", request.peak)),
        naming("--fit", screen.fit.as_ref()),
        with_regan.then(|| "--regan".to_owned()),
    ];
    let words = ["rate", "export.zip"]
        .map(str::to_owned)
        .into_iter()
        .chain(only)
        .chain(options.into_iter().flatten());
    let digests = reading.digests.iter().cloned().chain([standings.fit.digest()]).collect();
    let mut origin = Origin::new(command(words.chain(output(None, "ratings")))?, digests, &reading.papers);
    origin.preparation = Some("Call the event's export export.zip. Then this needs no engine:".to_owned());
    origin.provisional = is_provisional.then_some(PROVISIONAL);
    Ok(origin)
}

/// For the season's report or, with a player's id, their dossier.
pub(super) fn of_season(
    screen: &Screen,
    papers: &Papers,
    player: Option<&str>,
    is_provisional: bool,
) -> anyhow::Result<Origin> {
    let words =
        ["season", "season.zip"].map(str::to_owned).into_iter().chain(naming("--fit", screen.fit.as_ref()));
    let mut origin = Origin::new(command(words.chain(output(player, "season")))?, Vec::new(), papers);
    origin.preparation = Some(
        "Call the season's export, as saved together with this, season.zip. Then this needs no engine:"
            .to_owned(),
    );
    origin.confirmation = Some(command(["confirm", "season.zip"])?);
    origin.provisional = is_provisional.then_some(PROVISIONAL);
    Ok(origin)
}
