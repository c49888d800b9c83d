//! Rosters, which correct the players of the games.

use serde_json::json;

use crate::support::{Desk, assert_has, changed_sample, game};

#[test]
fn a_roster_corrects_games_however_a_spreadsheet_saved_it() {
    let desk = Desk::new();
    desk.write(
        "g.pgn",
        game("Muller,J", "B", "[WhiteElo \"1000\"]", "1. e4")
            + &game("J. Mueller", "?", "[BlackFideId \"7\"]", "1. d4"),
    );
    let players = |roster: &[u8]| {
        desk.write("r.csv", roster);
        desk.json(&["games", "g.pgn", "--roster", "r.csv"])["players"].clone()
    };
    let plain =
        "name,fide id,rating,born,spellings\n\"Müller, Jo\",5,1950,2004,\"Muller,J|J. Mueller\"\nC,7,,,\n";
    let expected = json!([
        {"name": "Müller, Jo", "fide_id": 5, "games": 2, "rating": 1950},
        {"name": "B", "fide_id": null, "games": 1, "rating": null},
        {"name": "C", "fide_id": 7, "games": 1, "rating": null},
    ]);
    let german = "sep=;\r\nStart list;;;;\r\n\r\nNo.;Name;FideID;Rtg;Date of birth;Also 1;Also 2\r\n1;Müller, Jo;5.0; 1950 ;03.02.2004;Muller,J;J. Mueller\r\n;;;;\r\n2;C;7;-;;;\r\nAll details are on our site\r\n";
    let typed = "fide id, name, rating, born, spellings\n5, \"Müller, Jo\", 1950, 0, \"Muller,J | J. Mueller |\"\n7, C, , , |\n";
    let forms: [Vec<u8>; 4] = [
        plain.into(),
        typed.into(),
        german.chars().map(|c| c as u8).collect(),
        format!("\u{feff}{}", german.replace(';', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    forms.iter().for_each(|form| assert_eq!(players(form), expected));

    let faults = [
        ("name,rating\nB,1.950", "line 2: \"1.950\" is not a rating"),
        ("name;rating\r\n\r\n\r\nB;x", "line 4: "),
        ("PK\0\0", "save the file as CSV"),
        ("name,rating\nMuller,J,1950", "put quotes"),
        ("name,rating\nB,1900\nb,2000", "lines 2 and 3 name the same player"),
        ("name,elo,rating\nB,1900,2000", "remove one of the columns"),
        ("name,born\nB,04", "four digits"),
        ("B,1900", "row of headings"),
    ];
    for (roster, cause) in faults {
        desk.write("r.csv", roster);
        assert_has(&desk.stderr(&["games", "g.pgn", "--roster", "r.csv"], 1), cause);
    }
    desk.write("r.csv", "name,born\nAbsent,1990\nSimulated 2200,2005");
    desk.write("a.jsonl", changed_sample(|_, game| game["tags"]["Date"] = json!("2020.??.??")));
    let arguments = ["assess", "a.jsonl", "--player", "Simulated 2200", "--roster", "r.csv"];
    assert_has(&desk.stderr(&arguments, 0), "no game has the roster's Absent (line 2)");
    assert_has(&desk.text(&arguments), "was about 15");
    desk.write("a.jsonl", changed_sample(|_, game| game["tags"]["Date"] = json!("????.??.??")));
    assert_eq!(desk.json(&arguments)["warnings"][0]["code"], "no-age");
}

#[test]
fn a_roster_whose_ids_have_slipped_gives_nobody_the_games_of_another() {
    let desk = Desk::new();
    desk.write(
        "a.jsonl",
        changed_sample(|_, game| {
            for side in ["White", "Black"] {
                if game["tags"][side] == "Simulated 2200" {
                    game["tags"][format!("{side}FideId")] = json!("22");
                }
            }
        }),
    );
    let assess = |roster: &str| {
        desk.write("r.csv", format!("name,fide id,rating,spellings\n{roster}"));
        desk.json(&["assess", "a.jsonl", "--player", "22", "--roster", "r.csv"])
    };
    for (roster, cause) in
        [("Other,22,1500", "is that of Simulated 2200"), ("Simulated 2200,23,1500", "the FIDE id 22")]
    {
        let found = assess(roster);
        assert_eq!((&found["player"], &found["rating"]), (&json!("Simulated 2200"), &json!(2200)));
        assert_has(&found["warnings"].to_string(), cause);
    }
    let renamed = assess("Other,22,2100,Simulated 2200");
    assert_eq!((&renamed["player"], &renamed["rating"]), (&json!("Other"), &json!(2100)));
}
