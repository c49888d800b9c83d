//! Engines, books and people side by side.

use serde_json::{Value, json};

use crate::support::{Desk, FAKE_ENGINE, SAMPLE, assert_has, assert_near, game, number, reference};

/// The fake engine under a name, with further settings. Equal salts give equal moves.
fn fake(name: &str, salt: u8, more: &str) -> String {
    format!("--engine={},arg=NAME:{name},arg=SALT:{salt}{more}", FAKE_ENGINE.display())
}

fn find<'a>(rows: &'a Value, names: &[&str]) -> &'a Value {
    let named = |row: &Value, name: &&str| ["name", "first", "second"].iter().any(|key| row[key] == *name);
    rows.as_array().unwrap().iter().find(|row| names.iter().all(|name| named(row, name))).unwrap()
}

fn searches(desk: &Desk) -> usize {
    desk.read("commands").matches("go depth 2").count()
}

#[test]
fn a_copy_stands_out_and_a_second_run_costs_nothing() {
    let desk = Desk::new();
    let table = |name: &str, salt: u8| {
        format!("[[engine]]\npath = '{}'\nargs = ['NAME:{name}', 'SALT:{salt}']\n", FAKE_ENGINE.display())
    };
    desk.write(
        "e.toml",
        table("A", 1) + "family = 'one'\noptions = { Hash = 8 }\n" + &table("B", 2) + &table("C", 3),
    );
    let copy = fake("Copy", 1, ",family=one");
    let call = [
        "compare",
        "similarity",
        "--engines",
        "e.toml",
        &copy,
        "--depth",
        "2",
        "--count",
        "100",
        "--self-similarity",
        "--plots",
        "p",
    ];
    let found = desk.json(&call);
    let top = &found["pairs"][0];
    assert_eq!(
        [&top["first"], &top["second"], &top["share"], &top["mark"]],
        [&json!("A"), &json!("Copy"), &json!(1.0), &json!(0.6)]
    );
    assert!(number(&top["z"]) > 10.0 && top["unrelated"] == false && found["unrelated"]["count"] == 5);
    assert_eq!(
        (&found["dendrogram"][0]["clusters"], &found["engines"][1]["self_similarity"]["share"]),
        (&json!([0, 3]), &json!(1.0))
    );
    assert_has(&desk.read("commands"), "setoption name Hash value 8");
    assert_has(&desk.read("p/dendrogram.svg"), "Copy");
    assert_eq!((searches(&desk), desk.json(&call), searches(&desk)), (800, found.clone(), 800));

    desk.write("first.json", found.to_string());
    let again = desk.json(&["compare", "similarity", "--matrix", "first.json", "--against", "first.json"]);
    assert_eq!((&again["matrix"], &again["unrelated"]["sd"]), (&found["matrix"], &found["unrelated"]["sd"]));
    assert_eq!(again["concordance"], json!({ "engines": 4, "value": 1.0 }));
    assert_has(&desk.stderr(&["compare", "similarity", &copy, &copy], 2), "two engines are called Copy");
}

