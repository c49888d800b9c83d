//! The turns that are left out because they may be played from memory.

use serde_json::{Value, json};

use crate::support::{DEFAULT_FIT, Desk, SAMPLE, changed_sample, number};

const PLAYER: &str = "Simulated 2200";

fn assess(desk: &Desk, input: &str, more: &[&str]) -> Value {
    desk.json(&[&["assess", input, "--player", PLAYER, "--fit", DEFAULT_FIT], more].concat())
}

/// The sample, in which both sides take 20 seconds a move from `base`, but three minutes at move `think`.
fn with_clocks(base: f64, think: usize) -> String {
    changed_sample(|_, game| {
        let plies = 0..game["moves"].as_array().unwrap().len();
        let spent = Vec::from_iter(plies.clone().map(|ply| if ply / 2 + 1 == think { 180.0 } else { 20.0 }));
        let left =
            plies.map(|ply| base + (ply % 2..=ply).step_by(2).map(|ply| 20.0 - spent[ply]).sum::<f64>());
        game["clocks"] = json!({ "increment": 20.0, "left": Vec::from_iter(left), "spent": spent });
    })
}

#[test]
fn quick_moves_before_the_first_long_think_do_not_count() {
    let desk = Desk::new();
    let prepared = |base: f64, think: usize, more: &[&str]| {
        desk.write("clocks.jsonl", with_clocks(base, think));
        let found = assess(&desk, "clocks.jsonl", more);
        let excluded = &found["excluded"];
        excluded["prepared"].as_f64().unwrap_or(0.0) / number(&found["games"])
    };
    assert_eq!(prepared(5400.0, 12, &[]), 3.0, "moves 9 to 11");
    assert_eq!(prepared(5400.0, 5, &[]), 0.0, "the think came before move 9");
    let [to_24, to_25, never] = [25, 26, 999].map(|think| prepared(5400.0, think, &[]));
    assert!(to_24 < to_25 && to_25 == never, "preparation ends with move 25");
    assert_eq!(prepared(900.0, 12, &[]), 0.0, "the rule is for classical games");
    assert_eq!(prepared(5400.0, 12, &["--memory"]), 0.0);
}

#[test]
fn a_smaller_advantage_leaves_out_won_positions_and_brings_back_no_memory() {
    let desk = Desk::new();
    desk.write("clocks.jsonl", with_clocks(5400.0, 12));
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
