//! Fitting the talk's models: known answers, honest intervals, and fits that say when they fail.

use crate::support::{Desk, SAMPLE, assert_has, assert_near, number};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use touchstone::analysis::{Corpus, Rules, Side, Spread};
use touchstone::fit::{Estimate, Method, Observations, Status};
use touchstone::model::{Curve, ReganModel, Relation, Scale};

const METHODS: [Method; 3] = [Method::Likelihood, Method::Percentile, Method::LeastSquares];

fn talk(curve: &str, relation: &str, scale: &str) -> ReganModel {
    ReganModel::new(curve.parse().unwrap(), relation.parse().unwrap(), scale.parse().unwrap())
}

fn sample() -> Vec<Side> {
    Corpus::read(&[SAMPLE]).unwrap().sides(&Rules::default())
}

/// The sample's spreads, cut to their best ten moves for speed.
fn spreads() -> Vec<Spread> {
    let sides = sample();
    let values = sides.iter().flat_map(Side::turns).map(|turn| turn.situation().spread().values());
    values.map(|values| Spread::new(&values[..values.len().min(10)]).unwrap()).collect()
}

fn draw(p: &[f64], random: &mut ChaCha8Rng) -> usize {
    let lot: f64 = random.random();
    (1..p.len()).take_while(|&count| p[..count].iter().sum::<f64>() <= lot).count()
}

#[test]
fn the_histogram_example_of_the_talk_is_fitted_exactly() {
    let model = talk("inverse-poly-b", "shares", "unit").with_floor(0.0).unwrap();
    let spread = Spread::new(&[0, -10, -30, -30]).unwrap();
    let turns = (0..400).map(|turn| (turn / 10, &spread, [0, 0, 0, 0, 1, 1, 2, 3][turn % 8]));
    let choices = Observations::new(&model, turns).unwrap();
    for method in METHODS {
        let Estimate { sigma, c, status, .. } = choices.fit(method).unwrap();
        assert!((sigma - 0.1).abs() < 1e-4 && (c - 1.0).abs() < 1e-3, "{method:?}: {sigma}, {c}");
        assert_eq!(status, Status::Converged);
    }
}

#[test]
fn every_method_recovers_known_parameters_with_honest_intervals() {
    const RUNS: usize = 400;
    let (model, spreads, truth) = (talk("inverse-exp", "power-shares", "log"), spreads(), [0.2, 0.5]);
    let chances: Vec<Vec<f64>> =
        spreads.iter().map(|spread| model.probabilities(spread, truth[0], truth[1]).unwrap()).collect();
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for method in METHODS {
        let (mut covered, mut means) = ([0.0; 2], [0.0; 2]);
        for _ in 0..RUNS {
            let turns = (0..1000).map(|turn| {
                (turn / 20, &spreads[turn % spreads.len()], draw(&chances[turn % spreads.len()], &mut random))
            });
            let found = Observations::new(&model, turns).unwrap().fit(method).unwrap();
            for (k, (value, interval)) in
                [(found.sigma, found.sigma_interval), (found.c, found.c_interval)].into_iter().enumerate()
            {
                means[k] += value / RUNS as f64;
                covered[k] += f64::from(interval.is_some_and(|[low, high]| (low..=high).contains(&truth[k])))
                    / RUNS as f64;
            }
        }
        println!("{method:?}: mean sigma and c {means:.4?}, covered {covered:.3?}");
        assert!(
            (0..2).all(|k| (means[k] / truth[k] - 1.0).abs() < 0.02 && (0.915..0.98).contains(&covered[k]))
        );
    }
}

