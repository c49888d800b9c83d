//! Every command gives the same answer to whether a fit applies.

use serde_json::json;

use crate::support::{Desk, FULL, assert_has, changed_sample, relabelled};

const PLAYER: &str = "Simulated 2200";

#[test]
fn no_command_takes_another_speed_or_pool_for_the_fits_own() {
    let desk = Desk::new();
    let cases = [
        ("TimeControl", "1+0", "other-time-control", ["--time-control", "classical"]),
        ("Site", "https://www.chess.com/game/live/123456", "other-pool", ["--pool", "fide"]),
    ];
    for (tag, value, code, remedy) in cases {
        desk.write("a.jsonl", changed_sample(|_, game| game["tags"][tag] = json!(value)));
        for (flags, applies) in [(&[][..], false), (&remedy, true)] {
            let call = |command: &[&'static str]| [command, &["a.jsonl", "--player", PLAYER], flags].concat();
            for command in [&["games"][..], &["assess"], &["rate"], &["export", "-o", "e.jsonl"]] {
                // `games` names only what withholds a z.
                assert_eq!(
                    desk.json(&call(command)).to_string().contains(code),
                    !applies && (command[0] != "games" || code != "other-pool"),
                    "{command:?} {flags:?}"
                );
            }
            assert!(desk.json_lines("e.jsonl").iter().all(|row| row["probability"].is_number() == applies));
            assert_eq!(
                desk.stderr(&call(&["validate"]), 0).contains("not one that the fit covers"),
                !applies
            );
        }
    }
}

#[test]
fn the_advice_to_a_user_of_stockfish_17_under_full_gives_a_z() {
    let desk = Desk::new();
    desk.write("a.jsonl", relabelled(FULL, "sf17.1-screen"));

    let assess = ["assess", "a.jsonl", "--player", "Assisted 2000"];
    let (rate, export) = (["rate", "a.jsonl"], ["export", "a.jsonl", "-o", "e.csv"]);
    let with_old = |call: &[&'static str]| [call, &["--fit", "sf17.1-screen"]].concat();
    for said in
        [desk.text(&with_old(&assess)), desk.stderr(&with_old(&rate), 1), desk.stderr(&with_old(&export), 0)]
    {
        assert_has(&said, "use --fit sf17.1-full");
        assert!(!said.contains("engine install"), "{said}");
    }
    for (flag, value, fit) in [("--fit", "sf17.1-full", "sf17.1-full"), ("--plan", "screen", "sf17.1-screen")]
    {
        let found = desk.json(&[&assess[..], &[flag, value]].concat());
        assert!(found["fit"] == fit && found["z"].is_number());
    }
}
