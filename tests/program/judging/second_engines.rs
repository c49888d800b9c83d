//! Matches with engines that no fit has seen, and with lists of moves.

use serde_json::{Value, json};

use crate::support::{
    Desk, FAKE_ENGINE, MOVES, SAMPLE, assert_has, assert_near, changed_sample, game, judges_line, number,
};

const PLAYER: [&str; 2] = ["--player", "Simulated 2200"];

/// The sample, with engines that have the judge's first and second line, and two that have the moves played.
fn with_engines(names: &[&str]) -> String {
    changed_sample(|_, game| {
        let played =
            |turn: &Value| (turn["ply"].to_string(), game["moves"][number(&turn["ply"]) as usize].clone());
        let moves = |name: &str| match name {
            "Judge" => judges_line(game, 0),
            "Second" => judges_line(game, 1),
            _ => game["turns"].as_array().unwrap().iter().map(played).collect(),
        };
        game["second_engines"] = names.iter().map(|&name| (name, moves(name))).collect();
    })
}

fn assess(desk: &Desk, input: &str, flags: &[&str]) -> Value {
    desk.json(&[&["assess", input][..], &PLAYER, flags].concat())
}

#[test]
fn an_unknown_engine_has_an_expectation_and_the_judges_own_is_not_raised() {
    let desk = Desk::new();
    desk.write("a.jsonl", with_engines(&["Judge", "Second"]));
    let found = assess(&desk, "a.jsonl", &[]);
    let [judge, second] = [0, 1].map(|index| &found["second_engines"][index]);
    assert_near(&judge["expected"], number(&found["tests"]["move_match"]["expected"]), 1e-6);
    assert!(number(&second["z"]).abs() < 2.5 && number(&second["interval"][0]) < number(&second["expected"]));
    assert_eq!(found["resemblance"]["is_clear"], false);
    assert_has(&desk.text(&[&["assess", "a.jsonl"][..], &PLAYER].concat()), "The data cannot tell");
}

#[test]
fn the_engine_that_made_the_moves_is_named_unless_another_has_them_too() {
    let desk = Desk::new();
    for (names, is_clear) in
        [(&["Judge", "Second", "Source"][..], true), (&["Judge", "Source", "Twin"], false)]
    {
        desk.write("a.jsonl", with_engines(names));
        let found = &assess(&desk, "a.jsonl", &[])["resemblance"];
        assert_eq!([&found["engine"], &found["is_clear"]], [&json!("Source"), &json!(is_clear)]);
        assert!(number(&found["adjusted_z"]) > 5.0 && number(&found["leads"][1]["interval"][0]) > 0.0);
    }
}

#[test]
fn each_option_goes_to_the_engine_before_it() {
    let (desk, fake) = (Desk::fake(), FAKE_ENGINE.to_str().unwrap());
    desk.write("g.pgn", game("A", "B", "", MOVES));
    let call = |limits: [&'static [&'static str]; 2]| {
        let [first, second] = [
            ["--second-engine", fake, "--second-arg", "NAME:One"],
            ["--second-engine", fake, "--second-arg", "NAME:Two"],
        ];
        [&["analyze", "g.pgn", "-o", "a.jsonl"][..], &first, limits[0], &second, limits[1]].concat()
    };
    let names = |limits| desk.json(&call(limits))["second_engines"].clone();
    assert_eq!(names([&[], &["--second-depth", "3"]]), json!(["One at depth 3", "Two at depth 3"]));
    assert_eq!(
        names([&["--second-nodes", "90"], &["--second-depth", "3"]]),
        json!(["One at 90 nodes", "Two at depth 3"])
    );
    assert_has(&desk.stderr(&call([&[], &["--second-depth=3", "--second-depth=4"]]), 2), "after its own");
    let twice = ["assess", "g.pgn", "--player=A", "--second-engine", fake, "--second-engine", fake];
    assert_has(&desk.stderr(&twice, 2), "two second engines are Fake 1 at depth 14");
}

#[test]
fn a_list_of_moves_counts_as_an_engine_however_it_is_typed_unless_it_is_a_selection() {
    let desk = Desk::new();
    desk.json(&[&["export", SAMPLE, "--rows=turns", "-o", "turns.json"][..], &PLAYER].concat());
    let turns: Vec<Value> = serde_json::from_str(&desk.read("turns.json")).unwrap();
    let turns = Vec::from_iter(turns.iter().filter(|turn| turn["engine_move"].is_string()));
    let cell = |turn: &Value, key: &str| turn[key].as_str().map_or(turn[key].to_string(), str::to_owned);
    let table = |headings: &str, keys: &[&str], sign: &str, step: usize| {
        let rows = turns
            .iter()
            .step_by(step)
            .map(|turn| Vec::from_iter(keys.iter().map(|key| cell(turn, key))).join(sign));
        format!("{headings}\r\n{}\r\n", Vec::from_iter(rows).join("\r\n"))
    };
    desk.write("fen.csv", table("fen,engine_move", &["fen", "engine_move"], ",", 1));
    desk.write(
        "typed.csv",
        table("\u{feff}Round; Move number; Engine move", &["round", "move_number", "engine_move"], "; ", 1),
    );
    desk.write("half.csv", table("fen\tengine_move", &["fen", "san"], "\t", 2));
    let found = assess(
        &desk,
        SAMPLE,
        &["--second-moves=fen.csv", "--second-moves=half.csv", "--second-moves=typed.csv"],
    );
    let ([fen, half, typed], own) =
        ([0, 1, 2].map(|index| &found["second_engines"][index]), &found["tests"]["move_match"]);
    for list in [fen, typed] {
        assert_eq!(list["actual"], own["actual"]);
        assert_near(&list["expected"], number(&own["expected"]), 1e-6);
    }
    assert!(
        half["engine"] == "the list half.csv"
            && half["actual"] == number(&half["turns"])
            && half["expected"].is_null()
    );

    for (text, cause) in [
        ("round,move_number,move\n1,12,e4", "headings fen and engine_move"),
        ("round,move_number,engine_move\n1,12,12. e4 Nf3", "is not one move"),
        ("round,move_number,engine_move\n1,twelve,e4", "line 2: \"twelve\" is no number"),
        (&format!("fen,engine_move\n{},Ka1", cell(turns[0], "fen")), "line 2: \"Ka1\""),
        ("round,move_number,engine_move\n99,12,e4", "none of its rows"),
    ] {
        desk.write("bad.csv", text);
        assert_has(
            &desk.stderr(&[&["assess", SAMPLE, "--second-moves=bad.csv"][..], &PLAYER].concat(), 1),
            cause,
        );
    }
}
