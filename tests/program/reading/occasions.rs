//! Where, how fast and in which event a game was played.

use serde_json::{Value, json};

use super::faulty::{changed, check, each, fault};
use crate::support::{DEFAULT_FIT, Desk, assert_has, changed_sample};

fn kind(pgn: &str) -> Value {
    let events = &check(pgn, &[])["events"];
    assert_eq!(events.as_array().unwrap().len(), 1, "{events}");
    json!([events[0]["speed"], events[0]["pool"]])
}

#[test]
fn a_game_imported_to_lichess_was_not_played_there() {
    let (imported, board) = (fault("imported-site"), json!(["classical", "fide"]));
    assert_eq!(kind(&imported), board);
    let surnames = [", Nina", ", Teo", ", Iris", ", Paul"]
        .iter()
        .fold(imported.clone(), |pgn, name| changed(&pgn, name, ""));
    assert_eq!(kind(&surnames), board);
    let undated =
        changed(&imported, "[Variant", "[UTCDate \"2025.06.01\"]\n[UTCTime \"09:00:00\"]\n[Variant");
    assert_eq!(kind(&changed(&undated, "Saltmarsh Open 2025", "Import")), board);
    let played = fault("lichess-classical-30");
    assert_eq!(kind(&changed(&played, "Rated classical game", "Live Chess"))[1], "chess.com");
    assert_eq!(kind(&changed(&played, "Rated classical game", "Import"))[1], "unknown");
    assert_eq!(kind(&changed(&played, "Rated classical game", "Harbour Swiss"))[1], "lichess");
    assert_eq!(kind(&changed(&played, "marshwren", "Wren, Marsha"))[1], "lichess");
}

#[test]
fn thirty_and_thirty_is_classical_although_move_one_gains_nothing() {
    let online = fault("thirty-thirty-clocks");
    assert_eq!(kind(&online), json!(["classical", "lichess"]));
    let board =
        changed(&changed(&online, "Rated classical game", "Quay Open"), "https://lichess.org/", "Quay ");
    for pgn in [&board, &changed(&board, "[TimeControl \"1800+30\"]", "")] {
        assert_eq!((kind(pgn), &check(pgn, &[])["notes"]), (json!(["classical", "fide"]), &json!([])));
    }
}

#[test]
fn a_lichess_rating_is_of_the_list_for_its_time_control() {
    assert_eq!(kind(&fault("lichess-classical-30")), json!(["classical", "lichess"]));
    let relayed =
        changed(&fault("lichess-classical-30"), "[Variant", "[BroadcastName \"Harbour Cup\"]\n[Variant");
    assert_eq!(kind(&relayed)[0], "classical");
    // A broadcast that has renamed the event or a player lists other ratings.
    for (part, by) in [("Rated classical game", "Harbour Cup"), ("marshwren", "Wren, Marsha")] {
        assert_eq!(kind(&changed(&relayed, part, by))[0], "rapid");
    }
    let desk = Desk::new();
    let points = |control: &str| {
        let online = changed_sample(|_, game| {
            let tags = &mut game["tags"];
            (tags["Event"], tags["Site"], tags["TimeControl"]) =
                (json!("Rated game"), json!("https://lichess.org/abcdefgh"), json!(control));
        });
        desk.write("a.jsonl", online);
        let found = desk.json(&[
            "assess",
            "a.jsonl",
            "--player",
            "Simulated 2200",
            "--fit",
            DEFAULT_FIT,
            "--round",
            "1-2",
        ]);
        found["conversion"]["for_pool"].as_f64().unwrap()
    };
    let (classical, rapid) = (points("5400+30"), points("900+10"));
    assert!(rapid < classical - 100.0);
    assert_eq!([points("1800+0"), points("600+0")], [classical, rapid]);
}

#[test]
fn ranges_of_boards_are_one_event_and_sections_are_several() {
    let ranges = fault("board-ranges");
    assert_eq!(each(&check(&ranges, &[])["events"], "name"), json!(["Saltmarsh Open 2025"]));
    let tagged = changed(&ranges, "[BroadcastName \"Saltmarsh Open 2025 | ", "[Section \"");
    assert_eq!(each(&check(&tagged, &[])["events"], "games"), json!([3]));

    let sections = changed(&changed(&tagged, "Boards 1-32", "Masters"), "Boards 33-64", "U1800");
    let names = json!(["Saltmarsh Open 2025 | Masters", "Saltmarsh Open 2025 | U1800"]);
    assert_eq!(each(&check(&sections, &[])["events"], "name"), names);
    assert_eq!(check(&sections, &["--event", "U1800"])["games"], 1);
    assert_eq!(check(&sections, &["--event", "Saltmarsh Open 2025"])["games"], 3);
    assert_eq!(each(&check(&sections, &["--one-event"])["events"], "games"), json!([3]));
}

#[test]
fn a_filter_by_speed_selects_and_a_statement_does_not() {
    let mixed = fault("imported-site")
        + &changed(&fault("delay-clock").replace("[%clk", "[%x"), "7200d30", "900+10")
            .replace("Saltmarsh Open", "Quay Cup")
            .replace("Ashgrove", "Arvik")
            .replace("Brannock", "Belmar");
    assert_eq!(each(&check(&mixed, &["--only-speed", "rapid"])["events"], "name"), json!(["Quay Cup 2025"]));
    assert_eq!(check(&mixed, &["--only-speed", "classical"])["games"], 3);
    assert_eq!(check(&mixed, &["--only-speed", "classical,rapid"])["games"], 4);
    assert_eq!(check(&mixed, &["--speed", "rapid"])["games"], 4);
    let desk = Desk::new();
    desk.write("g.pgn", mixed);
    assert_has(
        &desk.stderr(&["screen", "g.pgn", "--only-speed", "blitz"], 1),
        "their speeds are: classical, rapid",
    );
}
