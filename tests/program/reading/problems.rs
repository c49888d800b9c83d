//! Games that are no true record of two people's ordinary play.

use serde_json::{Value, json};

use super::faulty::{changed, check, each, fault, first_game};
use crate::support::{Desk, MOVES, assert_has, changed_sample, game};

fn problems(pgn: &str) -> String {
    check(pgn, &[])["warnings"].to_string()
}

#[test]
fn a_result_that_the_last_move_contradicts_is_a_problem() {
    let mate = fault("mate-against-result");
    for result in ["0-1", "1/2-1/2"] {
        assert_has(&problems(&changed(&mate, "0-1", result)), "The names may be exchanged");
    }
    for result in ["1-0", "*"] {
        assert_eq!(check(&changed(&mate, "0-1", result), &[])["warnings"], json!([]));
    }
    assert_has(&problems(&changed(&mate, "#", "")), "White gives mate, but the result is 0-1");
    assert_has(&problems("[FEN \"7k/8/6K1/8/8/8/8/5Q2 w - - 0 60\"]\n60. Qf7 1-0\n"), "it ends in stalemate");
    assert_has(&problems("[Result \"1-0\"]\n1. e4 e5 0-1\n"), "it has two results");

    let desk = Desk::fake();
    desk.write("g.pgn", mate + &game("A", "B", "", MOVES));
    desk.json(&["analyze", "g.pgn", "-o", "a.jsonl"]);
    assert_has(&desk.json(&["games", "a.jsonl"])["warnings"].to_string(), "The names may be exchanged");
}

#[test]
fn a_game_that_goes_on_in_a_variation_is_a_problem_and_its_false_move_is_not_scored() {
    let relayed = fault("game-in-variation");
    assert_has(&problems(&relayed), "goes on in a variation (50 half-moves after the first 20)");
    assert_eq!(first_game(&relayed).plies(), 20);
    // The main line can go on for a while, and a second false move can open another variation.
    let longer = changed(&relayed, ") 1-0", ") 11... Bxd2+ {[%clk 1:09:00]} 12. Qh8 1-0");
    let nested = changed(&changed(&relayed, "13. g3", "13. h3 {[%clk 1:05:00]} ( 13. g3"), ") 1-0", ")) 1-0");
    for pgn in [longer, nested] {
        assert_has(&problems(&pgn), "(50 half-moves after the first 20)");
        assert_eq!(first_game(&pgn).plies(), 20);
    }
    let untimed = relayed.replace("[%clk", "[%x");
    assert_has(&problems(&untimed), "may go on in a variation");
    assert_eq!(first_game(&untimed).plies(), 21);

    let annotated = game(
        "A",
        "B",
        "",
        "1. e4 {[%clk 1:30:00]} e5 {[%clk 1:30:00]} (1... c5 2. Nf3 d6 3. d4 cxd4 4. Nxd4)",
    );
    assert_eq!(problems(&annotated), "[]");

    let desk = Desk::fake();
    desk.write("g.pgn", &relayed);
    desk.json(&["analyze", "g.pgn", "-o", "a.jsonl"]);
    assert_has(&desk.json(&["games", "a.jsonl"])["warnings"].to_string(), "goes on in a variation");
}

#[test]
fn bots_simuls_consultation_and_self_play_are_problems_and_give_no_z() {
    let desk = Desk::fake();
    for (name, player, problem) in [
        ("bot", "pebblefox", "a declared engine plays in it"),
        ("simul", "marshwren", "simultaneous display"),
        ("consultation", "Ashgrove", "consultation game"),
        ("self-play", "marshwren", "both sides have the same name"),
    ] {
        assert_has(&problems(&fault(name)), problem);
        desk.write("g.pgn", fault(name));
        for command in [&["screen"][..], &["rate"], &["validate"], &["calibrate", "--output", "fit.json"]] {
            assert_has(&desk.stderr(&[command, &["g.pgn"]].concat(), 1), problem);
        }
        assert_has(&desk.stderr(&["assess", "g.pgn", "--player", player], 1), problem);
    }
    desk.write("g.pgn", fault("bot"));
    assert_eq!(desk.json(&["assess", "g.pgn", "--player", "tinplate9", "--plan", "fast"])["games"], 3);
}

