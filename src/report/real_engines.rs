//! The benchmark of real engines, as text.

use super::text::{count, optional, paragraph, range, share_range, table};
use crate::analysis::real_engines::{EngineGroup, GAMES};
use crate::analysis::sample::BAND_NAMES;
use crate::scoring::NOTABLE_Z;
use crate::validate::real_engines::{EngineResult, Evaded, Listings, OverEvents, Rate, RealEngines, Usual};

fn per_cent(rate: &Rate) -> String {
    optional(rate.share.map(|share| 100.0 * share), 0)
}

fn with_intervals(name: String, rate: &Rate) -> Vec<String> {
    vec![
        name,
        optional(rate.mean_z, 2),
        range(rate.mean_z_interval, 2),
        per_cent(rate),
        share_range(rate.interval),
    ]
}

fn engine_row(EngineResult { engine, year, turns, intrinsic, z, .. }: &EngineResult) -> Vec<String> {
    let about =
        [engine.clone(), optional(year.map(f64::from), 0), turns.to_string(), optional(*intrinsic, 0)];
    about.into_iter().chain([z.at_2200, z.at_2600, z.rating_free].map(|z| optional(z, 2))).collect()
}

fn group_row((name, Listings { at_2200, at_2600, rating_free }): (&String, &Listings<Rate>)) -> Vec<String> {
    let figures = [at_2200, at_2600, rating_free].map(|rate| [optional(rate.mean_z, 2), per_cent(rate)]);
    [name.clone(), at_2200.trials.to_string()].into_iter().chain(figures.concat()).collect()
}

fn evasion_row(Evaded { evasion, share, kept }: &Evaded) -> Vec<String> {
    let per_cent = |share: Option<f64>| optional(share.map(|share| 100.0 * share), 0);
    vec![evasion.to_string(), per_cent(Some(*share)), per_cent(kept.value), share_range(kept.interval)]
}

fn season_row(OverEvents { events, share, mean_z, caught, false_alarms }: &OverEvents) -> Vec<String> {
    let [share, of_caught, false_alarms] = [Some(*share), caught.value, false_alarms.value]
        .map(|share| optional(share.map(|share| 100.0 * share), 0));
    vec![
        events.to_string(),
        share,
        optional(mean_z.value, 2),
        of_caught,
        share_range(caught.interval),
        false_alarms,
    ]
}

pub(super) fn text(found: &RealEngines) -> String {
    let group = match found.group {
        EngineGroup::Design => "that fits may learn from",
        EngineGroup::HeldOut => "that are held out",
    };
    let about = format!(
        "{} of those {group}, each judged as a player with {GAMES} games and listed at 2200 or 2600. Intervals resample \
         engine families and people. A trial is caught if its z is above {NOTABLE_Z}.",
        count(found.engines.len(), "real engine")
    );
    let Listings { at_2200, at_2600, rating_free } = &found.every_move;
    let every_move =
        [("listed at 2200", at_2200), ("listed at 2600", at_2600), ("rating-free z", rating_free)];
    let figures = ["mean z", "interval", "% caught", "interval"];
    let by =
        |what| [what, "engines", "z at 2200", "% caught", "z at 2600", "% caught", "rating-free", "% caught"];
    let mixed = found.mixed.iter().map(|mixed| {
        let free = optional(mixed.rating_free.and_then(|rate| rate.mean_z), 2);
        let bands = mixed.by_band.values().map(per_cent);
        with_intervals(mixed.assistance.to_string(), &mixed.all)
            .into_iter()
            .chain(bands)
            .chain([free])
            .collect()
    });
    let legend = format!(
        "Their turns in place of some of a person's, in {}. The last columns are the per cent caught by the person's rating, and the mean rating-free z.",
        count(found.player_events, "player-event")
    );
    let usual = found.usual_method.iter().map(|Usual { engine, rating, mean_z, ratio }| {
        paragraph(&format!(
            "Listed at {rating}, a count of matches with {engine} gives a mean z of {}. At equal false alarms, the overall z is {} \
             times as high ({}).",
            optional(*mean_z, 2),
            optional(ratio.value, 2),
            range(ratio.interval, 2)
        ))
    });
    let engines = ["engine", "year", "turns", "intrinsic", "z at 2200", "z at 2600", "rating-free"];
    [
        paragraph(&about)
            + &table(
                &[&["every move"][..], &figures].concat(),
                "lrrrr",
                every_move.map(|(name, rate)| with_intervals(name.to_owned(), rate)),
            ),
        table(&by("family"), "lrrrrrrr", found.by_family.iter().map(group_row)),
        table(&by("years"), "lrrrrrrr", found.by_years.iter().map(group_row)),
        table(&engines, "lrrrrrr", found.engines.iter().map(engine_row)),
        paragraph(&legend)
            + &table(
                &[&["assistance"][..], &figures, &BAND_NAMES, &["rating-free"]].concat(),
                "lrrrrrrrr",
                mixed,
            ),
        table(
            &["evasion", "% of turns", "% of mean z kept", "interval"],
            "lrrr",
            found.evasions.iter().map(evasion_row),
        ),
        table(
            &["events", "% of turns", "mean z", "% caught at 1% false alarms", "interval", "% false alarms"],
            "rrrrrr",
            found.seasons.iter().map(season_row),
        ),
        paragraph(&format!(
            "Four memorised draws of 25 moves raise an honest z by {} ({}).",
            optional(found.memorised_draws.value, 2),
            range(found.memorised_draws.interval, 2)
        )) + &String::from_iter(usual),
    ]
    .join("\n")
}
