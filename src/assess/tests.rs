//! What the overall z and the rating-free z must do, on the sample's positions with other moves played.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use super::{AssumedRating, Assumptions, Basis, assess, assess_under, context::LEAST_TURNS_IN_GAME};
use crate::analysis::{Corpus, Side};
use crate::fit::{Fit, track_record::TrackRecord};
use crate::games::Speed;
use crate::problem::Kind;
use crate::rating::ModelRating;
use crate::scoring::side::ScoredSide;
use crate::scoring::standard::Adjustment;
use crate::scoring::sums::GameSums;

fn player(name: &str) -> (Fit, Vec<Side>) {
    let fit = Fit::shipped("sf15.1-screen").unwrap();
    let mut sides = Corpus::read(&["games/sample.jsonl.zst"]).unwrap().sides(fit.rules());
    sides.retain(|side| side.player == name);
    (fit, sides)
}

/// The mean of the two z, over several draws in which this share of the moves is replaced at random. Only moves that lose
/// less than `within` centipawns are replaced, and by such moves. NaN if a z is withheld.
fn at_random(fit: &Fit, sides: &[Side], share: f64, within: i16) -> [f64; 2] {
    const DRAWS: u64 = 8;
    let draw = |seed: u64| {
        let (mut sides, mut random) = (sides.to_vec(), ChaCha8Rng::seed_from_u64(seed));
        for turn in sides.iter_mut().flat_map(|side| &mut side.turns) {
            let values = turn.situation.spread().values();
            let choices = values.iter().filter(|&&value| values[0] - value < within).count();
            if random.random_bool(share) && turn.played < choices {
                turn.played = random.random_range(0..choices);
            }
        }
        let found = assess_under(fit, &sides);
        [found.z.unwrap(), found.rating_free_z.unwrap_or(f64::NAN)].map(|z| z / DRAWS as f64)
    };
    (0..DRAWS).map(draw).fold([0.0; 2], |sum, z| [sum[0] + z[0], sum[1] + z[1]])
}

#[test]
fn random_moves_do_not_look_like_an_engines() {
    let (fit, sides) = player("Simulated 2200");
    let [honest, some, all] = [0.0, 0.1, 1.0].map(|share| at_random(&fit, &sides, share, i16::MAX));
    assert!(all[0] <= 0.0 && some[0] < honest[0], "{honest:?} {some:?} {all:?}");
    assert!(some[1] < honest[1] + 1.0 && all[1].is_nan(), "{honest:?} {some:?} {all:?}");
}

/// The player's own blunders stay, since it takes an engine to avoid them all.
#[test]
fn a_careless_choice_among_sound_moves_does_not_look_like_an_engines_either() {
    let (fit, sides) = player("Simulated 2200");
    let [honest, careless @ ..] = [0.0, 0.2, 0.5, 1.0].map(|share| at_random(&fit, &sides, share, 100));
    for [z, rating_free] in careless {
        assert!(z < honest[0] && rating_free < honest[1] + 1.0, "{honest:?} {careless:?}");
    }
}

#[test]
fn a_thrown_game_takes_little_from_the_others_and_is_named() {
    let (fit, sides) = player("Assisted 2000");
    let mut thrown = sides.iter().max_by_key(|side| side.turns.len()).unwrap().clone();
    thrown.turns.iter_mut().step_by(3).for_each(|turn| turn.played = turn.situation.moves.len() / 2);
    thrown.game_index = usize::MAX;
    let [plain, with] =
        [sides.clone(), [sides, vec![thrown]].concat()].map(|sides| assess_under(&fit, &sides));
    assert!(with.z.unwrap() > 0.95 * plain.z.unwrap(), "{:?}, {:?}", with.z, plain.z);
    let is_named = |found: &super::Assessment| {
        found.warnings.iter().any(|own| own.kind == Kind::OffGame && own.message.contains("1 game "))
    };
    assert!(is_named(&with) && !is_named(&plain) && with.by_game.last().unwrap().weight.unwrap() < 0.01);
}

fn z_if_rated(fit: &Fit, sides: &[Side], range: [u16; 2]) -> f64 {
    let assumptions = Assumptions { rating: AssumedRating::Stated(range), ..Assumptions::default() };
    assess(Basis::Fit(fit, fit.rules()), sides, fit.judge(), &assumptions).z.unwrap()
}

#[test]
fn a_player_who_is_rated_far_too_high_gets_no_high_z() {
    for name in ["Simulated 1800", "Simulated 2200"] {
        let (fit, sides) = player(name);
        let scores = [2500, 2700, 2850].map(|rating| z_if_rated(&fit, &sides, [rating; 2]));
        assert!(scores.iter().all(|&z| z < 0.5), "{name}: {scores:?}");
    }
}

#[test]
fn z_falls_gradually_as_the_rating_grows_less_sure() {
    let (fit, sides) = player("Assisted 2000");
    let scores =
        Vec::from_iter((0..=10).map(|step| z_if_rated(&fit, &sides, [2000 - 60 * step, 2000 + 60 * step])));
    assert!(scores.windows(2).all(|pair| (0.0..0.9).contains(&(pair[0] - pair[1]))), "{scores:?}");
}