#[test]
fn an_engine_that_fails_is_reported_and_never_disagrees() {
    let desk = Desk::new();
    let position = |file: usize| format!("4k3/p7/8/8/8/8/{file}P{}/R3K3 w - - 0 2{file}\n", 7 - file);
    desk.write("p.fen", (1..=6).map(position).collect::<String>());
    let run = |faulty: &str, limit: &[&str]| {
        let engines = [fake("Sound", 1, ""), fake("Faulty", 1, &format!(",arg={faulty}"))];
        desk.json(
            &[
                &[
                    "compare",
                    "similarity",
                    "--positions",
                    "p.fen",
                    "--engine-timeout",
                    "0.5",
                    &engines[0],
                    &engines[1],
                ],
                limit,
            ]
            .concat(),
        )
    };
    let faults = [
        ("crash", "--depth=4", "crashed"),
        ("hang", "--depth=4", "hung"),
        ("deaf", "--time=10", "ignored `stop`"),
    ];
    for (fault, limit, cause) in faults {
        let found = run(&format!("FAULT:{fault} 22"), &[limit]);
        assert_eq!(
            (&found["pairs"][0]["share"], &found["pairs"][0]["positions"]),
            (&json!(1.0), &json!(5)),
            "{fault}"
        );
        assert_has(&found["failures"][0]["cause"].to_string(), cause);
    }
    desk.write("dead.sh", "echo uciok; read -r line; read -r line");
    let dead = "--engine=sh,arg=dead.sh,name=Dead".to_owned();
    let hopeless = [
        (fake("Faulty", 1, ",arg=FAULT:crash any"), "--depth=4", "crashed"),
        (fake("Faulty", 1, ",arg=QUIRKS:ignores-nodes"), "--nodes=1000", "limit on nodes"),
        (dead, "--depth=4", "crashed"),
    ];
    let can_run = |(engine, ..): &(String, _, _)| cfg!(unix) || !engine.starts_with("--engine=sh,");
    for (faulty, limit, cause) in hopeless.into_iter().filter(can_run) {
        let call = ["compare", "similarity", "--positions", "p.fen", limit, &faulty, &fake("Sound", 1, "")];
        assert_has(&desk.stderr(&call, 1), cause);
        let found = desk.json(&[&call[..], &[&fake("Twin", 1, "")]].concat());
        assert_eq!(
            (found["pairs"].as_array().unwrap().len(), &found["failures"][0]["position"]),
            (1, &json!("all"))
        );
    }
}

#[test]
fn weaker_engines_get_more_time_and_a_stopped_search_loses_its_last_depth() {
    let desk = Desk::new();
    let engines = [fake("Strong", 1, ",elo=3000"), fake("Weak", 1, ",elo=2760")];
    let call = ["compare", "rankings", &engines[0], &engines[1], "--count", "3"];
    let timed = desk.json(&[&call[..], &["--time", "20,40", "--scale-by-strength"]].concat());
    assert_eq!(timed["stability"][1]["limits"], json!(["80 ms", "160 ms"]));
    let fixed = desk.json(&[&call[..], &["--depth", "4"]].concat());
    assert_eq!(timed["scores"][0]["gaps"], fixed["scores"][0]["gaps"]);
    assert!(number(&fixed["scores"][0]["gaps"][3]["mean"]) > 0.0 && fixed["m"] == 1.0);
}

#[test]
fn the_testers_matrix_is_read_with_families_and_concordance() {
    let desk = Desk::new();
    let matrix = |rows: [&str; 4]| {
        let rows: String =
            rows.iter().zip(1..).map(|(row, number)| format!("  {number}.  {row}\r\n")).collect();
        format!(
            "sim version 3\r\n\r\n  Key:\r\n\r\n  1) Oak 1 (time: 100 ms scale: 1.0)\r\n  2) Oak 2\r\n  3) Elm\r\n  4) Ash\r\n\r\n   1  2  3  4\r\n{rows}"
        )
    };
    let rows = [
        "----- 70.00 50.00 44.00",
        "70.00 ----- 48.00 46.00",
        "50.00 48.00 ----- 52.00",
        "44.00 46.00 52.00 -----",
    ];
    desk.write("a.txt", matrix(rows));
    desk.write("b.txt", matrix(rows).replace("44.00", "47,00"));
    let found =
        desk.json(&["compare", "similarity", "--matrix", "a.txt", "--family", "oak", "--against", "b.txt"]);
    assert_near(&found["unrelated"]["mean"], 0.48, 1e-12);
    assert_near(&found["pairs"][0]["z"], 22.0 / 10f64.sqrt(), 1e-9);
    assert_near(&found["pairs"][1]["z"], 5.0 / (20f64 / 3.0).sqrt(), 1e-9);
    assert_near(&found["concordance"]["value"], 14.0 / 15.0, 1e-12);
    assert_eq!(
        (&found["pairs"][0]["first"], &found["unrelated"]["maximal"][0]["closest"]),
        (&json!("Oak 1"), &json!("Ash"))
    );
    desk.write("c.txt", matrix(rows).replacen("70.00", "71.00", 1));
    assert_has(&desk.stderr(&["compare", "similarity", "--matrix", "c.txt"], 1), "Oak 1 and Oak 2");
}