#[test]
fn a_rating_leaves_out_a_simul_and_an_engine_unless_that_is_named() {
    let desk = Desk::new();
    let games = crate::support::changed_sample(|index, game| match index {
        0 => game["tags"]["WhiteTitle"] = "BOT".into(),
        1 => {}
        _ => game["tags"]["EventType"] = "simul".into(),
    });
    desk.write("g.jsonl", games);
    let games = |flags: &[&str]| {
        let found = desk.json(&[&["rate", "g.jsonl"], crate::support::ONE_POOL, flags].concat());
        found["ratings"].as_array().unwrap().iter().map(|row| row["games"].as_u64().unwrap()).sum::<u64>()
    };
    assert_eq!(games(&[]), 2, "the two sides of the ordinary game");
    assert_eq!(games(&["--player", "Assisted 2000", "--round", "1"]), 1);
}

#[test]
fn each_way_to_declare_them_is_known_and_a_namesake_is_not_taken_for_one() {
    for (white, black, tags, problem) in [
        ("A", "lichess AI level 8", "", "declared engine"),
        ("A", "Wendy-BOT", "[Event \"Play vs Bot\"]", "declared engine"),
        ("A", "Wendy", "[Event \"Play vs Bot\"]", "against a computer"),
        ("A", "B", "[BlackType \"program\"]", "declared engine"),
        ("A", "B", "[Event \"Quay Simultaneous Display\"]", "simultaneous"),
        ("A", "B", "[Event \"Quay sim\"]", "simultaneous"),
        ("A", "B", "[Event \"Quay\"]\n[EventType \"simul\"]", "simultaneous"),
        ("Arvik & Belmar", "B", "", "consultation"),
        ("A", "B", "[Event \"Quay Hand & Brain\"]", "consultation"),
        ("wren", "Wren", "", "same name"),
        ("Anonymous", "wren", "[Site \"https://lichess.org/abcdefgh\"]", "has no account"),
    ] {
        assert_has(&problems(&game(white, black, tags, "1. e4 e5")), problem);
    }
    for (white, black, tags) in
        [("A", "B", "[Event \"Tove Sim Memorial\"]"), ("?", "?", ""), ("Rook 1.5 Cup 1&2", "Pawn 0.3+", "")]
    {
        assert_eq!(problems(&game(white, black, tags, "1. e4 e5")), "[]", "{white} {tags}");
    }
}

/// Each player of a screening with their games and z, and its warnings.
fn field(desk: &Desk, flags: &[&str]) -> (Value, String) {
    let found = desk.json(&[&["screen", "a.jsonl", "--fit", "sf15.1-screen"], flags].concat());
    (json!(["player", "games", "z"].map(|key| each(&found["players"], key))), found["warnings"].to_string())
}

/// The sample, with these tags in its last two games.
fn with_last_games(tags: &[(&str, &str)]) -> String {
    changed_sample(|index, game| {
        game["tags"]["TimeControl"] = json!("5400+30");
        tags.iter().filter(|_| index >= 10).for_each(|(name, value)| game["tags"][name] = json!(value));
    })
}

#[test]
fn what_is_set_aside_changes_no_score() {
    let desk = Desk::new();
    desk.write("a.jsonl", with_last_games(&[]));
    let (plain, _) = field(&desk, &["--round", "1-10"]);
    for (tags, said) in [
        (&[("WhiteTitle", "BOT")][..], "declared engine"),
        (&[("EventType", "simul")], "simultaneous"),
        (
            &[("TimeControl", "600+5")],
            "Left out as tiebreaks at another speed than their event's: 2 games (rapid)",
        ),
        (&[("Event", "Simulated games Playoff"), ("TimeControl", "?")], "Left out as tiebreaks"),
        (&[("Round", "Armageddon"), ("TimeControl", "300+0")], "Left out as tiebreaks"),
    ] {
        desk.write("a.jsonl", with_last_games(tags));
        let (found, warnings) = field(&desk, &[]);
        assert_eq!(found, plain, "{tags:?}");
        assert_has(&warnings, said);
    }
}