#[test]
fn the_credit_for_strength_grows_with_the_doubt_until_the_rating_does_not_matter() {
    let (fit, sides) = player("Simulated 2200");
    let scored = |side| {
        ScoredSide::new(
            fit.predictor(),
            &fit.predictor().forecast_side(side, String::new()),
            ModelRating::CENTRE,
        )
    };
    let scored = Vec::from_iter(sides.iter().map(|side| scored(&side.turns)));
    let games = Vec::from_iter(scored.iter().map(GameSums::of));
    let doubted =
        |rating_sd| {
            Vec::from_iter(games.iter().map(|game| GameSums {
                adjustment: Adjustment { rating_sd, ..game.adjustment },
                ..game.clone()
            }))
        };
    let (overall, share) = (fit.overall(), |sd: f64| fit.overall().credit(&doubted(sd)).unwrap().share);
    assert!((0.05..0.4).contains(&share(0.0)) && share(300.0) > 0.7 && share(1e4) > 0.99, "{}", share(0.0));

    // The third moment of the credited score, worked out move by move.
    let games = doubted(300.0);
    let (weights, mut direct) = (overall.weights(&games), 0.0);
    for turn in &scored[0].turns {
        let scores = || turn.scores.iter().map(|scores| weights.dot(scores)).zip(&turn.p);
        let mean: f64 = scores().map(|(score, p)| score * p).sum();
        direct += scores().map(|(score, p)| (score - mean).powi(3) * p).sum::<f64>();
    }
    let term = overall.terms(&games)[0];
    assert!((term.third_moment - term.weight.powi(3) * direct).abs() < 1e-9);
}

#[test]
fn a_player_who_grows_stronger_between_events_is_taken_at_each_strength() {
    let [(fit, weak), (_, strong)] = ["Simulated 1800", "Simulated 2600"].map(player);
    let z = |sides: &[Side]| assess_under(&fit, sides).rating_free_z.unwrap();
    let in_year = |sides: &[Side], year: &str| {
        let mut sides = sides.to_vec();
        sides
            .iter_mut()
            .for_each(|side| (side.player_index, side.game.occasion.date) = (Some(0), year.parse().ok()));
        sides
    };
    let [apart, together] =
        ["2026", "2025"].map(|later| z(&[in_year(&weak, "2025"), in_year(&strong, later)].concat()));
    assert!(apart < together && apart < (z(&weak) + z(&strong)) / 2f64.sqrt() + 0.1, "{apart}, {together}");
}

fn no_players() -> Value {
    json!({"players": 0, "above_2_5": 0, "below_minus_2_5": 0})
}

fn record(pools: [Value; 2]) -> Option<TrackRecord> {
    serde_json::from_value(json!({"null": no_players(), "pools": pools})).unwrap()
}

#[test]
fn the_false_alarms_that_are_quoted_are_those_of_the_games_own_speed() {
    let (mut fit, mut sides) = player("Simulated 2200");
    let pool = |speed, players, above, highest| {
        let seen = json!({"players": players, "below_minus_2_5": 0, "above_2_5": above, "highest": highest});
        json!({"speed": speed, "pool": "fide", "null": seen})
    };
    fit.validation = record([pool("classical", 500, 3, 3.0), pool("rapid", 100, 4, 4.0)]);
    let mut quoted = |speed, games| {
        sides.iter_mut().take(games).for_each(|side| side.game.occasion.speed = speed);
        let checked = assess_under(&fit, &sides).checked?;
        Some((checked.player_events, checked.above_2_5, checked.highest_z))
    };
    assert_eq!(quoted(Speed::Classical, usize::MAX), Some((500, 3, 3.0)));
    assert_eq!(quoted(Speed::Rapid, 3), Some((600, 7, 4.0)));
    assert_eq!(quoted(Speed::Rapid, usize::MAX), Some((100, 4, 4.0)));
    assert_eq!(quoted(Speed::Blitz, usize::MAX), None);
}

#[test]
fn a_game_and_a_score_are_set_among_players_of_their_own_speed() {
    let (mut fit, mut sides) = player("Simulated 2200");
    sides.retain(|side| side.turns.len() >= LEAST_TURNS_IN_GAME);
    // Any game is above all the classical ones, and below all the rapid ones.
    let pool = |speed, usual_z: f64| {
        let context = json!({
            "player_events": 100, "intercept": usual_z, "slope": 0.0, "residual_sd": 1.0, "single_games": vec![usual_z; 99]
        });
        json!({"speed": speed, "pool": "fide", "context": context, "null": no_players()})
    };
    fit.validation = record([pool("classical", -50.0), pool("rapid", 50.0)]);
    let mut given = |speed, games| {
        sides.iter_mut().take(games).for_each(|side| side.game.occasion.speed = speed);
        let found = assess_under(&fit, &sides);
        let percentiles = [found.by_game.first(), found.by_game.last()].map(|game| game.unwrap().percentile);
        (found.given_results.map(|given| given.usual_z), percentiles)
    };
    assert_eq!(given(Speed::Classical, usize::MAX), (Some(-50.0), [Some(99), Some(99)]));
    assert_eq!(given(Speed::Rapid, 3), (None, [Some(0), Some(99)]));
    assert_eq!(given(Speed::Rapid, usize::MAX), (Some(50.0), [Some(0), Some(0)]));
    assert_eq!(given(Speed::Blitz, usize::MAX), (None, [None, None]));
}
