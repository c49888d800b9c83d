//! Games as relays and electronic boards write them. Each file in `tests/faults` stands for a kind of fault.

use serde_json::{Value, json};

use crate::support::{
    Desk, MOVES, ONE_POOL, SAMPLE, SAMPLE_PGN, assert_has, changed_sample, game, number, reference,
};

fn fault(name: &str) -> String {
    format!("{}/tests/faults/{name}.pgn", env!("CARGO_MANIFEST_DIR"))
}

fn check(name: &str, flags: &[&str]) -> Value {
    Desk::new().json(&[&["games", &fault(name)], flags].concat())
}

fn read(pgn: impl AsRef<[u8]>, flags: &[&str]) -> Value {
    let desk = Desk::new();
    desk.write("g.pgn", pgn);
    desk.json(&[&["games", "g.pgn"], flags].concat())
}

/// One key of each item of a list.
fn each(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

/// Tags from `Name=value` pairs with `;` between them.
fn tags(pairs: &str) -> String {
    pairs
        .split(';')
        .filter_map(|pair| pair.split_once('='))
        .map(|(name, value)| format!("[{name} \"{value}\"]\n"))
        .collect()
}

/// Four moves, with clocks that start here and lose a second a move.
fn timed(white: u32, black: u32) -> String {
    let clock =
        |seconds: u32| format!("{{[%clk {}:{:02}:{:02}]}}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    format!("1. e4 {} e5 {} 2. Nf3 {} Nc6 {}", clock(white), clock(black), clock(white - 1), clock(black - 1))
}

#[test]
fn events_named_after_each_game_are_one_event() {
    let expected = json!([{
        "name": "?", "speed": "classical", "pool": "fide", "games": 2, "with_clocks": 2, "with_ratings": 2,
        "rounds": [1, 2], "first_date": "2025.04.12", "last_date": "2025.04.13",
    }]);
    assert_eq!(check("event-per-game", &[])["events"], expected);
    assert_eq!(check("event-per-game", &["--round", "2"])["games"], 1);

    let named = [
        "Event=Quay Open",
        "Event=QUAY open - Round 2",
        "Event=Round 3: A - B;BroadcastName=Quay Open | Rd 3",
        "Event=Quay Chess 2025;BroadcastName=Quay Open;Round=4",
        "Event=Quay Chess 2025;Round=5",
    ];
    let found = read(named.map(|pairs| game("A", "B", &tags(pairs), "1. e4")).concat(), &[]);
    assert_eq!(
        [each(&found["events"], "name"), each(&found["events"], "rounds")],
        [json!(["Quay Open"]), json!([[2, 3, 4, 5]])]
    );
}

#[test]
fn speed_comes_from_names_and_time_controls() {
    assert_eq!(check("speed-in-broadcast-name", &[])["events"][0]["speed"], "blitz");
    let speeds = ["classical", "classical", "classical", "classical", "classical", "classical", "rapid"];
    assert_eq!(each(&check("time-controls", &[])["events"], "speed"), json!(speeds));
    for (pairs, speed) in [
        ("BroadcastName=Quay Rapid & Blitz;StudyName=Blitz: Round 3", "blitz"),
        ("BroadcastName=Quay Cup;StudyName=Round 3 Tiebreaks;TimeControl=90+30", "unclear"),
        ("Event=Первенство по быстрым шахматам", "rapid"),
        ("Event=Turniej Błyskawiczny", "blitz"),
        ("Event=Quay Rapid;TimeControl=90+30", "unclear"),
        ("Event=Round 1: Blitz, Al - Rapid, Bo", "classical"),
        ("TimeControl=60+0;Site=https://lichess.org/abcdefgh", "bullet"),
    ] {
        assert_eq!(
            read(game("Blitz, Al", "Rapid, Bo", &tags(pairs), "1. e4"), &[])["events"][0]["speed"],
            speed,
            "{pairs}"
        );
    }
}

#[test]
fn clocks_overrule_tags_and_speak_for_their_round() {
    let found = check("clocks-contradict-tag", &[]);
    assert_eq!(found["events"][0]["speed"], "rapid");
    assert_has(&found["notes"].to_string(), "its tags say classical, but its clocks show rapid");

    let games = [
        ("A", "Round=1", timed(5430, 5430)),
        ("C", "Round=1", timed(1200, 5430)),
        ("E", "Round=1", "1. d4".to_owned()),
        // A relay that began late shows little time, and the classical increment.
        (
            "G",
            "Round=1",
            "1. c4 {[%clk 0:15:00]} c5 {[%clk 0:09:00]} 2. g3 {[%clk 0:15:28]} g6 {[%clk 0:09:27]}"
                .to_owned(),
        ),
        ("A", "Round=2", timed(1510, 1510)),
        ("C", "Round=2", "1. d4".to_owned()),
        ("A", "Round=3", timed(600, 420)),
    ];
    let pgn = games.map(|(white, round, moves)| {
        game(white, "?", &tags(&format!("Event=Cup;TimeControl=90+30;{round}")), &moves)
    });
    let events = &read(pgn.concat(), &[])["events"];
    assert_eq!(
        [each(events, "speed"), each(events, "games")],
        [json!(["classical", "rapid", "blitz"]), json!([4, 2, 1])]
    );
}

#[test]
fn a_relay_is_over_the_board_and_an_unknown_server_is_not_fide() {
    let relayed = &check("chess-com-relay", &[])["events"][0];
    assert_eq!((&relayed["pool"], &relayed["rounds"]), (&json!("fide"), &json!([8])));
    let found = check("other-server", &[]);
    assert_eq!(found["events"][0]["pool"], "unknown");
    for (pairs, pool) in [
        ("Site=St.Louis USA", "fide"),
        ("Site=chess24.com", "fide"),
        ("Site=Douglas;Event=Chess.com Isle Masters", "fide"),
        ("Site=https://lichess.org/broadcast/a/round-1/b", "fide"),
        ("Site=https://lichess.org/abcdefgh;WhiteFideId=5", "lichess"),
        ("Site=Chess.com;Link=https://www.chess.com/game/live/1", "chess.com"),
        ("Site=chess.com INT;WhiteFideId=5", "chess.com"),
        ("Site=https://rooks.example/1", "unknown"),
        ("Site=ICC", "unknown"),
        ("Site=https://chess24.com/en/game/abc", "unknown"),
        ("Site=https://rooks.example/game/1;StudyName=Cup", "unknown"),
        ("Site=www.club.example;WhiteFideId=5", "fide"),
        ("Site=chess24.com;BroadcastName=Quay Online Open", "unknown"),
        ("Event=Rated blitz game", "unknown"),
    ] {
        assert_eq!(read(game("A", "B", &tags(pairs), "1. e4"), &[])["events"][0]["pool"], pool, "{pairs}");
    }

    let desk = Desk::new();
    desk.write(
        "a.jsonl",
        changed_sample(|_, game| {
            (game["tags"]["Site"], game["tags"]["TimeControl"]) =
                (json!("FICS freechess.org"), json!("5400+30"));
        }),
    );
    let assess = ["assess", "a.jsonl", "--player", "Simulated 2200"];
    let found = desk.json(&assess);
    assert_eq!((&found["checked"], &found["warnings"][0]["code"]), (&Value::Null, &json!("other-pool")));
    assert!(desk.json(&[&assess[..], &["--pool", "fide"]].concat())["checked"].is_object());
}

#[test]
fn a_date_is_the_day_of_play() {
    assert_eq!(check("day-first-date", &[])["events"][0]["first_date"], "2023.05.25");
    let dated = |pairs: &[&str]| {
        let games = pairs
            .iter()
            .zip(1..)
            .map(|(pairs, board)| game(&format!("W{board}"), "?", &tags(pairs), "1. e4"));
        read(games.collect::<String>(), &[])["events"][0]["first_date"].clone()
    };
    assert_eq!(dated(&["Date=03.05.2023"]), "2023");
    assert_eq!(dated(&["UTCDate=2023.05.01;Site=https://lichess.org/abcdefgh"]), "2023.05.01");
    assert_eq!(dated(&["UTCDate=2023.05.01;BroadcastName=Cup"]), Value::Null);
    let [early, on_the_day] =
        ["01", "25"].map(|day| format!("Date=2023.05.{day};UTCDate=2023.05.{day};BroadcastName=Cup;Round=1"));
    assert_eq!(dated(&[&early, &on_the_day, &on_the_day]), "2023.05.25");

    // Chapters that were made on one day do not make that day crowded.
    let rounds = (1..=5).map(|round| {
        game("A", &format!("B{round}"), &tags(&early.replace("=1", &format!("={round}"))), "1. e4")
    });
    assert_eq!(each(&read(rounds.collect::<String>(), &[])["events"], "speed"), json!(["classical"]));
}

#[test]
fn the_user_can_state_each_and_an_analysis_remembers_it() {
    let flags = [
        "--set-event",
        "Cup",
        "--set-round",
        "4",
        "--set-date",
        "2022-03",
        "--time-control",
        "rapid",
        "--pool",
        "lichess",
    ];
    let expected = json!([{
        "name": "Cup", "speed": "rapid", "pool": "lichess", "games": 7, "with_clocks": 0, "with_ratings": 0,
        "rounds": [4], "first_date": "2022.03", "last_date": "2022.03",
    }]);
    assert_eq!(check("time-controls", &flags)["events"], expected);
    assert_eq!(each(&check("time-controls", &["--one-event"])["events"], "games"), json!([6, 1]));
    let desk = Desk::fake();
    desk.json(&[&["analyze", &fault("time-controls"), "-o", "a.jsonl"], &flags[..]].concat());
    assert_eq!(desk.json(&["games", "a.jsonl"])["events"], expected);
}

#[test]
fn a_game_relayed_twice_is_one_however_its_players_are_written() {
    assert_eq!(check("relayed-twice", &[])["games"], 1);
    let first = game(
        "O'Arvik, Töve",
        "Belmar, Iago",
        &tags("Event=Cup;Round=2.1;Date=2024.05.01;UTCTime=10:00:00"),
        MOVES,
    );
    for white in
        ["Toeve O\\'Arvik", "WFM O&#39;Arvik, Tove", "Töve, O’Arvik", "OArvik T", "O'Arwik, Tove", "?"]
    {
        for pairs in ["Event=Cup;Round=2.7;UTCTime=12:00:00", "Event=Round 2: Board 1;Date=2024.04.20"] {
            assert_eq!(
                read(first.clone() + &game(white, "Iago Belmar", &tags(pairs), MOVES), &[])["games"],
                1,
                "{white}"
            );
        }
    }
}

#[test]
fn one_game_on_two_boards_is_scored_for_neither() {
    let found = check("one-game-two-boards", &[]);
    assert_eq!((&found["games"], each(&found["notes"], "game")), (&json!(2), json!([1, 2])));
    let desk = Desk::fake();
    for player in ["Arvik", "Dorn"] {
        // The analysis of one player's games lacks the other board, and must still know of it.
        desk.json(&["analyze", &fault("one-game-two-boards"), "--player", player, "-o", "a.jsonl"]);
        let found = desk.json(&["assess", "a.jsonl", "--player", player, "--rating", "2000"]);
        assert_eq!((&found["turns"], &found["excluded"]["copied"]), (&json!(0), &json!(8)));
        assert_has(&found["warnings"].to_string(), "another board of the event has the same moves");
    }
}

#[test]
fn a_copy_is_found_although_it_is_cut_short_or_transposed() {
    let long = MOVES.replace("20. Qxh7#", "20. a4 a5 21. b3 b5 22. g3 b4");
    let board =
        |white: &str, pairs: &str, moves: &str| game(white, &format!("Not {white}"), &tags(pairs), moves);
    let first = board("Arvik", "Event=Cup;Round=1.1", &long);
    let cut = read(
        first.clone() + &board("Dorn", "Event=Cup;Round=1.2", long.strip_suffix("22. g3 b4").unwrap()),
        &[],
    );
    assert_eq!(each(&cut["notes"], "game"), json!([1, 2]));
    let transposed = long.replace("5. a3 a6 6. h3 h6", "5. h3 h6 6. a3 a6");
    let found = read(first + &board("Arvik", "Event=Festival;Round=7", &transposed), &[]);
    assert_has(&found["notes"].to_string(), "a player has the same moves in another game");
}

#[test]
fn a_second_listing_neither_undoes_a_statement_nor_changes_a_rating_in_silence() {
    let desk = Desk::new();
    desk.json(&["analyze", SAMPLE, "--time-control", "rapid", "-o", "rapid.jsonl"]);
    desk.write("named.jsonl", changed_sample(|_, game| game["tags"]["Event"] = json!("Quay Rapid")));
    desk.write("low.pgn", std::fs::read_to_string(SAMPLE_PGN).unwrap().replace("Elo \"2200", "Elo \"2000"));
    let assess =
        |inputs: &[&str]| desk.json(&[&["assess", "--player", "Simulated 2200"], inputs, ONE_POOL].concat());
    for inputs in [["rapid.jsonl", SAMPLE_PGN], [SAMPLE_PGN, "rapid.jsonl"], ["rapid.jsonl", SAMPLE]] {
        assert_has(&assess(&inputs)["warnings"][0].to_string(), "6 of the games are rapid");
    }
    assert_has(
        &assess(&["named.jsonl", SAMPLE])["warnings"].to_string(),
        "different speeds (classical and rapid)",
    );
    assert_has(
        &assess(&[SAMPLE, "low.pgn"])["warnings"].to_string(),
        "with different ratings (2000 and 2200)",
    );
}

#[test]
fn two_people_at_two_boards_at_once_are_two_players() {
    let found = check("one-id-two-people", &["--player", "9900001"]);
    assert_eq!((&found["games"], &found["players"][0]["name"]), (&json!(2), &json!("Arvik, Tove")));
    assert_has(&found["warnings"].to_string(), "Arvik, Nils (rated 2300, 1 game) has someone else's FIDE id");

    let board = |black: &str, round: u32, elo: u32| {
        game("Kumar, A", black, &tags(&format!("Event=Cup;Round={round};WhiteElo={elo}")), "1. e4")
    };
    let found = read(
        [board("B", 1, 2100), board("C", 1, 1500), board("D", 2, 1500), board("E", 3, 2100)].concat(),
        &[],
    );
    let namesakes: Vec<_> =
        (0..2).map(|row| ["name", "games", "rating"].map(|key| &found["players"][row][key])).collect();
    assert_eq!(json!(namesakes), json!([["Kumar, A", 2, 2100], ["Kumar, A (2)", 2, 1500]]));
    assert_has(&found["warnings"].to_string(), "sit at two boards in one round");

    // Where everyone plays twice, the round is a double one.
    let double = [("A", "B"), ("C", "D"), ("A", "C"), ("B", "D")]
        .map(|(white, black)| game(white, black, &tags("Round=1"), "1. e4"));
    assert_eq!(each(&read(double.concat(), &[])["players"], "games"), json!([2, 2, 2, 2]));
}

#[test]
fn spellings_of_one_name_are_joined_or_warned_of() {
    assert_eq!(check("umlaut", &["--player", "Gruenholt"])["games"], 2);
    let beside = |other: &str| {
        let pgn = game("D'Grünholt, Jörg", "B", &tags("Round=1"), "1. e4")
            + &game(other, "C", &tags("Round=2"), "1. d4");
        let found = read(pgn, &[]);
        (found["players"][0]["games"] == 2, found["warnings"].to_string().contains(other))
    };
    for joined in
        ["Joerg D'Gruenholt", "IM D'Grunholt, Jorg", "D\\'Grünholt, Jörg, Dr.", "D&apos;Grünholt Jörg"]
    {
        assert_eq!(beside(joined), (true, false), "{joined}");
    }
    for doubtful in ["Jörg, D'Grünholt", "D'Gruenholt, Jorg", "D'Grünholdt, Jörg", "D'Grünholt J"] {
        assert_eq!(beside(doubtful), (false, true), "{doubtful}");
    }
    assert_eq!(beside("D'Grünholt, Ute"), (false, false));
}

#[test]
fn a_rating_is_borrowed_only_within_its_event() {
    let desk = Desk::new();
    let assess = |date_of_rest: &str| {
        desk.write(
            "a.jsonl",
            changed_sample(|index, game| {
                game["tags"]["Date"] = json!(if index < 4 { "2008.??.??" } else { date_of_rest });
                if index >= 4 {
                    (game["tags"]["WhiteElo"], game["tags"]["BlackElo"]) = (json!("?"), json!("?"));
                }
            }),
        );
        desk.json(&["assess", "a.jsonl", "--player", "Simulated 2200"])
    };
    desk.write("rated.jsonl", changed_sample(|_, game| game["tags"]["Date"] = json!("2008.??.??")));
    assert_eq!(
        assess("2008.??.??")["z"],
        desk.json(&["assess", "rated.jsonl", "--player", "Simulated 2200"])["z"]
    );
    assert_eq!(assess("2008.12.20")["warnings"][0]["code"], "unrated-games");
    let later = assess("2013.??.??");
    assert_eq!((&later["games"], &later["warnings"][0]["code"]), (&json!(3), &json!("unrated-games")));
    assert_eq!(
        later["z"],
        desk.json(&["assess", "rated.jsonl", "--player", "Simulated 2200", "--round", "1-4"])["z"]
    );
}

#[test]
fn byes_are_no_players() {
    let names = ["Arvik, Tove", "Belmar, Iago", "Bye, Runa", "Corvane, Lis", "Dorn, Pim"];
    assert_eq!(each(&check("byes", &[])["players"], "name"), json!(names));
}

#[test]
fn kings_set_in_the_centre_are_no_moves() {
    let found = check("kings-signal-result", &[]);
    assert_eq!((&found["plies"], &found["skipped"]), (&json!(11), &json!([])));
    assert_has(&found["notes"].to_string(), "king set in the centre");

    let start = "[FEN \"8/8/3k4/8/8/4K3/P6p/8 w - - 0 50\"]\n50. a3 {[%clk 0:10:00]} h1=N {[%clk 0:10:00]}";
    for (ending, plies) in [
        ("51. Ke4 1-0", 2),
        ("51. Ke4 Kd5+ 1-0", 2),
        ("51. Kd4 Kd5 1/2-1/2", 2),
        ("51. Ke4 {[%clk 0:09:00]} Kd5 1-0", 3),
        ("51. Ke4 {[%clk 0:09:00]} 1-0", 3),
        ("51. Kd4 1-0", 3),
        ("51. Ke4 *", 3),
    ] {
        assert_eq!(read(format!("{start} {ending}"), &[])["plies"], plies, "{ending}");
    }
}

#[test]
fn forfeits_are_results_and_castling_is_still_castling() {
    let found = check("double-forfeit", &[]);
    assert_eq!([&found["games"], &found["plies"], &found["notes"]], [&json!(2), &json!(10), &json!([])]);
    for (pgn, plies) in [
        ("[Result \"0-0\"]\n1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. 0-0 0-0", 7),
        ("[Result \"0-0\"]\n1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5 4. 0-0 0-0 0-0", 8),
        ("[Result \"1-0\"]\n1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. 0-0 1-0", 7),
        ("1. e4 e5 0-½", 2),
        ("1. e4 e5 0-0", 2),
        ("1. e4 e5 0F-0F", 2),
    ] {
        let found = read(pgn, &[]);
        assert_eq!((&found["plies"], &found["notes"]), (&json!(plies), &json!([])), "{pgn}");
    }
}

#[test]
fn a_files_encoding_is_guessed_once_or_stated() {
    let names = ["Dvořáček, Jiří", "Šťastník, Luděk", "Żakowicz, Łukasz"];
    assert_eq!(each(&check("windows-1250", &[])["players"], "name"), json!(names));
    assert_has(&Desk::new().stderr(&["games", &fault("windows-1250")], 0), "--encoding");
    assert_eq!(check("windows-1250", &["--encoding", "latin-1"])["players"][0]["name"], "Dvoøáèek, Jiøí");
    let in_utf_8 = game(names[0], "?", "", "1. e4");
    assert_eq!(read(&in_utf_8, &["--encoding", "windows-1250"])["players"][0]["name"], names[0]);
    let joined = [in_utf_8.as_bytes(), &std::fs::read(fault("windows-1250")).unwrap()].concat();
    assert_eq!(
        read(joined, &[])["players"][0],
        json!({"name": names[0], "fide_id": null, "games": 3, "rating": null})
    );
    assert_has(&Desk::new().stderr(&["games", "g.pgn", "--encoding", "klingon"], 2), "windows-1250");
}

#[test]
fn a_file_that_is_being_written_gives_its_finished_games() {
    let finished = game("Grünholt", "B", &tags("Event=Cup"), MOVES);
    let whole = finished.clone() + &game("Müller", "D", "", &timed(5400, 5400));
    let padded = read([&whole.as_bytes()[..whole.len() - 20], &[0; 99]].concat(), &[]);
    assert_eq!(padded["games"], 1);
    assert_has(&padded["skipped"].to_string(), "may still be being written");

    let (desk, packed) =
        (Desk::new(), [&finished, &whole].map(|text| zstd::encode_all(text.as_bytes(), 1).unwrap()).concat());
    desk.write("g.pgn.zst", &packed[..packed.len() - 9]);
    let found = desk.json(&["games", "g.pgn.zst"]);
    assert_eq!((&found["games"], &found["notes"][0]["kind"]), (&json!(1), &json!("incomplete")));
}

#[test]
fn the_check_names_those_whom_assess_gives_no_z() {
    let desk = Desk::new();
    assert_has(&desk.text(&["games", SAMPLE]), "Nothing in these games stands in the way of a z");
    desk.write(
        "a.jsonl",
        changed_sample(|index, game| {
            game["tags"]["TimeControl"] = json!(if index == 0 { "1+0" } else { "90+30" });
            for side in ["White", "Black"] {
                if game["tags"][side] == "Simulated 2600" {
                    game["tags"][format!("{side}Elo")] = json!("-");
                }
            }
        }),
    );
    let found = desk.json(&["games", "a.jsonl"]);
    assert_eq!(each(&found["no_z"], "player"), json!(["Assisted 2000", "Simulated 1800", "Simulated 2600"]));
    for entry in found["no_z"].as_array().unwrap() {
        let assessed = desk.json(&["assess", "a.jsonl", "--player", entry["player"].as_str().unwrap()]);
        assert_eq!((&assessed["z"], &entry["reasons"]), (&Value::Null, &json!([assessed["warnings"][0]])));
    }
    assert_has(&desk.text(&["games", "a.jsonl"]), "No rating (1 player). Give the event's start list");
    let short = desk.json(&["games", SAMPLE, "--round", "1", "--player", "Assisted 2000"]);
    assert_eq!(each(&short["no_z"][0]["reasons"], "code"), json!(["few-turns"]));
}

#[test]
#[ignore = "needs the reference games"]
fn with_reference_games_a_broadcast_is_one_classical_event_with_clocks() {
    let games = reference("games/recent/grand-swiss-2025.pgn.zst");
    let found = Desk::new().json(&["games", &games]);
    let event = &found["events"][0];
    assert_eq!(
        (each(&found["events"], "speed"), &event["first_date"]),
        (json!(["classical"]), &json!("2025.09.04"))
    );
    assert!(number(&event["with_clocks"]) == 638.0 && found["no_z"] == json!([]));
}