#[test]
fn a_person_is_one_more_row() {
    let desk = Desk::new();
    let found = desk.json(&[
        "compare",
        "similarity",
        "--games",
        SAMPLE,
        "--player",
        "Simulated 2200",
        "--engine=stockfish",
        "--depth=3",
    ]);
    let row = &found["human"]["matches"][0];
    assert_near(&found["matrix"][0][1], number(&row["actual"]) / number(&row["positions"]), 1e-12);
    assert!(number(&row["positions"]) > 50.0 && found["pairs"][0]["mark"].is_null());
    let own = ["assess", SAMPLE, "--player=Simulated 2200", "--second-engine=stockfish", "--second-depth=3"];
    let assessed = &desk.json(&own)["second_engines"][0];
    assert!(row["z"].is_f64() && row["positions"] == assessed["turns"]);
    assert!(["actual", "expected", "interval", "z"].iter().all(|&key| row[key] == assessed[key]));
}

#[test]
fn ponder_hits_are_predictions_of_the_move_before() {
    let desk = Desk::new();
    let moves = "1. e4 {book} e5 {d=9, pd=d4, n=1} 2. Nf3 {d=9, pd=e5,} (2. Bc4 {pd=c5}) Nc6 {pd=Nf3} 3. Bb5 {d=9,\npd=Nc6}";
    desk.write("g.pgn", game("A", "B", "", moves));
    let pair = &desk.json(&["compare", "similarity", "--ponder-hits", "g.pgn"])["pairs"][0];
    assert_eq!((&pair["share"], &pair["positions"]), (&json!(0.75), &json!(4)));
}

#[test]
fn two_lists_give_the_papers_measures() {
    let desk = Desk::new();
    let found =
        desk.json(&["compare", "rankings", "--lists", "e4 d4 Nf3 e3 Nc3", "1.d4, 2.c4, 3.Nf3!, 4.Nc3, 5.e3"]);
    for (key, expected) in
        [("overlap", 4.0), ("top1", 0.0), ("top2", 1.0), ("f", 0.75), ("g", 0.6), ("m", 0.3908)]
    {
        assert_near(&found[key], expected, 5e-5);
    }
    assert_has(&desk.stderr(&["compare", "rankings", "--lists", "O-O 0-0", "e4"], 2), "twice");
}

fn games(list: &[(usize, &str, &str, &str, &str)]) -> String {
    let repeated = list.iter().flat_map(|entry| std::iter::repeat_n(entry, entry.0)).zip(1..);
    repeated
        .map(|((_, white, black, result, moves), round)| {
            game(white, black, &format!("[Round \"{round}\"]\n[Result \"{result}\"]"), moves)
        })
        .collect()
}

