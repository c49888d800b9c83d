//! The trait model's calibration, on simulated players in the sample's positions.

use std::ops::Range;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use statrs::distribution::{ContinuousCDF, Normal};
use statrs::statistics::Statistics;

use super::trained::Training;
use super::{Calibration, Fit, Kept, Method, Start, models};
use crate::analysis::{Corpus, Side};
use crate::assess::{Assumptions, Basis, assess, assess_under};
use crate::cancel::Cancel;
use crate::games::{Game, Speed};
use crate::model::Model;
use crate::parallel::Parallel;
use crate::rating::{ListedRating, ModelRating};

const GAMES_EACH: usize = 5;

/// The fit that played the sample. It has no board network, which would take most of these tests' time.
fn truth() -> Fit {
    let packed = include_bytes!("../../tests/stored/1/fit-shipped.json.zst");
    Fit::from_json(&String::from_utf8(zstd::decode_all(&packed[..]).unwrap()).unwrap()).unwrap()
}

/// Each player's sides. Their moves are drawn from `truth` at their true rating, which
/// differs from the listed one with a standard deviation of 100.
fn simulate(truth: &Fit, ids: Range<usize>) -> Vec<Vec<Side>> {
    simulate_with(truth, ids, 0.0, |_| {})
}

/// The same for players who are `stronger` than listed by so many points, in games that `change` alters.
fn simulate_with(
    truth: &Fit,
    ids: Range<usize>,
    stronger: f64,
    change: impl Fn(&mut Game),
) -> Vec<Vec<Side>> {
    let sample = Corpus::read(&["games/sample.jsonl.zst"]).unwrap().sides(truth.rules());
    let predictor = truth.predictor();
    let forecasts: Vec<_> =
        sample.iter().map(|side| predictor.forecast_side(&side.turns, String::new())).collect();
    let player = |id: usize| {
        let mut random = ChaCha8Rng::seed_from_u64(id as u64);
        let listed = random.random_range(1600.0..2600.0f64).round();
        let rating = ModelRating(
            listed + stronger + 100.0 * Normal::standard().inverse_cdf(random.random_range(1e-9..1.0)),
        );
        let side = |game: usize| {
            let which = (id + 7 * game) % sample.len();
            let (rating_listed, fide_id, player_index) =
                (Some(ListedRating(listed)), Some(id as u64), Some(id));
            let mut side = Side { rating: rating_listed, fide_id, player_index, ..sample[which].clone() };
            side.game_index = id * GAMES_EACH + game;
            change(&mut side.game);
            for (turn, (_, forecast)) in side.turns.iter_mut().zip(&forecasts[which].turns) {
                let mut lot: f64 = random.random();
                let is_drawn = |p: &f64| {
                    lot -= p;
                    lot < 0.0
                };
                turn.played = predictor.p(forecast, rating).iter().position(is_drawn).unwrap_or(0);
            }
            side
        };
        (0..GAMES_EACH).map(side).collect()
    };
    ids.map(player).collect()
}

/// A fit of `model` to these players, for the judge and the rules of `truth`.
fn calibrated(model: &Model, players: &[Vec<Side>], truth: &Fit) -> Fit {
    let (judge, rules, cancel) = (truth.judge(), truth.rules(), &crate::cancel::Cancel::default());
    let calibration = super::Calibration {
        model,
        method: Method::Likelihood,
        judge,
        rules,
        background: &[],
        real_engines: &[],
        start: None,
        cancel,
    };
    calibration.fit(players.iter().flatten()).unwrap()
}

/// Networks that learn their own players' moves by heart.
fn overfitting() -> Model {
    Model::from_toml("kind = 'traits'\npairs = 1\nepochs = 60\nlearning_rate = 0.02\nweight_decay = 0")
        .unwrap()
}

#[test]
fn the_trait_model_gives_new_players_a_standard_normal_z() {
    let (truth, model) = (truth(), models::get("traits").unwrap());
    let known = simulate(&truth, 0..120);
    let fit = calibrated(&model, &known, &truth);
    let assumptions = Assumptions { wants_intrinsic: false, ..Assumptions::default() };
    let z = |sides: &Vec<Side>| assess(Basis::Fit(&fit, fit.rules()), sides, fit.judge(), &assumptions).z;
    let z: Vec<f64> = simulate(&truth, 1000..1400).iter().par_map(z).flatten().collect();
    let (mean, sd) = ((&z).mean(), (&z).std_dev());
    assert!(
        z.len() == 400 && mean.abs() < 0.25 && (0.87..1.13).contains(&sd),
        "{} players: {mean}, {sd}",
        z.len()
    );
}

#[test]
fn a_players_own_moves_do_not_change_their_out_of_fold_prediction() {
    let truth = truth();
    let mut players = simulate(&truth, 0..4);
    let mut predict = |played: usize| {
        players[0].iter_mut().flat_map(|side| &mut side.turns).for_each(|turn| turn.played = played);
        let sides = Vec::from_iter(players.iter().flatten());
        let training = Training::run(&overfitting(), Method::Likelihood, &sides, &Cancel::default()).unwrap();
        [training.out_of_fold(sides[0]), training.trained].map(|trained| {
            trained.model().prepare(&sides[0].turns[0].situation).probabilities(ModelRating::CENTRE)
        })
    };
    let ([blind, whole], [other_blind, other_whole]) = (predict(0), predict(1));
    assert!(blind == other_blind && whole != other_whole);
}

/// Networks that know a player's moves find them likelier than they should, and so less like an
/// engine's. Out of fold, the same networks are too sure of the wrong moves, and the bias has the other sign.
#[test]
fn the_error_bars_are_fitted_on_players_whom_the_networks_have_not_learnt() {
    let truth = truth();
    let players = simulate(&truth, 0..4);
    let fit = calibrated(&overfitting(), &players, &truth);
    let [bias, ..] = fit.overall().variance.bias;
    assert!(bias > 0.005, "{bias}");
}

