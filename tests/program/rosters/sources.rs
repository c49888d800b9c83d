//! Where a rating comes from, and what happens when the games and the lists do not fit together.

use serde_json::{Value, json};

use super::{workbook_of, zipped};
use crate::support::{Desk, MOVES, ONE_POOL, SAMPLE, assert_has, assert_near, changed_sample, game, number};

pub fn fault(name: &str) -> String {
    format!("{}/tests/faults/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// Each player's surname and rating, in alphabetical order.
fn ratings(found: &Value) -> String {
    let one = |one: &Value| {
        format!("{} {}", one["name"].as_str().unwrap().split(',').next().unwrap(), one["rating"])
    };
    let mut all = Vec::from_iter(found["players"].as_array().unwrap().iter().map(one));
    all.sort();
    all.join(", ")
}

fn codes(found: &Value) -> Vec<&str> {
    found["warnings"].as_array().unwrap().iter().map(|one| one["code"].as_str().unwrap()).collect()
}

fn with_list(desk: &Desk, games: &str, file: &str, list: impl AsRef<[u8]>) -> Value {
    desk.write(file, list);
    desk.json(&["games", &fault(games), "--roster", file])
}

fn assess(desk: &Desk, input: &str, flags: &[&str]) -> Value {
    desk.json(&[&["assess", input, "--player", "Simulated 2200", "--fit", ONE_POOL[1]], flags].concat())
}

const AS_LISTED: &str = "Ashgrove 2000, Brannock 1985, Calloway 2040, Dunmere 1930";

#[test]
fn a_start_list_that_disagrees_is_a_problem_and_the_games_stand_until_the_user_decides() {
    let (desk, games, list) = (Desk::new(), fault("control-board.pgn"), fault("start-list-disagrees.csv"));
    let check = |flags: &[&str]| desk.json(&[&["games", &games, "--roster", &list], flags].concat());
    let open = check(&[]);
    assert_eq!((ratings(&open), codes(&open)), (AS_LISTED.to_owned(), vec!["list-disagrees"]));
    assert_has(
        &open["warnings"].to_string(),
        "Ashgrove, Nina is 2000 in the games, but the list start-list-disagrees.csv has 1500, which may be a national",
    );
    for (source, expected) in [("games", AS_LISTED.to_owned()), ("roster", AS_LISTED.replace("2000", "1500"))]
    {
        let settled = check(&["--ratings-from", source]);
        assert_eq!((ratings(&settled), codes(&settled)), (expected, vec![]));
    }

    // A game that lacks the rating takes the other games', and not the list's.
    desk.write("a.jsonl", changed_sample(|_, _| ()).replacen("Elo\":\"2200", "Elo\":\"?", 1));
    desk.write("r.csv", "name,rating\nSimulated 2200,1200\nSimulated 2600,1600");
    let (plain, disputed) = (assess(&desk, SAMPLE, &[]), assess(&desk, "a.jsonl", &["--roster", "r.csv"]));
    assert_eq!(number(&disputed["z"]), number(&plain["z"]));
    assert_eq!(
        disputed["rating_sources"],
        json!([{"source": "games", "rating": 2200, "games": 5}, {"source": "other-games", "rating": 2200, "games": 1}])
    );
    assert_has(&disputed["warnings"].to_string(), "the list r.csv has 1200");
    assert!(!disputed["warnings"].to_string().contains("1600"));
}

#[test]
fn lists_that_disagree_with_each_other_are_a_problem_in_any_order() {
    let (desk, games, fide) = (Desk::new(), fault("no-ratings.pgn"), fault("players_may25.txt"));
    desk.write("a.csv", "name,rtgi,born\n\"Ashgrove, Nina\",1000,1990");
    desk.write("b.csv", "name,rtgi,born\n\"Ashgrove, Nina\",2000,1999");
    for [first, second] in [["a.csv", &fide], [&fide, "a.csv"]] {
        let found = desk.json(&["games", &games, "--roster", first, "--roster", second]);
        assert_eq!(codes(&found), ["list-disagrees", "unsure-rating"], "1000 is under the floor");
        assert_has(
            &found["warnings"].to_string(),
            "1000 in the list a.csv, but the list players_may25.txt has 2000.",
        );
    }
    let found = desk.json(&["games", &games, "--roster", "a.csv", "--roster", "b.csv"]);
    assert_has(&ratings(&found), "Ashgrove 2000");
    for part in ["is 2000 in the list b.csv", "year of birth of Ashgrove, Nina is 1999 in the list b.csv"] {
        assert_has(&found["warnings"].to_string(), part);
    }
}

#[test]
fn one_odd_rating_is_a_problem_and_changes_no_z() {
    let desk = Desk::new();
    let z = number(&assess(&desk, SAMPLE, &[])["z"]);
    for odd in ["1200", "3200"] {
        desk.write(
            "a.jsonl",
            changed_sample(|_, _| ()).replacen("Elo\":\"2200", &format!("Elo\":\"{odd}"), 1),
        );
        let (found, checked) = (assess(&desk, "a.jsonl", &[]), desk.json(&["games", "a.jsonl"]));
        assert!(number(&found["z"]) == z && codes(&found).contains(&"odd-rating"), "{found}");
        assert_eq!((codes(&checked), &checked["no_z"]), (vec!["odd-rating"], &json!([])));
    }
}

#[test]
fn a_standard_rating_stands_in_for_a_rapid_one_with_wider_error_bars() {
    let desk = Desk::new();
    let found = desk.json(&["games", &fault("rapid-unrated.pgn"), "--roster", &fault("players_may25.txt")]);
    assert_eq!(ratings(&found), "Ashgrove 2000, Brannock 1955, Calloway 2010, Dunmere 1900");

    desk.write("a.jsonl", changed_sample(|_, _| ()).replace("Elo\":\"2200", "Elo\":\"?"));
    desk.write("firm.csv", "name,standard,rapid\nSimulated 2200,2400,2000");
    desk.write("only.csv", "name,standard,rapid\nSimulated 2200,2000,");
    let offset = ["--offset", "-100"];
    let assess = |desk, input, flags: &[&str]| assess(desk, input, &[flags, &offset].concat());
    let firm =
        assess(&desk, "a.jsonl", &["--speed", "rapid", "--roster", "firm.csv", "--roster", "only.csv"]);
    assert_eq!(
        firm["rating_sources"],
        json!([{"source": "list", "list": "firm.csv", "rating": 2000, "games": 6}])
    );
    // The analysis file remembers that it only stands in.
    desk.json(&["analyze", "a.jsonl", "--speed", "rapid", "--roster", "only.csv", "-o", "b.jsonl"]);
    let loose = assess(&desk, "b.jsonl", &[]);
    assert_eq!(
        loose["rating_sources"],
        json!([{"source": "standard", "list": "only.csv", "rating": 2000, "games": 6}])
    );
    let matches = |found: &Value| found["tests"]["move_match"].clone();
    let width =
        |found: &Value| number(&matches(found)["interval"][1]) - number(&matches(found)["interval"][0]);
    assert_near(&matches(&loose)["expected"], number(&matches(&firm)["expected"]), 1e-3);
    assert!(width(&loose) > width(&firm) && loose["z"].is_number() && loose["z"] != firm["z"]);
    assert!(codes(&loose).contains(&"standard-rating") && !codes(&firm).contains(&"standard-rating"));
    let validate = ["validate", "b.jsonl", "--fit", "sf15.1-screen-basic"];
    assert_eq!(desk.json(&validate)["players"], 3);
    assert_has(&desk.stderr(&validate, 0), "without a name or a settled rating of their own");
}

#[test]
fn standings_are_read_and_an_odd_cell_costs_only_itself() {
    let desk = Desk::new();
    let found = desk.json(&["games", &fault("no-ratings.pgn"), "--roster", &fault("standings.csv")]);
    assert_eq!(ratings(&found), "Ashgrove 2000, Brannock 1985, Calloway null, Dunmere null");
    assert_eq!(
        found["warnings"],
        json!([{"code": "input", "message": "in the list standings.csv, \"5/12/61\" on line 3 is not used; write a year of birth with four digits."}])
    );
    let list = "Name;Elo;Elo ±;FideID;Born\nAshgrove, Nina;1299 E;3;x;39813\nBrannock, Teo;1.95;;;39814\n;1700\nCalloway, Iris;2040";
    desk.write("born.csv", "name;born\nAshgrove, Nina;1980\nBrannock, Teo;1980");
    desk.write("r.csv", list);
    let found = desk.json(&["games", &fault("no-ratings.pgn"), "--roster", "born.csv", "--roster", "r.csv"]);
    assert_eq!(ratings(&found), "Ashgrove null, Brannock null, Calloway 2040, Dunmere null");
    for part in [
        "on line 2 is not used, nor are 1 more",
        "a FIDE id in",
        "a name in each row",
        "Nina is 2008",
        "Teo is 2009",
    ] {
        assert_has(&found["warnings"].to_string(), part);
    }
}

#[test]
fn titles_that_overflow_their_column_cost_no_row() {
    let desk = Desk::new();
    let list = std::fs::read_to_string(fault("long-titles_may25.txt")).unwrap();
    let titles = "FST,IA,IO,LSI,DI,NI,";
    for written in
        [titles, "FST,IA,IO,LSI,DI,NI,NA,FA", "FST,IA,IO,LSI,DI,NI,NA     ", "FST,IA,IO,LSI,DI,NI    "]
    {
        let found = with_list(&desk, "no-ratings.pgn", "players_may25.txt", list.replace(titles, written));
        assert_eq!((ratings(&found), codes(&found)), (AS_LISTED.to_owned(), vec![]), "{written}");
    }
}

#[test]
fn a_list_is_read_from_any_sheet_or_member_and_one_that_is_not_used_is_a_problem() {
    let desk = Desk::new();
    let (ours, theirs) = ("Name;RtgI\nAshgrove, Nina;2000", "Name;RtgI\nElsewhere, Ed;1800");
    let book = workbook_of(&["Read me", theirs, ours]);
    let pgn = std::fs::read(fault("no-ratings.pgn")).unwrap();
    let mixed =
        zipped(&[("games.pgn", &pgn[..]), ("note.txt", b"Hello"), ("lists/start.csv", ours.as_bytes())]);
    for (file, content) in
        [("r.xlsx", &book), ("r.zip", &zipped(&[("r.xlsx", &book)])), ("event.zip", &mixed)]
    {
        let found = with_list(&desk, "no-ratings.pgn", file, content);
        assert!(ratings(&found).starts_with("Ashgrove 2000") && codes(&found).is_empty(), "{file}: {found}");
    }
    assert_has(&desk.json(&["games", "event.zip"])["warnings"].to_string(), "start.csv lies among the games");
    assert!(codes(&desk.json(&["games", "event.zip", "--roster", "event.zip"])).is_empty());
    for list in [theirs, "Name;RtgI"] {
        let found = with_list(&desk, "no-ratings.pgn", "other.csv", list);
        assert_has(&found["warnings"].to_string(), "the list other.csv matches no player of these games");
    }
}

#[test]
fn an_impossible_year_of_birth_is_refused_in_a_list_and_in_a_correction() {
    let desk = Desk::new();
    desk.write("a.jsonl", changed_sample(|_, game| game["tags"]["Date"] = json!("2025.04.??")));
    let unborn = assess(&desk, "a.jsonl", &[]);
    for year in [1700, 1890, 2024, 2090] {
        desk.write("r.csv", format!("name,born\nSimulated 2200,{year}"));
        let born = json!({ "kind": "born", "player": { "name": "Simulated 2200" }, "year": year });
        desk.write(
            "c.json",
            json!({ "format": "touchstone-corrections", "version": 1, "corrections": [born] }).to_string(),
        );
        for flags in [["--roster", "r.csv"], ["--corrections", "c.json"]] {
            let found = desk.json(&[&["games", "a.jsonl"], &flags[..]].concat());
            assert_has(
                &found["warnings"].to_string(),
                &format!("nobody who played in 2025 was born in {year}"),
            );
            assert!(year != 2024 || number(&assess(&desk, "a.jsonl", &flags)["z"]) == number(&unborn["z"]));
        }
    }
    desk.write("r.csv", "name,born\nSimulated 2200,1700");
    assert_has(&desk.text(&["games", SAMPLE, "--roster", "r.csv"]), "no player was born in 1700");
}

#[test]
fn colours_or_opponents_against_the_tournament_report_are_a_problem() {
    let (desk, report) = (Desk::new(), fault("colours-against-trf.trf"));
    let pgn = std::fs::read_to_string(fault("colours-against-trf.pgn")).unwrap();
    let check = |pgn: &str| {
        desk.write("g.pgn", pgn);
        desk.json(&["games", "g.pgn", "--roster", &report])
    };
    let found = check(&pgn);
    assert_eq!(codes(&found), ["other-pairing"]);
    assert_has(&found["warnings"].to_string(), "has the pairing Brannock, Teo - Ashgrove, Nina where");
    assert_has(&found["warnings"].to_string(), "The names may be exchanged");
    // The first game of a two-game match has the report's colours.
    let first =
        game("Brannock, Teo", "Ashgrove, Nina", "[Event \"Saltmarsh Open 2025\"]\n[Round \"1\"]", MOVES);
    assert!(codes(&check(&(first + &pgn))).is_empty());
    let wrong = check(
        &pgn.replace("Dunmere, Paul", "Calloway, Iris")
            .replace("99100044", "99100033")
            .replace("1930", "2040"),
    );
    assert_has(&wrong["warnings"].to_string(), "pairing Ashgrove, Nina - Dunmere, Paul where");
}

#[test]
fn a_game_listed_again_with_its_colours_corrected_or_a_substitute_is_one_game() {
    let desk = Desk::new();
    for file in ["colours-corrected.pgn", "substitute.pgn"] {
        let pgn = std::fs::read_to_string(fault(file)).unwrap();
        let (wrong, right) = pgn.split_at(pgn.rfind("[Event ").unwrap());
        let begun = |moves: &str| format!("{}\n\n{moves} *\n\n", &wrong[..=wrong.rfind("\"]").unwrap() + 1]);
        // No id or rating may pass from the player who was listed there first.
        let bare = String::from_iter(
            right.lines().filter(|line| !line.starts_with("[WhiteFideId")).map(|line| format!("{line}\n")),
        );
        for pgn in [
            pgn.clone(),
            format!("{right}\n{wrong}"),
            begun("1. e4 e5") + right,
            format!("{right}\n{}", begun("1. e4")),
            format!("{wrong}{bare}"),
        ] {
            desk.write("g.pgn", &pgn);
            let found = desk.json(&["games", "g.pgn"]);
            assert_eq!(
                (&found["games"], ratings(&found)),
                (&json!(1), "Ashgrove 2000, Brannock 1985".to_owned()),
                "{pgn}"
            );
            assert!(
                codes(&found).is_empty() && !found["players"].to_string().contains("99100055"),
                "{found}"
            );
            desk.json(&["games", "g.pgn", "--player", "Ashgrove", "--color", "white"]);
        }
        desk.write("g.pgn", format!("{}{right}", wrong.replace('*', "1-0")));
        assert_has(
            &desk.json(&["games", "g.pgn"])["warnings"].to_string(),
            "listed twice, with different players",
        );
    }
    // The boards of a display begin alike, and so can the two games of a match.
    let round = |round: &str| format!("[Round \"{round}\"]");
    let begun = [("A", "B", "1"), ("A", "C", "1"), ("D", "E", "1.1"), ("E", "D", "1.2")];
    desk.write(
        "g.pgn",
        String::from_iter(begun.map(|(white, black, own)| game(white, black, &round(own), "1. e4 e5"))),
    );
    assert_eq!(desk.json(&["games", "g.pgn"])["games"], 4);
    let draw = |white, black| {
        game(white, black, &round("1"), &MOVES.replace(" 20. Qxh7#", "")).replace('*', "1/2-1/2")
    };
    desk.write("g.pgn", draw("A", "B") + &draw("B", "A"));
    assert_eq!(desk.json(&["games", "g.pgn"])["games"], 2);
}

#[test]
fn a_photo_or_a_pdf_is_refused_as_what_it_is() {
    let desk = Desk::new();
    let (pdf, photo) = (&b"%PDF-1.7\n\0\0\x01"[..], &b"\xff\xd8\xff\xe0\0\x10JFIF\0"[..]);
    for (file, content, what) in [
        ("list.pdf", pdf.to_vec(), "PDF"),
        ("list.xlsx", pdf.to_vec(), "PDF"),
        ("list.jpg", photo.to_vec(), "photo"),
        ("list.zip", zipped(&[("list.pdf", pdf)]), "PDF"),
    ] {
        desk.write(file, content);
        let said = desk.stderr(&["games", SAMPLE, "--roster", file], 1);
        assert!(said.contains(what) && !said.contains("save the file as CSV"), "{said}");
    }
}