#[test]
fn books_merge_transpositions_and_leave_rare_moves_out_of_scores() {
    let desk = Desk::new();
    let (one, other) = ("1. d4 d5 2. c4 e6", "1. c4 e6 2. d4 d5");
    let [a, b, c] = [format!("{one} 3. Nc3"), format!("{other} 3. Nc3"), format!("{other} 3. Nf3")];
    desk.write(
        "a.pgn",
        games(&[
            (2, "A", "X", "1-0", &a),
            (2, "A", "X", "1/2-1/2", &b),
            (1, "B", "A", "0-1", &c),
            (3, "B", "X", "0-1", &a),
        ]),
    );
    desk.write("end.pgn", game("?", "?", "", one));
    let found = desk.json(&[
        "compare",
        "books",
        "a.pgn",
        "--players",
        "A",
        "B",
        "--positions",
        "end.pgn",
        "--min-games",
        "2",
        "--plots",
        "p",
    ]);
    let row = &found["positions"][0];
    assert_eq!(row["moves"], json!([{ "Nc3": 4 }, { "Nc3": 3, "Nf3": 1 }]));
    assert_eq!(
        (&row["overlap"], &row["jsd"], &row["expected_score"]),
        (&json!(0.5), &json!(1.0), &json!([0.75, 0.0]))
    );
    let walked = desk.json(&["compare", "books", "a.pgn", "--players", "A", "B", "--min-games", "2"]);
    let names: Vec<_> = walked["positions"].as_array().unwrap().iter().map(|row| &row["name"]).collect();
    assert_eq!(names, ["the start", "1.d4 d5", "1.d4 d5 2.c4 e6"]);

    let entry = |to: u128, weight: u128| {
        (0x463b_9618_1691_fc9c << 64 | ((to - 16) << 6 | to) << 48 | weight << 32).to_be_bytes()
    };
    desk.write("b.bin", [entry(26, 30), entry(27, 50)].concat());
    let mixed = desk.json(&["compare", "books", "a.pgn", "b.bin", "--min-games", "2"]);
    assert_eq!(
        (&mixed["positions"][0]["moves"][1], &mixed["jsd"]["mean"]),
        (&json!({ "d4": 50, "c4": 30 }), &json!(1.0))
    );
    assert_eq!(
        desk.json(&["compare", "rankings", "--book", "a.pgn", "--book", "b.bin", "--min-games", "2"])["m"],
        1.0
    );
    desk.write("b.bin", "not a book");
    assert_has(&desk.stderr(&["compare", "books", "a.pgn", "b.bin"], 1), "not a whole Polyglot book");
}

#[test]
fn the_reviews_win_and_draw_rates() {
    let desk = Desk::new();
    let matches = [
        ("asmFish", "Houdini", [6, 38, 2]),
        ("asmFish", "Komodo", [11, 37, 1]),
        ("Houdini", "Komodo", [10, 47, 1]),
    ];
    let played = matches.iter().flat_map(|&(a, b, [wins, draws, losses])| {
        [
            (wins / 2, a, b, "1-0", ""),
            (wins - wins / 2, b, a, "0-1", ""),
            (draws, a, b, "½-½", ""),
            (losses, b, a, "1-0", ""),
        ]
    });
    desk.write("g.pgn", games(&played.collect::<Vec<_>>()));
    let found = desk.json(&["compare", "results", "g.pgn"]);
    let rates =
        [("asmFish", 95, 0.1789, 0.7894), ("Houdini", 104, 0.1153, 0.8173), ("Komodo", 107, 0.0186, 0.785)];
    for (player, (name, count, wins, draws)) in found["players"].as_array().unwrap().iter().zip(rates) {
        assert_eq!((&player["name"], &player["games"]), (&json!(name), &json!(count)));
        assert_near(&player["win_rate"], wins, 1e-4);
        assert_near(&player["draw_rate"], draws, 1e-4);
    }
    assert_eq!(find(&found["pairs"], &["asmFish", "Komodo"])["points"], 29.5);
    assert_has(&desk.text(&["compare", "results", "g.pgn"]), "+6 -2 =38");
}

#[test]
fn perfect_scores_and_separate_groups_get_no_false_precision() {
    let desk = Desk::new();
    let list = [
        (3, "A", "B", "1-0", ""),
        (3, "B", "A", "0-1", ""),
        (2, "B", "C", "1/2-1/2", ""),
        (1, "X", "Y", "1/2-1/2", ""),
        (1, "A", "X", "*", ""),
    ];
    desk.write("g.pgn", games(&list));
    let found = desk.json(&["compare", "results", "g.pgn", "--average", "2000", "--plots", "p"]);
    let [a, c, x] = ["A", "C", "X"].map(|name| find(&found["players"], &[name]));
    assert_eq!(
        (&found["groups"], &found["unusable"], &x["group"], &a["interval"]),
        (&json!(2), &json!(1), &json!(2), &Value::Null)
    );
    assert!(number(&a["elo"]) > number(&c["elo"]) && found["players"][2]["los_next"].is_null());
    let mean: f64 =
        found["players"].as_array().unwrap()[..3].iter().map(|player| number(&player["elo"]) / 3.0).sum();
    assert_near(&json!(mean), 2000.0, 0.5);
}