fn mapped_model() -> Model {
    let settings = "pairs = 1\nepochs = 6\nlearning_rate = 0.01\nweight_decay = 25\ntiming = true";
    Model::from_toml(&format!("kind = 'traits'\n{settings}")).unwrap()
}

/// Four groups, each of so many players: adults of today, juniors who are underrated by 250, rapid players who
/// lose 300, and players of 2010 who are overrated by 150.
fn mixed_field(truth: &Fit, first: usize, each: usize) -> [Vec<Vec<Side>>; 4] {
    let groups = [
        (0.0, "2025", Some("1995"), Speed::Classical),
        (250.0, "2025", Some("2013"), Speed::Classical),
        (-300.0, "2025", None, Speed::Rapid),
        (-150.0, "2010", None, Speed::Classical),
    ];
    std::array::from_fn(|group| {
        let (stronger, year, born, speed) = groups[group];
        simulate_with(truth, first + group * each..first + (group + 1) * each, stronger, |game| {
            (game.occasion.date, game.occasion.speed) = (Some(year.parse().unwrap()), speed);
            born.iter().for_each(|born| {
                ["WhiteBirthYear", "BlackBirthYear"].iter().for_each(|tag| game.tags.set(tag, born))
            });
        })
    })
}

#[test]
fn a_rating_map_centres_z_at_every_speed_date_and_age() {
    let truth = truth();
    let known = mixed_field(&truth, 0, 60).concat();
    let fit = calibrated(&mapped_model(), &known, &truth);
    let fit = Fit::from_json(&fit.to_json()).unwrap();
    let assumptions = Assumptions { wants_intrinsic: false, ..Assumptions::default() };
    let mut points = Vec::new();
    for players in mixed_field(&truth, 1000, 100) {
        let assessed =
            |sides: &Vec<Side>| assess(Basis::Fit(&fit, fit.rules()), sides, fit.judge(), &assumptions);
        let found: Vec<_> = players.iter().par_map(assessed).collect();
        let z = Vec::from_iter(found.iter().filter_map(|found| found.z));
        let (mean, sd) = ((&z).mean(), (&z).std_dev());
        assert!(
            z.len() > 90 && mean.abs() < 0.4 && (0.75..1.25).contains(&sd),
            "{} players: {mean}, {sd}",
            z.len()
        );
        points.push(
            found
                .iter()
                .filter_map(|found| found.conversion)
                .map(|found| found.rating() - found.listed)
                .mean(),
        );
    }
    for (found, expected) in points[1..].iter().zip([250.0, -300.0, -150.0]) {
        assert!((found - points[0] - expected).abs() < 90.0, "{points:?}");
    }

    // These players are listed 400 too low, but are no stronger than people can be.
    let mut underrated = simulate_with(&truth, 2000..2200, 400.0, |_| {});
    underrated.retain(|sides| sides[0].rating.is_some_and(|listed| listed.0 < 2300.0));
    let assessed = |sides: &Vec<Side>| assess_under(&fit, sides).rating_free_z;
    let z: Vec<f64> = underrated.iter().par_map(assessed).flatten().collect();
    let (mean, sd) = ((&z).mean(), (&z).std_dev());
    assert!(
        z.len() > 110 && mean.abs() < 0.4 && (0.75..1.25).contains(&sd),
        "{} players: {mean}, {sd}",
        z.len()
    );
}

#[test]
fn a_fit_that_continues_keeps_what_it_knew_and_stays_blind_to_its_players() {
    let (truth, model, cancel) = (truth(), mapped_model(), Cancel::default());
    let (many, few, new) = (simulate(&truth, 0..60), simulate(&truth, 60..64), simulate(&truth, 100..110));
    let calibrate = |players: &[Vec<Side>], start| {
        let (judge, rules) = (truth.judge(), truth.rules());
        Calibration {
            model: &model,
            method: Method::Likelihood,
            judge,
            rules,
            background: &[],
            real_engines: &[],
            start,
            cancel: &cancel,
        }
        .fit(players.iter().flatten())
        .unwrap()
    };
    let log_loss = |fit: &Fit| {
        let turns = new.iter().flatten().flat_map(|side| side.turns.iter().map(move |turn| (side, turn)));
        turns
            .map(|(side, turn)| -fit.probabilities(&turn.situation, side.rating().unwrap())[turn.played].ln())
            .mean()
    };
    let first = calibrate(&many, None);
    let continued = calibrate(&few, Some(Start { fit: &first, kept: Kept::Nothing }));
    assert!(log_loss(&continued) < log_loss(&calibrate(&few, None)) - 0.02);
    assert!(
        continued.provenance.has_seen_player(&many[0][0])
            && !continued.provenance.has_seen_player(&new[0][0])
    );

    // Kept networks must be dealt their old players as they were at first, or the correction would change.
    let kept = calibrate(&many, Some(Start { fit: &first, kept: Kept::Networks }));
    let model = |fit: &Fit| {
        serde_json::json!([&fit.trained, &fit.correction, &fit.rating_map.age, &fit.rating_map.date])
    };
    assert_eq!(model(&kept), model(&first));

    // With only the map kept, the same players must not be learnt a second time.
    let again = calibrate(&many, Some(Start { fit: &first, kept: Kept::Map }));
    assert_eq!(model(&again), model(&first));

    // The error bars move only as far as their priors do, which start from the first fit's.
    for fit in [&kept, &again] {
        let ratio = fit.overall().variance.per_turn / first.overall().variance.per_turn;
        assert!((ratio - 1.0).abs() < 0.1, "{ratio}");
    }
}
