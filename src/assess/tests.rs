//! What the overall z and the rating-free z must do, on the sample's positions with other moves played.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use super::{assess_under, context::LEAST_TURNS_IN_GAME};
use crate::analysis::{Corpus, Side, Situation, Spread};
use crate::fit::{Fit, track_record::TrackRecord};
use crate::games::Speed;
use crate::problem::Kind;
use crate::rating::ModelRating;
use crate::scoring::definitions::Test;
use crate::scoring::side::ScoredSide;
use crate::scoring::statistic::total_per_point;
use crate::scoring::sums::GameSums;

fn player(name: &str) -> (Fit, Vec<Side>) {
    let fit = Fit::shipped("sf15.1-screen").unwrap();
    let mut sides = Corpus::read(&["games/sample.jsonl.zst"]).unwrap().sides(fit.rules());
    sides.retain(|side| side.player == name);
    (fit, sides)
}

/// The mean of the two z, over several draws in which this share of the moves is played at random. NaN if one is withheld.
fn at_random(fit: &Fit, sides: &[Side], share: f64) -> [f64; 2] {
    const DRAWS: u64 = 6;
    let draw = |seed: u64| {
        let (mut sides, mut random) = (sides.to_vec(), ChaCha8Rng::seed_from_u64(seed));
        for turn in sides.iter_mut().flat_map(|side| &mut side.turns) {
            if random.random_bool(share) {
                turn.played = random.random_range(0..turn.situation.moves.len());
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
    let [honest, some, all] = [0.0, 0.1, 1.0].map(|share| at_random(&fit, &sides, share));
    assert!(all[0] <= 0.0 && some[0] < honest[0], "{honest:?} {some:?} {all:?}");
    assert!(some[1] < honest[1] + 1.0 && all[1].is_nan(), "{honest:?} {some:?} {all:?}");
}

#[test]
fn a_game_of_random_sound_moves_is_set_aside_and_one_of_an_engines_is_not() {
    let (fit, mut honest) = player("Simulated 2200");
    // A game of 45 turns comes first.
    honest.swap(0, 2);
    let with_first_game = |choose: &mut dyn FnMut(&[i16]) -> usize| {
        let mut sides = honest.clone();
        sides[0].turns.iter_mut().for_each(|turn| turn.played = choose(turn.situation.spread().values()));
        assess_under(&fit, &sides)
    };
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let shuffled = with_first_game(&mut |values| {
        random.random_range(0..values.iter().filter(|&&value| values[0] - value < 100).count())
    });
    let is_of_one_game = |warning: &crate::problem::Problem| {
        warning.kind == Kind::RandomMoves
            && warning.message.starts_with("In 1 of")
            && warning.message.contains("kept out")
    };
    let others = assess_under(&fit, &honest[1..]);
    assert!(shuffled.warnings.iter().any(is_of_one_game), "{:?}", shuffled.warnings);
    assert_eq!(shuffled.by_game[0].z, Some(0.0));
    assert_eq!(shuffled.tests.occasional.unwrap().actual, others.tests.occasional.unwrap().actual);

    let assisted = with_first_game(&mut |_| 0);
    assert!(assisted.by_game[0].z.unwrap() > 1.5 && assisted.warnings == others.warnings);
}

#[test]
fn where_no_move_loses_anything_no_move_is_evidence() {
    let (fit, mut sides) = player("Simulated 2200");
    let honest = assess_under(&fit, &sides[..3]);
    for turn in sides[3..].iter_mut().flat_map(|side| &mut side.turns) {
        let Situation { position, moves, history, timing, .. } = turn.situation.clone();
        let level =
            Spread::new(&Vec::from_iter((0..moves.len()).map(|index| -i16::from(index > 2) * 5))).unwrap();
        turn.situation = Situation::new(position, (moves, level), history, timing);
        turn.played = turn.situation.moves.len() / 2;
    }
    let locked = assess_under(&fit, &sides);
    assert_eq!(locked.tests.occasional.unwrap().actual, honest.tests.occasional.unwrap().actual);
    assert!((locked.z.unwrap() - honest.z.unwrap()).abs() < 0.1);
    assert!(locked.by_game[3..].iter().all(|game| game.z == Some(0.0)));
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
    let whole: f64 = games.iter().map(|game| game.per_point[Test::Overall]).sum();
    let left = |sd: f64| total_per_point(&fit.overall().with_extra_rating_sd(sd).terms(&games)) / whole;
    assert!((0.6..0.95).contains(&left(0.0)) && left(300.0) < 0.3 && left(1e5).abs() < 1e-4, "{}", left(0.0));

    // The third moment of the credited score, worked out move by move.
    let overall = fit.overall().with_extra_rating_sd(300.0);
    let (weights, mut direct) = (overall.weights(&games), 0.0);
    for turn in &scored[0].turns {
        let scores = || turn.scores.iter().map(|scores| weights.dot(scores)).zip(&turn.p);
        let mean: f64 = scores().map(|(score, p)| score * p).sum();
        direct += scores().map(|(score, p)| (score - mean).powi(3) * p).sum::<f64>();
    }
    assert!((overall.terms(&games)[0].third_moment - direct).abs() < 1e-9);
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