#[test]
#[ignore = "needs the reference games"]
fn with_reference_games_tcecs_points_are_the_published_ones() {
    let games = reference("games/engines/tcec-14-division-1.pgn.zst");
    let found = Desk::new().json(&["compare", "results", &games]);
    let points: Vec<f64> =
        found["players"].as_array().unwrap().iter().map(|player| number(&player["points"])).collect();
    assert_eq!(points, [20.0, 17.5, 14.5, 13.5, 13.5, 13.0, 12.0, 8.0]);
}

#[test]
fn a_suite_is_scored_by_theme() {
    let desk = Desk::new();
    let mate = "6k1/5ppp/8/8/8/8/8/R3K3 w - -";
    let lines = [
        "bm Ra8#; id \"STS(v1.0) Mates.001\"; c0 \"Ra8#=10, Ra7=3\";",
        "bm Ra7; id \"STS(v1.1) Mates.002\"; c0 \"Ra7=10, a1a8=4\";",
        "am Ra8; id \"Other 1\"; c0 \"a remark\";",
        "bm Kd2 Ra8; id \"Other 2\";",
        "bm Qa8;",
        "bm Ra8#; id \"Remarks 1\"; c0 \"Kd2=3, Ke2=2\";",
        "bm Ra8#; id \"Remarks 2\"; c0 \"eval=35\";",
    ];
    desk.write("s.epd", lines.map(|operations| format!("{mate} {operations}\r\n")).concat());
    let found = desk.json(&["compare", "suite", "s.epd", "--engine", "stockfish", "--nodes", "2000"]);
    let score = |theme: &str| {
        ["points", "most", "best_moves"].map(|key| number(&found["engines"][0]["themes"][theme][key]))
    };
    assert_eq!([score("Mates"), score("Other")], [[14.0, 20.0, 1.0], [1.0, 2.0, 1.0]]);
    assert_eq!(score("Remarks"), [2.0; 3]);
    assert_has(&found["skipped"][0].to_string(), "line 5");
}

#[test]
fn drawn_positions_pass_the_filters_whatever_the_jobs() {
    let desk = Desk::fake();
    for (jobs, file) in [("1", "a.epd"), ("3", "b.epd")] {
        desk.json(&["compare", "positions", "--count", "12", "--jobs", jobs, "--cache", jobs, "-o", file]);
    }
    desk.json(&["compare", "positions", SAMPLE, "--count", "12", "-o", "c.epd"]);
    assert_eq!(desk.read("a.epd"), desk.read("b.epd"));
    for file in ["a.epd", "c.epd"].map(|file| desk.read(file)) {
        let numbers: Vec<u32> =
            file.lines().map(|line| line.rsplit(' ').next().unwrap().parse().unwrap()).collect();
        assert!(numbers.len() == 12 && numbers.iter().all(|number| (12..=50).contains(number)));
    }
}

#[test]
fn a_ladder_needs_another_judge_and_marks_what_is_off_the_scale() {
    let desk = Desk::new();
    let call = [
        "compare",
        "ladder",
        SAMPLE,
        "--player",
        "Simulated 2200",
        "--depths",
        "3",
        "--count",
        "1",
        "--plots",
        "p",
    ];
    assert_has(
        &desk.stderr(&[&call[..], &[&fake("Stockfish 15.1", 1, "")]].concat(), 1),
        "cannot judge itself",
    );
    let found = desk.json(&[&call[..], &[&fake("Random", 1, "")]].concat());
    let rung = &found["rungs"][2];
    assert!(number(&rung["intrinsic"]["rating"]) < 1000.0 && rung["anchors"] == false && rung["games"] == 2);
    assert!(found["curve"].is_null() && found["rungs"][0]["gain"].is_null() && rung["gain"].is_object());
}
