//! The overall z under every shipped fit. A fit that keeps its id keeps these digits.

use serde_json::{Value, json};

use crate::support::{Desk, FULL, SAMPLE, assert_has, assert_near, number, relabelled, shipped_fit};

/// The games of [`FULL`] under the plan `fast`.
const FAST: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/golden/fast.jsonl.zst");

/// Each fit with its input, and the z of its players from the highest down.
const GOLDEN: [(&str, &str, &[f64]); 8] = [
    ("sf15.1-screen-basic", SAMPLE, &[4.593_063_915, 1.023_535_850, 0.651_094_292, -0.678_053_395]),
    ("sf15.1-screen-full", SAMPLE, &[5.482_524_914, 0.865_565_947, 0.514_768_504, -0.567_695_472]),
    ("sf15.1-screen", SAMPLE, &[4.918_887_471, 1.193_583_110, 0.466_825_397, 0.197_512_273]),
    ("sf17.1-screen", SAMPLE, &[5.207_303_581, 1.092_484_610, 0.422_783_908, 0.286_499_975]),
    ("sf17.1-full", FULL, &[5.496_227_955]),
    ("sf17.1-fast", FAST, &[2.845_663_666]),
    ("sf15.1-full", FULL, &[5.188_573_166]),
    ("sf15.1-fast", FAST, &[2.846_804_286]),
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
        desk.write("input.jsonl", relabelled(input, fit));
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
