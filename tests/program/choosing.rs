//! Which engine is run when none is named, and what is said before it searches.
#![cfg(unix)]

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use crate::support::{Desk, EXAMPLE, FAKE_ENGINE, MOVES, SAMPLE, assert_has, game};

/// A desk with these Stockfishes, each as its path and the fake engine's arguments.
fn with_engines(engines: &[(&str, &str)]) -> Desk {
    let desk = Desk::new();
    for (path, arguments) in engines {
        desk.write_script(
            path,
            &format!("echo {path} >> started\nexec '{}' {arguments}", FAKE_ENGINE.display()),
        );
    }
    desk.write("g.pgn", game("A", "B", "[WhiteElo \"2000\"]", MOVES));
    let path = format!("{}:/usr/bin:/bin", desk.path("bin").display());
    desk.with("PATH", &path)
}

#[test]
fn of_builds_with_the_same_values_the_fastest_runs_and_a_repeat_starts_none() {
    let desk = with_engines(&[
        ("engines/c", "'NAME:Stockfish 1' BUILD:SSE2"),
        ("engines/b", "'NAME:Stockfish 1' 'BUILD:AVX2 SSE41 SSE2'"),
        ("engines/a", "'NAME:Stockfish 1' SALT:1 'BUILD:AVX512 AVX2 SSE41 SSE2'"),
    ]);
    assert!(desk.json(&["engine"])["engines"][0]["path"].as_str().unwrap().ends_with("engines/b"));
    desk.json(&["analyze", "g.pgn", "-o", "a.jsonl"]);
    assert_eq!(desk.read("started").lines().last(), Some("engines/b"));
    desk.write("started", "");
    desk.json(&["analyze", "g.pgn", "-o", "a.jsonl"]);
    assert_eq!(desk.read("started"), "");
}

#[test]
fn a_named_fit_gets_its_own_engine() {
    let desk =
        with_engines(&[("engines/first", "'NAME:Stockfish 1'"), ("bin/stockfish", "'NAME:Stockfish 17.1'")]);
    desk.write("fit.json", Desk::fake_with_fits().read("fit.json"));
    let found = desk.json(&["assess", "g.pgn", "--player", "A", "--fit", "fit.json"]);
    assert_eq!(found["judge"]["engine"]["name"], "Stockfish 17.1");
}

#[test]
#[ignore = "needs Stockfish 15.1"]
fn with_stockfish_15_a_newer_one_without_a_fit_is_passed_over() {
    let desk = with_engines(&[("bin/stockfish", "'NAME:Stockfish 19'")]);
    let listed = desk.json(&["engine"])["engines"].clone();
    assert!(listed[0]["is_default"] == true && listed[0]["fits"][0].is_string(), "{listed}");
    assert_has(&listed.to_string(), "Stockfish 19");
}

#[test]
fn the_lack_of_a_fit_is_known_before_any_search() {
    let desk = Desk::fake().with("FAKE_FAULT", "hang any");
    desk.write("g.pgn", game("A", "B", "[WhiteElo \"2000\"]", MOVES));
    assert_has(&desk.stderr(&["rate", "g.pgn"], 1), "`touchstone engine install` fetches Stockfish 17.1");
    assert!(!desk.read("commands").contains("go depth 6"));
    for command in [&["assess", "g.pgn", "--player", "A"][..], &["screen", "g.pgn"]] {
        let mut run = desk.command(command).stderr(Stdio::piped()).spawn().unwrap();
        let said = BufReader::new(run.stderr.take().unwrap())
            .lines()
            .map(Result::unwrap)
            .find(|line| line.starts_with("warning"));
        run.kill().and_then(|()| run.wait()).unwrap();
        assert_has(&said.unwrap(), "no fit holds for Fake 1");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn at_a_terminal_an_engine_is_offered_and_fetched_through_the_proxy() {
    let desk = with_engines(&[("engines/own", "'NAME:Stockfish 19' DELAY_MS:20")]);
    let proxy = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let at_terminal = |answer: &str| {
        let inner = desk.command(&[]);
        let call =
            format!("'{}' assess g.pgn --player A --cache cache-{answer}", inner.get_program().display());
        let mut script = Command::new("script");
        script.args(["-qec", &call, "/dev/null"]).current_dir(desk.path("")).env_clear();
        script.envs(inner.get_envs().filter_map(|(name, value)| Some((name, value?))));
        script.env("ALL_PROXY", format!("http://{}", proxy.local_addr().unwrap()));
        let mut run = script.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        writeln!(run.stdin.as_mut().unwrap(), "{answer}").unwrap();
        run
    };
    let said = |run: std::process::Child| String::from_utf8(run.wait_with_output().unwrap().stdout).unwrap();
    let declined = said(at_terminal("n"));
    ["download Stockfish 17.1 now", "Engine matches"].iter().for_each(|part| assert_has(&declined, part));

    // No official archive is for another processor.
    if cfg!(target_arch = "x86_64") {
        let accepted = at_terminal("y");
        let asked = BufReader::new(proxy.accept().unwrap().0).lines().next().unwrap().unwrap();
        assert_has(&asked, "CONNECT github.com:443");
        assert_has(
            &said(accepted),
            "cannot download https://github.com/official-stockfish/Stockfish/releases/download/sf_17.1/",
        );
    }
}

#[cfg(target_arch = "x86_64")]
#[test]
fn a_slow_build_is_noted_before_a_long_run() {
    let said = |build: &str| {
        let desk = Desk::fake().with("FAKE_NAME", "Stockfish 1").with("FAKE_BUILD", build);
        desk.stderr(&["analyze", EXAMPLE, "--again", "--every", "2", "-o", "a.jsonl"], 0)
            .contains("does not use the processor's AVX2")
    };
    assert_eq!([said("64bit SSE2"), said("64bit AVX2 SSE2")], [is_x86_feature_detected!("avx2"), false]);
}

#[test]
fn a_named_engine_that_stored_values_leave_unused_is_noted_once() {
    let said = Desk::fake().stderr(&["assess", SAMPLE, "--player", "Simulated 2200"], 0);
    assert_eq!(said.matches("the input is analysed already").count(), 1, "{said}");
}