#[test]
fn errors_by_game_allow_for_dependence_and_agree_with_the_bootstrap() {
    // Every turn is played four times over within its game, which should double the errors.
    let (model, spreads, mut random) =
        (talk("inverse-exp", "shares", "log"), spreads(), ChaCha8Rng::seed_from_u64(2));
    let played: Vec<usize> = spreads
        .iter()
        .map(|spread| draw(&model.probabilities(spread, 0.1, 0.7).unwrap(), &mut random))
        .collect();
    let fit = |game_length: usize| {
        let turns =
            (0..4 * spreads.len()).map(|turn| (turn / game_length, &spreads[turn / 4], played[turn / 4]));
        Observations::new(&model, turns)
            .unwrap()
            .fit_with_bootstrap(Method::Likelihood, if game_length > 1 { 200 } else { 0 }, 1)
            .unwrap()
    };
    let (together, apart) = (fit(20), fit(1));
    let by_game = together.sigma_se.unwrap();
    assert!((by_game / apart.sigma_se.unwrap() - 2.0).abs() < 0.3);
    assert!((together.bootstrap.unwrap().sigma_se / by_game - 1.0).abs() < 0.2);
}

#[test]
fn every_curve_fits_with_every_relation() {
    let (sides, scales) = (sample(), ["unit", "log", "cap:2", "win-probability", "line:1/(1+d)"]);
    let pairs = Curve::names().flat_map(|curve| Relation::names().map(move |relation| (curve, relation)));
    for (index, (curve, relation)) in pairs.enumerate() {
        let model = talk(curve, relation, scales[index % scales.len()]);
        let found = Observations::of(&model, &sides[..8]).fit(Method::Likelihood).unwrap();
        // A uniform guess among some 30 moves would lose 3.4.
        assert!(found.log_loss < 2.6 && found.status != Status::NotConverged, "{model}: {found:?}");
    }
}

#[test]
fn parts_of_ones_own_fit_like_the_parts_that_they_spell() {
    let own = ReganModel::new(
        Curve::custom("mine", |x, c| (-x.powf(c)).exp()).unwrap(),
        Relation::custom("mine", |p0, g| p0 * g).unwrap(),
        Scale::line_element("mine", |v, _| 1.0 / (1.0 + v.abs())).unwrap(),
    );
    let [own, known] = [own, talk("inverse-exp", "shares", "log")]
        .map(|model| Observations::of(&model, &sample()).fit(Method::Likelihood).unwrap());
    assert!((own.sigma / known.sigma - 1.0).abs() < 1e-4 && (own.c / known.c - 1.0).abs() < 1e-4);
}

#[test]
fn a_fit_that_runs_off_says_so_and_claims_no_errors() {
    let (model, spreads) = (talk("inverse-poly-b", "shares", "unit"), spreads());
    let always_best = Observations::new(&model, spreads.iter().map(|spread| (0, spread, 0))).unwrap();
    // One loss fixes only one combination of sigma and c.
    let pair = Spread::new(&[0, -20]).unwrap();
    let one_loss =
        Observations::new(&model, (0..300).map(|turn| (turn, &pair, usize::from(turn % 3 == 0)))).unwrap();
    for choices in [always_best, one_loss] {
        let found = choices.fit(Method::Likelihood).unwrap();
        assert!(
            matches!(found.status, Status::Ridge | Status::NotConverged) && found.sigma_se.is_none(),
            "{found:?}"
        );
    }
}

#[test]
fn results_do_not_depend_on_the_number_of_threads() {
    let run = |threads: &str| {
        let desk = Desk::new().with("RAYON_NUM_THREADS", threads);
        desk.json(&["calibrate", SAMPLE, "-o", "fit.json"]);
        (
            desk.json(&[
                "fit",
                SAMPLE,
                "--model",
                "depth-mixture",
                "--method",
                "percentile",
                "--bootstrap",
                "3",
            ]),
            desk.read("fit.json"),
        )
    };
    assert!(run("1") == run("5"));
}

#[test]
fn the_full_model_beats_the_basic_one_and_a_tie_costs_a_parameter() {
    let desk = Desk::new();
    let [basic, full, tied] =
        ["basic", "depth-mixture", "ridge"].map(|model| desk.json(&["fit", SAMPLE, "--model", model]));
    assert!(
        number(&full["log_loss"]) < number(&basic["log_loss"]) - 0.05
            && number(&basic["log_loss"]) <= number(&tied["log_loss"])
    );
    let weights: f64 = full["depth_weights"].as_array().unwrap().iter().map(|pair| number(&pair[1])).sum();
    assert!((weights - 1.0).abs() < 1e-12);
    assert_near(&tied["c"], 0.4749 * (number(&tied["sigma"]) / 0.2024).powf(0.439), 1e-12);
    let turns = |row: usize| number(&basic["falloff"][row]["turns"]);
    assert_eq!([turns(0), turns(1) + turns(2) + turns(5)], [number(&basic["turns"]); 2]);
}