/// One short game for each row of `White Black;round;control;event`.
fn schedule(rows: &[&str]) -> String {
    let one = |(row, first): (&&str, &str)| {
        let [pair, round, control, event] = row.split(';').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let (white, black) = pair.split_once(' ').unwrap();
        game(
            white,
            black,
            &format!("[Event \"{event}\"]\n[Round \"{round}\"]\n[TimeControl \"{control}\"]"),
            &format!("1. {first}"),
        )
    };
    rows.iter().zip(["e4", "d4", "c4", "b3", "g3", "f4"]).map(one).collect()
}

#[test]
fn tiebreaks_are_left_out_unless_they_are_asked_for_or_have_their_events_speed() {
    let left_out = |rows: &[&str], flags: &[&str]| {
        let warnings = check(&schedule(rows), flags)["warnings"].to_string();
        warnings.split_once("their event's: ").map_or(0, |(_, rest)| rest[..1].parse().unwrap())
    };
    let knockout = [
        "Ann Bo;1.1;5400+30;Cup",
        "Bo Ann;1.2;5400+30;Cup",
        "Ann Bo;1.3;1500+10;Cup",
        "Bo Ann;1.4;180+2;Cup",
        "Ann Cy;2.1;5400+30;Cup",
    ];
    assert_eq!(left_out(&knockout, &[]), 2);
    assert_eq!(left_out(&knockout, &["--player", "Bo"]), 2);
    for flags in [
        &["--with-tiebreaks"][..],
        &["--only-speed", "rapid"],
        &["--only-speed", "classical,rapid"],
        &["--speed", "rapid"],
    ] {
        assert_eq!(left_out(&knockout, flags), 0, "{flags:?}");
    }
    assert_eq!(left_out(&["Ann Bo;1;900+10;Quay Rapid", "Bo Ann;1;180+2;Quay Rapid TB"], &[]), 1);
    assert_eq!(left_out(&["Ann Bo;1;?;Quay Cup", "Bo Ann;Playoff;180+2;Quay Cup"], &[]), 1);
    for whole in [
        &["Ann Bo;1;900+10;Quay Rapid", "Bo Ann;2;900+10;Quay Rapid Playoff"][..],
        &["Ann Bo;1;900+10;Quay Cup", "Bo Ann;2;180+2;Quay Cup"],
        &["Ann Bo;1;5400+30;Quay Cup", "Bo Ann;1;180+2;Harbour Armageddon Series"],
        &["Ann Bo;1;900+10;Open", "Ann Cy;2;900+10;Open", "Ann Di;3;5400+30;Open"],
        &["Ann Bo;1;5400+30;Open", "Ann Cy;2;900+10;Open", "Ann Di;3;900+10;Open"],
    ] {
        assert_eq!(left_out(whole, &[]), 0, "{whole:?}");
    }

    let desk = Desk::new();
    desk.write("a.jsonl", with_last_games(&[("TimeControl", "600+5")]));
    let games = |flags: &[&str]| {
        field(&desk, flags).0[1].as_array().unwrap().iter().filter_map(Value::as_u64).sum::<u64>()
    };
    assert_eq!([games(&[]), games(&["--with-tiebreaks"])], [20, 24]);
}

#[test]
fn a_side_that_went_berserk_played_at_half_the_time() {
    let tagged = fault("berserk-one");
    let desk = Desk::fake();
    for pgn in [&tagged, &changed(&tagged, "[WhiteBerserk \"true\"]", "")] {
        assert_has(&problems(pgn), "went berserk and had half the time (White, which makes it blitz)");
        // White has no increment, and Black has.
        assert_eq!([2, 3].map(|ply| first_game(pgn).time_spent(ply).unwrap().as_secs()), [2, 4]);
        assert_eq!(check(pgn, &["--player", "marshwren", "--only-speed", "blitz"])["games"], 3);
        desk.write("g.pgn", pgn);
        let found = Desk::fake_with_fits();
        found.write("g.pgn", pgn);
        let found = found.json(&["assess", "g.pgn", "--player", "marshwren", "--fit", "fit.json"]);
        assert_has(&found["warnings"].to_string(), "3 of the games are blitz, with Lichess ratings");
        assert_has(
            &desk.stderr(&["games", "g.pgn", "--player", "marshwren", "--only-speed", "rapid"], 1),
            "speed asked for",
        );
    }
    let players = each(&desk.json(&["screen", "g.pgn", "--plan", "fast"])["players"], "player").to_string();
    assert!(players.contains("pebblefox") && !players.contains("marshwren"), "{players}");
}
