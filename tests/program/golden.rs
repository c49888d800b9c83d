//! The overall z under every shipped fit. A fit that keeps its id keeps these digits.

use serde_json::{Value, json};

use crate::support::{
    Desk, SAMPLE, analysis_lines, as_json_lines, assert_has, assert_near, number, shipped_fit,
};

/// The first three games of one player of the sample, analysed by Stockfish 15.1 under other plans.
const FULL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/golden/full.jsonl.zst");
const FAST: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/golden/fast.jsonl.zst");

/// Each fit with its input, and the z of its players from the highest down.
const GOLDEN: [(&str, &str, &[f64]); 8] = [
    ("sf15.1-screen-basic", SAMPLE, &[4.573_799_512, 1.064_310_508, 0.748_108_768, -0.625_581_248]),
    ("sf15.1-screen-full", SAMPLE, &[5.458_489_075, 0.888_908_144, 0.602_886_817, -0.504_180_223]),
    ("sf15.1-screen", SAMPLE, &[4.859_668_733, 1.112_061_852, 0.478_098_820, 0.473_719_128]),
    ("sf17.1-screen", SAMPLE, &[5.051_756_682, 1.082_434_499, 0.496_964_494, 0.405_771_407]),
    ("sf17.1-full", FULL, &[5.444_794_299]),
    ("sf17.1-fast", FAST, &[2.794_604_655]),
    ("sf15.1-full", FULL, &[5.717_431_577]),
    ("sf15.1-fast", FAST, &[2.935_066_882]),
];

#[test]
fn every_shipped_fit_gives_its_known_z() {
    let desk = Desk::new();
    assert_eq!(
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/fits")).unwrap().count(),
        GOLDEN.len()
    );
    for (fit, input, golden) in GOLDEN {
        // The values are those of Stockfish 15.1. Under another engine's name, they pin its fit's arithmetic all the same.
        let mut lines = analysis_lines(input);
        lines[0]["engine"] = shipped_fit(fit)["engine"].clone();
        desk.write("input.jsonl", as_json_lines(&lines));
        let found = desk.json(&["screen", "input.jsonl", "--fit", fit, "--engine", "absent"]);
        assert_eq!(found["field"], golden.len(), "{fit}");
        golden.iter().enumerate().for_each(|(rank, &z)| assert_near(&found["players"][rank]["z"], z, 1e-6));
    }
}

#[test]
fn the_constants_of_the_tests_come_from_the_fit() {
    let (desk, whole) = (Desk::new(), shipped_fit("sf15.1-full"));
    let assess = ["assess", FULL, "--player", "Assisted 2000", "--fit", "fit.json"];
    let z_under = |fit: &Value| {
        desk.write("fit.json", fit.to_string());
        number(&desk.json(&assess)["z"])
    };
    let (golden, mut fit) = (z_under(&whole), whole.clone());
    // `strongest_elo` bears on the rating-free z alone.
    let constants = whole["constants"].as_object().unwrap();
    for (name, value) in constants.iter().filter(|(name, _)| *name != "strongest_elo") {
        fit["constants"] = whole["constants"].clone();
        fit["constants"][name] = json!(if name == "stronger_gap" { 4.0 } else { 0.7 } * number(value));
        assert!((z_under(&fit) - golden).abs() > 1e-7, "{name} is not used");
    }
    fit["constants"]["occasional_share"] = json!(1.5);
    desk.write("fit.json", fit.to_string());
    assert_has(&desk.stderr(&assess, 1), "constants");
}
