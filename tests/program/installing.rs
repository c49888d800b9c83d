//! Life outside the checkout: settings, installed engines, completions and manual pages.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use serde_json::{Value, json};

use crate::support::{Desk, FAKE_ENGINE, MOVES, SAMPLE_PGN, assert_has, game};

#[test]
fn settings_name_the_engine_and_the_cache_and_flags_win() {
    let desk = Desk::new().with("TOUCHSTONE_CONFIG", "own/config.toml");
    desk.write("g.pgn", game("A", "B", "", MOVES));
    let run = |flags: &[&str]| {
        let mut command = desk.command(&[&["analyze", "g.pgn", "-o", "a.jsonl"], flags].concat());
        let output = command.env_remove("TOUCHSTONE_CACHE").output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    assert_has(&run(&[]), "cannot use the settings in own");
    desk.write(
        "own/config.toml",
        format!("\u{feff}engine = '{}'\r\ncache = 'here'\r\n", FAKE_ENGINE.display()),
    );
    assert_has(&run(&[]), "Engine: Fake 1");
    assert!(desk.path("own/here/analysis.sqlite").exists());
    assert_has(&run(&["--cache", "other"]), "23 positions searched");
    assert_has(&run(&["--engine", "absent"]), "no program at absent");
    for (text, cause) in [
        ("engin = 'x'", "unknown field `engin`"),
        ("version = 2\nnew = 1", "upgrade Touchstone"),
        ("engine = \"C:\\Users\\x.exe\"", "single quotes"),
        ("engine = 'absent'", "cannot use the engine in own"),
    ] {
        desk.write("own/config.toml", text);
        assert_has(&run(&[]), cause);
    }
}

/// Answers one request on this machine, and returns the address of a file of this name.
fn serve(name: &str, status: &'static str, body: Vec<u8>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}/{name}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        let mut stream = listener.accept().unwrap().0;
        BufReader::new(&stream).lines().find(|line| line.as_ref().unwrap().is_empty());
        write!(stream, "HTTP/1.1 {status}\r\nContent-Length: {}\r\n\r\n", body.len()).unwrap();
        stream.write_all(&body).unwrap();
    });
    address
}

#[test]
fn an_engine_is_installed_only_if_it_has_the_fingerprint_of_the_fit() {
    let desk = Desk::new()
        .with("FAKE_NAME", "Stockfish 15.1")
        .with("NO_PROXY", "127.0.0.1")
        .with("no_proxy", "127.0.0.1");
    let listed = desk.json(&["engine", "list", FAKE_ENGINE.to_str().unwrap()]);
    let fake = listed["engines"]
        .as_array()
        .unwrap()
        .iter()
        .find(|found| found["path"] == json!(*FAKE_ENGINE))
        .unwrap();
    assert_eq!(fake["fits"], json!([]));
    let mut fit: Value = serde_json::from_str(include_str!("../../fits/sf15.1-screen-basic.json")).unwrap();
    fit["engine"] = fake["engine"].clone();
    desk.write("fit.json", fit.to_string());

    let (program, member) =
        (std::fs::read(&*FAKE_ENGINE).unwrap(), format!("stockfish/sf{}", std::env::consts::EXE_SUFFIX));
    let mut tar = tar::Builder::new(Vec::new());
    tar.append_path_with_name(SAMPLE_PGN, "stockfish/README.md").unwrap();
    tar.append_path_with_name(&*FAKE_ENGINE, &member).unwrap();
    tar.append_path_with_name(SAMPLE_PGN, "stockfish/wiki/Home.md").unwrap();
    let (tar, mut packed) =
        (tar.into_inner().unwrap(), flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none()));
    packed.write_all(&tar).unwrap();
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    zip.start_file(
        member,
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored),
    )
    .unwrap();
    zip.write_all(&program).unwrap();
    let install =
        |fit: &str, address: String, code| desk.stderr(&["engine", "install", fit, "--from", &address], code);

    assert_has(
        &install("sf15.1-screen", serve("sf.tar", "200 OK", tar.clone()), 1),
        "the fit needs Stockfish 15.1",
    );
    assert_has(&install("fit.json", serve("sf.tar", "404 Not Found", Vec::new()), 1), "404");
    assert_has(&install("fit.json", serve("empty.tar", "200 OK", vec![0; 1024]), 1), "holds no program");
    assert_has(&install("fit.json", serve("sf.zip", "200 OK", b"<html>".to_vec()), 1), "cannot unpack");
    assert_eq!(std::fs::read_dir(desk.path("engines")).unwrap().count(), 0);
    for (name, archive) in [
        ("sf.tar", tar),
        ("other.tar.gz", packed.finish().unwrap()),
        ("other.zip", zip.finish().unwrap().into_inner()),
    ] {
        install("fit.json", serve(name, "200 OK", archive), 0);
        let first = &desk.json(&["engine"])["engines"][0];
        assert_eq!((&first["is_default"], &first["engine"]), (&json!(true), &fake["engine"]));
        std::fs::remove_dir_all(desk.path("engines")).unwrap();
    }
}

#[test]
fn completions_and_manual_pages_know_the_commands() {
    let desk = Desk::new();
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert_has(&desk.text(&["completions", shell]), "follow-up");
    }
    assert_has(desk.json(&["man"])["page"].as_str().unwrap(), ".TH touchstone 1");
    desk.json(&["man", "pages"]);
    assert_has(&desk.read("pages/touchstone-compare-books.1"), "plies");
}

#[test]
fn the_commands_that_make_the_shipped_fits_have_help_but_are_not_in_the_main_help() {
    let desk = Desk::new();
    let main = desk.text(&["--help"]);
    for (command, is_listed) in
        [("calibrate", true), ("draw", false), ("tally", false), ("train-board", false)]
    {
        let own = desk.text(&[command, "--help"]);
        let (summary, usage) = own.split_once(" Usage: ").unwrap();
        assert_has(usage, &format!("{command} [OPTIONS]"));
        assert_eq!(main.contains(&format!("{command} {summary}")), is_listed, "{main}");
    }
}