#[test]
fn a_model_file_is_the_same_as_its_flags() {
    let desk = Desk::new();
    let file = "curve = \"sech-a\"\r\nrelation = \"shares\"\r\nscale = \"cap:3\"\r\ndepths = [2, 10]\r\nfloor = 0.01\r\n";
    desk.write("m.toml", format!("\u{feff}{file}"));
    let flags = [
        "fit",
        SAMPLE,
        "--curve",
        "sech-a",
        "--relation",
        "shares",
        "--scale",
        "cap:3",
        "--depths",
        "2,10",
        "--floor",
        "0.01",
    ];
    assert_eq!(desk.json(&["fit", SAMPLE, "--model", "m.toml"]), desk.json(&flags));
    let faults =
        [("flor = 0.1", "unknown field `flor`"), ("version = 4", "upgrade"), ("swing = 3", "boolean")];
    for (line, cause) in faults {
        desk.write("m.toml", format!("{file}{line}"));
        assert_has(&desk.stderr(&["fit", SAMPLE, "--model", "m.toml"], 1), cause);
    }
    assert_has(&desk.stderr(&["fit", SAMPLE, "--curve", "gauss"], 2), "inverse-poly-a");
    assert_has(&desk.stderr(&["fit", SAMPLE, "--model", "traits"], 2), "calibrate");
    assert_has(&desk.stderr(&["fit", SAMPLE, "--depths", "1,20"], 1), "ends at depth 10");
    assert_has(&desk.stderr(&["fit", SAMPLE, "--first-move", "500"], 1), "only 0 turns");
}

#[test]
fn plots_are_written() {
    let desk = Desk::new();
    desk.json(&["fit", SAMPLE, "--plots", "plots"]);
    for (name, title) in
        [("surface", "likelihood surface"), ("curve", "by its loss"), ("reliability", "against actual")]
    {
        let svg = desk.read(&format!("plots/{name}.svg"));
        assert!(svg.starts_with("<svg") && svg.contains(title) && !svg.contains("NaN"), "{name}");
    }
}

#[test]
fn a_formula_reports_the_parameters_that_it_has_and_no_others() {
    let desk = Desk::new();
    let fit = |curve: &str| desk.json(&["fit", SAMPLE, "--relation=shares", "--curve", curve]);
    let plain = fit("formula:exp(-x)");
    assert!(
        plain["sigma_se"].is_f64()
            && ["c", "c_se", "c_interval", "correlation"].iter().all(|&key| plain[key].is_null())
    );
    // Another name for c must give c's figures.
    let (named, usual) = (fit("formula:1/(1+x)^power"), fit("inverse-poly-b"));
    let power = &named["further"][0];
    assert!(power["name"] == "power" && named["c"].is_null());
    assert_near(&power["value"], number(&usual["c"]), 0.01 * number(&usual["c"]));
    assert_near(&power["se"], number(&usual["c_se"]), 0.05 * number(&usual["c_se"]));
    assert!(number(&fit("formula:1/(1+x^k)^c")["log_loss"]) < number(&usual["log_loss"]));
}

#[test]
fn each_player_can_be_fitted_alone() {
    let desk = Desk::new();
    let found = desk.json(&["fit", SAMPLE, "--by", "player", "--model", "one-parameter"]);
    let own =
        found["groups"].as_array().unwrap().iter().find(|own| own["label"] == "Simulated 1800").unwrap();
    let alone = desk.json(&["fit", SAMPLE, "--player", "Simulated 1800", "--model", "one-parameter"]);
    assert!(["turns", "sigma", "sigma_se"].iter().all(|&key| own[key] == alone[key]));
}
