//! The turns that are left out because they may be played from memory.

use serde_json::{Value, json};

use crate::support::{DEFAULT_FIT, Desk, SAMPLE, changed_sample, number};

const PLAYER: &str = "Simulated 2200";

fn assess(desk: &Desk, input: &str, more: &[&str]) -> Value {
    desk.json(&[&["assess", input, "--player", PLAYER, "--fit", DEFAULT_FIT], more].concat())
}

/// The sample, in which both sides start from `base`, and take so many `seconds` at each move number.
fn with_clocks(base: f64, seconds: fn(usize) -> f64) -> String {
    changed_sample(|_, game| {
        let plies = 0..game["moves"].as_array().unwrap().len();
        let spent = Vec::from_iter(plies.clone().map(|ply| seconds(ply / 2 + 1)));
        let left =
            plies.map(|ply| base + (ply % 2..=ply).step_by(2).map(|ply| 20.0 - spent[ply]).sum::<f64>());
        game["clocks"] = json!({ "increment": 20.0, "left": Vec::from_iter(left), "spent": spent });
    })
}

#[test]
fn moves_within_the_first_five_minutes_of_thought_do_not_count() {
    let desk = Desk::new();
    let prepared = |base: f64, seconds: fn(usize) -> f64, more: &[&str]| {
        desk.write("clocks.jsonl", with_clocks(base, seconds));
        let found = assess(&desk, "clocks.jsonl", more);
        let excluded = &found["excluded"];
        excluded["prepared"].as_f64().unwrap_or(0.0) / number(&found["games"])
    };
    assert_eq!(prepared(5400.0, |_| 30.0, &[]), 3.0, "moves 9 to 11");
    assert_eq!(prepared(5400.0, |number| if number == 1 { 900.0 } else { 30.0 }, &[]), 3.0, "a latecomer");
    assert_eq!(prepared(5400.0, |number| if number == 5 { 300.0 } else { 1.0 }, &[]), 0.0, "an early think");
    let steady = |number| if (9..=25).contains(&number) { 100.0 } else { 0.0 };
    assert_eq!(prepared(5400.0, steady, &[]), 2.0, "100 seconds a move is no preparation");
    let to_24 = prepared(5400.0, |number| if number == 25 { 300.0 } else { 1.0 }, &[]);
    let to_25 = prepared(5400.0, |number| if number == 26 { 300.0 } else { 1.0 }, &[]);
    assert!(to_24 < to_25 && to_25 == prepared(5400.0, |_| 1.0, &[]), "preparation ends with move 25");
    assert_eq!(prepared(900.0, |_| 20.0, &[]), 0.0, "the rule is for classical games");
    assert_eq!(prepared(5400.0, |_| 30.0, &["--memory"]), 0.0);
}

#[test]
fn a_smaller_advantage_leaves_out_won_positions_and_brings_back_no_memory() {
    let desk = Desk::new();
    desk.write("clocks.jsonl", with_clocks(5400.0, |_| 30.0));
    let [usual, narrowed] =
        [&[][..], &["--max-advantage", "300"]].map(|flags| assess(&desk, "clocks.jsonl", flags));
    assert!(number(&narrowed["turns"]) < number(&usual["turns"]), "won positions count");
    assert!(number(&narrowed["excluded"]["prepared"]) > 0.0);
}

#[test]
fn a_position_from_an_earlier_game_counts_once_in_any_order_of_the_input() {
    // Each game again in a later round against someone else, as far as move 12. Longer, it would be a copy.
    let again = changed_sample(|_, game| {
        for side in ["White", "Black"] {
            if game["tags"][side] != PLAYER {
                game["tags"][side] = json!(format!("Other {}", game["tags"]["Round"].as_str().unwrap()));
            }
        }
        game["tags"]["Round"] = json!(format!("10{}", game["tags"]["Round"].as_str().unwrap()));
        game["tags"]["Result"] = json!("*");
        game["moves"].as_array_mut().unwrap().truncate(24);
        game["turns"].as_array_mut().unwrap().retain(|turn| number(&turn["ply"]) < 24.0);
    });
    let desk = Desk::new();
    desk.write("again.jsonl", again);
    let alone = assess(&desk, SAMPLE, &[]);
    for [first, second] in [[SAMPLE, "again.jsonl"], ["again.jsonl", SAMPLE]] {
        let both = assess(&desk, first, &[second]);
        assert_eq!(
            (&both["turns"], number(&both["excluded"]["familiar"])),
            (&alone["turns"], 4.0 * number(&alone["games"]))
        );
        assert!((number(&both["z"]) - number(&alone["z"])).abs() < 1e-9);
    }
}
