//! Games as people have them: every form gives the clean result, or a message that names the cause.

mod faulty;
mod occasions;
mod problems;
mod refusals;
mod times;
mod unsure;

use std::io::Write;

use crate::support::{Desk, MOVES, assert_has, game};
use serde_json::{Value, json};

fn clean() -> String {
    game("Müller, José", "Núñez, Åsa", "[WhiteElo \"2200\"]", MOVES)
        + &game("Núñez, Åsa", "Müller, José", "", "1. e4 e5")
}

fn read(content: impl AsRef<[u8]>) -> Value {
    let desk = Desk::new();
    desk.write("g.pgn", content);
    desk.json(&["games", "g.pgn"])
}

/// The moves as they reach an analysis file.
fn moves(pgn: &str) -> Value {
    let desk = Desk::fake();
    desk.write("g.pgn", pgn);
    desk.json(&["analyze", "g.pgn", "-o", "a.jsonl"]);
    desk.json_lines("a.jsonl")[1]["moves"].clone()
}

#[test]
fn encodings_and_line_ends_change_nothing() {
    let (text, expected) = (clean(), read(clean()));
    assert_eq!((&expected["games"], &expected["plies"]), (&json!(2), &json!(41)));
    assert_eq!(
        expected["players"][0],
        json!({"name": "Müller, José", "fide_id": null, "games": 2, "rating": 2200})
    );
    let utf16 =
        |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect();
    let forms: [Vec<u8>; 9] = [
        text.replace("[White \"", "\u{feff}[White \"").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        text.chars().map(|c| c as u8).collect(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        text.replace('\n', " ").into(),
        (text.replace(". ", ".\u{a0}") + "\u{1a}").into(),
        text.replace(" \"", " “").replace("\"]", "”]").into(),
    ];
    for (index, form) in forms.iter().enumerate() {
        assert_eq!(read(form), expected, "form {index}");
    }
}

#[test]
fn western_names_survive_windows_1252() {
    for name in [
        "Lékó, Péter",
        "Hübner,R",
        "Ståhlberg,G",
        "Høi,C",
        "Ólafsson,Friðrik",
        "Leitão,R",
        "Ibáñez",
        "Weiß",
        "Þórhallsson,Þ",
        "André",
        "Çelik",
    ] {
        let bytes: Vec<u8> = game(name, "?", "", "1. e4").chars().map(|c| c as u8).collect();
        assert_eq!(read(bytes)["players"][0]["name"], name);
    }
}

#[test]
fn archives_folders_and_standard_input_change_nothing() {
    let (desk, expected) = (Desk::new(), read(clean()));
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    let mut bzip = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    zip.start_file("round 1/G.PGN", zip::write::SimpleFileOptions::default()).unwrap();
    for writer in [&mut gzip as &mut dyn Write, &mut bzip, &mut zip] {
        writer.write_all(clean().as_bytes()).unwrap();
    }
    let skippable_frame = vec![0x50, 0x2a, 0x4d, 0x18, 0, 0, 0, 0];
    desk.write("g.pgn.gz", gzip.finish().unwrap());
    desk.write("g.pgn.bz2", bzip.finish().unwrap());
    desk.write("g.zip", zip.finish().unwrap().into_inner());
    desk.write("g.pgn.zst", [skippable_frame, zstd::encode_all(clean().as_bytes(), 1).unwrap()].concat());
    desk.write("folder/deep/g.pgn", clean());
    for input in ["g.pgn.gz", "g.pgn.bz2", "g.zip", "g.pgn.zst", "folder"] {
        assert_eq!(desk.json(&["games", input]), expected, "{input}");
    }
    let piped = desk
        .command(&["games", "-", "--json"])
        .stdin(std::fs::File::open(desk.path("g.pgn.gz")).unwrap())
        .output()
        .unwrap();
    assert_eq!(serde_json::from_slice::<Value>(&piped.stdout).unwrap(), expected);

    desk.write("folder/notes.docx", "x");
    assert_eq!(desk.json(&["games", "folder"])["notes"][0]["kind"], "ignored");
}

#[test]
fn notations_and_annotations_change_nothing() {
    let expected = json!([
        "e2e4", "d7d5", "e4d5", "e7e5", "d5e6", "g8f6", "g1f3", "f8e7", "f1c4", "e8g8", "e6f7", "g8h8",
        "e1g1"
    ]);
    let forms = [
        "1. e4 d5 2. exd5 e5 3. dxe6 Nf6 4. Nf3 Be7 5. Bc4 O-O 6. exf7+ Kh8 7. O-O *",
        "1.e4!? d5 2.ed5 e5?? 3.d:e6 e.p. Nf6 +- 4.Nf3$1 Be7 ± 5.Bc4 N 5...0-0 6.exf7 Kh8 7.o-o ½–½",
        "e2e4 d7d5 e4d5 e7e5 d5e6 g8f6 g1f3 f8e7 f1c4 e8g8 e6f7 g8h8 e1g1",
        "1 e2-e4 d7-d5 2 e4xd5 e7-e5 3 d5xe6ep ♞g8-f6 4 ♘f3 Bf8-e7 5 Bc4 O–O 6 e×f7+ Kh8 7 O-O 1-0",
        "{a ( comment} 1. e4 { [%clk 0:03:00] } 1... d5 (1... e5 {)} (1... c5 --) 2. Nf3 1-0) 2. exd5 ; e6 {\n\
         % escaped\n2…e5 3. dxe6 {over\n\n[two] lines} Nf6 4. Nf3 Be7 5. Bc4 O-O 6. exf7+ Kh8 7. O-O*",
    ];
    for form in forms {
        assert_eq!(moves(form), expected, "{form}");
    }
}

#[test]
fn set_positions_and_chess960_are_read() {
    assert_eq!(moves("[FEN \"7k/3P4/7K/8/8/8/8/8 w - - 6 5\"]\n5. d8=N *"), json!(["d7d8n"]));
    let shuffled = "[FEN \"1r2k1r1/pppppppp/8/8/8/8/PPPPPPPP/1R2K1R1 b GBgb - 0 1\"]\n1... O-O-O 2. O-O *";
    assert_eq!(moves(shuffled), json!(["e8b8", "e1g1"]));
    assert_eq!(moves(&format!("[Variant \"Chess960\"]\n{MOVES} *"))[16], "e1a1");
    assert_eq!(
        moves("[FEN \"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/1NBQKBNR w KQkq - 0 1\"]\n1. e4 *"),
        json!(["e2e4"])
    );
}

#[test]
fn a_broken_game_is_reported_and_the_rest_go_on() {
    let faults = [
        ("", "1. e4 e5 2. Sf3", "\"Sf3\" is not a move"),
        ("", "1. e4 e5 2. Ke3 d5 3. d4", "at move 2. \"Ke3\" is not a legal move"),
        ("", "1. e4 d5 2. d5 e6 3. d4", "not a legal move"),
        ("", "1. d4 d5 2. Nf3 e6 3. Nd2 c5 4. e3 Nc6 5. c3", "ambiguous"),
        ("", "1. e4 {never closed", "never closes"),
        ("", "1. e4 (1. d4 d5", "never closes"),
        ("", "1. e4 ) e5", "closes no variation"),
        ("[Variant \"Atomic\"]", "1. e4", "variant is Atomic"),
        ("[FEN \"8/8 w\"]", "1. e4", "not a valid FEN"),
        ("[Round 3]", "1. e4", "should have the form"),
        ("", &"Nf3 Nf6 Ng1 Ng8 ".repeat(1001), "limit of 4000 plies"),
    ];
    for (tags, text, cause) in faults {
        let games = [game("A", "B", "", "1. e4"), game("C", "D", tags, text), game("E", "F", "", "1. d4 d5")];
        let found = read(games.map(|game| format!("[Event \"X\"]\n{game}")).concat());
        assert_eq!((&found["games"], &found["plies"]), (&json!(2), &json!(3)), "{cause}");
        let skipped = &found["skipped"][0];
        assert_eq!(
            (&skipped["file"], &skipped["game"], &skipped["title"]),
            (&json!("g.pgn"), &json!(2), &json!("C - D, X"))
        );
        assert_has(skipped["reason"].as_str().unwrap(), cause);
    }
}

#[test]
fn games_without_moves_tags_or_results_stay_apart() {
    let found =
        read("[Event \"A\"]\n\n[White \"A\"]\n\n[Event \"B\"]\n1. e4 e5\n\n1. d4 d5\n[Event \"C\"]\n0-1\n");
    assert_eq!((&found["games"], &found["plies"], &found["skipped"]), (&json!(4), &json!(4), &json!([])));
    let forfeited = read("[Result \"0-0\"]\n0-0\n\n[Event \"B\"]\n1. e4 *\n");
    assert_eq!((&forfeited["games"], &forfeited["skipped"]), (&json!(2), &json!([])));
}

#[test]
fn a_bye_is_no_player_but_a_player_may_be_called_bye() {
    let players = |pgn: String| read(pgn)["players"].as_array().unwrap().len();
    assert_eq!(players(game("A", "BYE", "", "") + &game("-bye-", "B", "", "")), 2);
    assert_eq!(players(game("A", "Bye", "", "1. e4 e5")), 2);
}

#[test]
fn doubtful_games_are_used_with_a_note() {
    let cases = [
        (game("A", "B", "", "1. e4 e5 2. -- Nf6"), "null move", 2),
        (game("A", "B", "", "1. e4 e5 3. Nf3"), "move numbers jump", 3),
        (game("A", "B", "[WhiteElo \"2.200\"]", "1. e4"), "not a rating", 1),
        (game("A", "B", "", "1. e4 e5 2. Ke3"), "at move 2. \"Ke3\" is not a legal move", 2),
        (game("A", "B", "", "1. d4 d5 2. Nf3 e6 3. Nd2 c5"), "without the last 2 moves", 4),
        (game("A", "B", "[Date \"spring\"]", "1. e4"), "its date \"spring\" cannot be read", 1),
        ("[Result \"1-0\"]\n1. e4 e5".to_owned(), "cut short", 2),
    ];
    for (pgn, note, plies) in cases {
        let found = read(pgn);
        assert_eq!(found["plies"], plies);
        assert_has(found["notes"][0]["reason"].as_str().unwrap(), note);
    }
}

#[test]
fn a_game_listed_twice_counts_once_but_a_rematch_counts() {
    let listing = |white: &str, round: &str, date: &str, moves: &str| {
        game(white, "B, B", &format!("[Event \"E\"]\n[Round \"{round}\"]\n[Date \"2020.01.{date}\"]"), moves)
    };
    let first = listing("Aa, Al", "2", "01", MOVES);
    let seconds = [
        (listing("AA,A", "2.14", "01", MOVES), 1),
        (listing("Aa A", "2", "01", MOVES), 1),
        (listing("Aa, Al", "2", "??", MOVES).replace("\"E\"", "\"E Open\""), 1),
        (listing("Aa, Al", "2", "02", &MOVES.replace("5. a3 a6 6. h3 h6", "5. h3 h6 6. a3 a6")), 1),
        (listing("Aa, Al", "2", "01", "1. d4 d5"), 1),
        (listing("Aa, Al", "4", "03", MOVES), 2),
        (listing("Aa, Al", "2", "01", "1. e4 e5"), 2),
        (listing("Aa, Bo", "2", "01", MOVES), 2),
    ];
    for (second, games) in seconds {
        let found = read(first.clone() + &second);
        assert_eq!(found["games"], games, "{second}");
        assert!(crate::support::number(&found["plies"]) >= 39.0);
        assert_eq!(found["skipped"].as_array().unwrap().len(), 2 - games);
    }
}

fn tournament() -> Desk {
    let tags = |event, round, date, id| {
        format!("[Event \"{event}\"]\n[Round \"{round}\"]\n[Date \"{date}\"]\n[WhiteFideId \"{id}\"]")
    };
    let games = [
        game("Białystok, Zoë", "Rival, A", &tags("Open", "1.3", "2019.03.01", 11), "1. e4"),
        game("Bialystok,Z", "Rival, B", &tags("Open", "2.1", "2019.04.02", 11), "1. d4"),
        game("Rival, A", "Białystok, Zoë", &tags("Open B", "3", "2020.??.??", 22), "1. c4"),
        game("Twin", "Rival, B", &tags("Open", "3", "2019.04.03", 33), "1. b3"),
        game("Twin", "Rival, A", &tags("Open", "4", "2019.04.04", 44), "1. g3"),
    ];
    let desk = Desk::new();
    desk.write("g.pgn", games.concat());
    desk
}

#[test]
fn players_and_games_are_selected() {
    let cases: [(&[&str], usize); 13] = [
        (&["--player", "11"], 3),
        (&["--player", " BIALYSTOK , zoe"], 3),
        (&["--player", "Zoë Białystok"], 3),
        (&["--player", "bialystok"], 3),
        (&["--player", "11", "--colour", "black"], 1),
        (&["--player", "11", "--opponent", "rival a"], 2),
        (&["--player", "44"], 1),
        (&["--event", "open"], 4),
        (&["--event", "pen"], 5),
        (&["--round", "1,3-4"], 4),
        (&["--date", "2019-04"], 3),
        (&["--from", "2019.04.03"], 3),
        (&["--from", "2019-04", "--to", "2019-04-02"], 1),
    ];
    let desk = tournament();
    for (flags, games) in cases {
        assert_eq!(desk.json(&[&["games", "g.pgn"], flags].concat())["games"], games, "{flags:?}");
    }
    assert_has(&desk.stderr(&["games", "g.pgn", "--to", "2020-06"], 0), "too vague");
}

#[test]
fn a_name_that_picks_out_no_one_lists_the_candidates() {
    let desk = tournament();
    let twins = desk.stderr(&["games", "g.pgn", "--player", "twin"], 1);
    assert!(twins.contains("FIDE id 33") && twins.contains("FIDE id 44"), "{twins}");
    assert_has(&desk.stderr(&["games", "g.pgn", "--player", "rival"], 1), "Rival, B");
    assert_has(
        &desk.stderr(&["games", "g.pgn", "--player", "Bjalistok"], 1),
        "nearest names are:\n  Białystok, Zoë",
    );
    assert_has(&desk.stderr(&["games", "g.pgn", "--event", "closed"], 1), "Open; Open B");
    assert_has(&desk.stderr(&["games", "g.pgn", "--date", "01/02/2019"], 2), "year first");
}

#[test]
fn a_wrong_id_or_spelling_neither_moves_a_game_nor_passes_in_silence() {
    let with_ids = |white, black, ids: [u32; 2], moves| {
        game(white, black, &format!("[WhiteFideId \"{}\"]\n[BlackFideId \"{}\"]", ids[0], ids[1]), moves)
    };
    let usual = with_ids("Miller,A", "Other", [1, 2], "1. e4")
        + &with_ids("Miller, Al", "Third", [1, 3], "1. d4")
        + &with_ids("Miller,A", "Fourth", [1, 4], "1. b3");
    let cases = [
        (
            with_ids("Stranger", "Other", [1, 2], "1. c4"),
            3,
            "Stranger (1 game) has someone else's FIDE id, 1",
        ),
        (with_ids("Miller,B", "Miller,A", [1, 1], "1. c4"), 4, "someone else's FIDE id"),
        (with_ids("Miller,A", "Other", [9, 2], "1. c4"), 3, "are taken to be two players"),
        (game("Miller, Albert", "Other", "", "1. c4"), 3, "are taken to be two players"),
    ];
    let desk = Desk::new();
    for (odd, games, warning) in cases {
        desk.write("g.pgn", odd + &usual);
        let found = desk.json(&["games", "g.pgn", "--player", "1"]);
        assert_eq!((&found["games"], &found["players"][0]["name"]), (&json!(games), &json!("Miller,A")));
        assert_has(&desk.stderr(&["games", "g.pgn", "--player", "1"], 0), warning);
        assert_has(&desk.stderr(&["games", "g.pgn"], 0), warning);
    }
}

#[test]
fn unreadable_input_is_an_error_that_names_the_file() {
    let desk = Desk::new();
    let packed = zstd::encode_all(clean().as_bytes(), 1).unwrap();
    desk.write("cut.pgn.zst", &packed[..packed.len() - 9]);
    desk.write("base.cbh", b"\0\0\x2c\0\x2e\x01");
    desk.write("long.pgn", "x".repeat(9 << 20));
    desk.write("other.json", "{\"a\": 1}");
    desk.write("empty.pgn", "");
    for name in ["cut.pgn.zst", "base.cbh", "long.pgn", "other.json", "absent.pgn"] {
        assert_has(&desk.stderr(&["games", name], 1), &format!("cannot read {name}"));
    }
    assert_has(&desk.stderr(&["games", "empty.pgn"], 1), "no game");
}

#[test]
fn a_name_cannot_send_commands_to_the_terminal() {
    let desk = Desk::new();
    desk.write("g.pgn", game("A\u{1b}[2J", "B", "", "1. e4"));
    assert_has(&desk.text(&["games", "g.pgn"]), "A\u{fffd}[2J");
}

#[test]
fn paths_and_names_may_be_in_any_script() {
    let desk = Desk::fake();
    desk.write("Турнир №1/ronde é 1.pgn", game("Müller, 李", "B", "", MOVES));
    let (games, stored) = ("Турнир №1/ronde é 1.pgn", "Турнир №1/分析.jsonl");
    desk.json(&["analyze", games, "--player", "Müller, 李", "--cache", "кэш #1", "-o", stored]);
    assert_has(&desk.text(&["games", stored]), "Müller, 李");
    assert!(desk.path("кэш #1").read_dir().unwrap().count() > 0);
}

/// `cmd` passes wildcards on as they are typed.
#[cfg(windows)]
#[test]
fn wildcards_and_backslashes_work_on_windows() {
    let desk = Desk::new();
    desk.write("rounds/r1.pgn", game("A", "B", "", "1. e4"));
    desk.write("rounds/r2.PGN", game("B", "A", "", "1. d4"));
    assert_eq!(desk.json(&["games", r"rounds\*.pgn"])["games"], 2);
    assert_eq!(desk.json(&["games", r".\rounds\"])["games"], 2);
}
