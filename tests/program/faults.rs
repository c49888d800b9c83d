//! Kills, full disks, closed pipes and inputs past the limits: a clear message, and nothing lost.
#![cfg(target_os = "linux")]

use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Instant;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::support::{Desk, MOVES, SAMPLE, assert_has, game};

const ANALYZE: [&str; 8] = ["analyze", "g.pgn", "-o", "a.jsonl", "--jobs", "2", "--plan", "full"];

fn one_game() -> Desk {
    let desk = Desk::fake();
    desk.write("g.pgn", game("A", "B", "", MOVES));
    desk
}

/// The exit code and standard error of a command, run by a shell after `before`.
fn run_after(desk: &Desk, before: &str, arguments: &[&str]) -> (Option<i32>, String) {
    let plain = desk.command(arguments);
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", &format!("{before} \"$@\""), "sh"]).arg(plain.get_program()).args(arguments);
    shell.current_dir(desk.path(".")).envs(plain.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let output = shell.output().unwrap();
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

#[track_caller]
fn assert_fails((code, said): (Option<i32>, String), cause: &str) {
    assert_has(&said, cause);
    assert_eq!(code, Some(1), "{said}");
}

#[test]
fn a_kill_at_any_of_a_hundred_moments_changes_nothing() {
    let (whole, began) = (one_game(), Instant::now());
    whole.json(&ANALYZE);
    let (length, expected, mut random) =
        (began.elapsed(), whole.read("a.jsonl"), ChaCha8Rng::seed_from_u64(7));
    let mut resumed = 0;
    for round in 0..100 {
        let desk = one_game();
        let mut program = desk.command(&ANALYZE).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(length.mul_f64(random.random()));
        // In turn the program, its engines, and both.
        if round % 3 > 0 {
            Command::new("pkill").args(["-KILL", "-P", &program.id().to_string()]).status().unwrap();
        }
        if round % 3 != 1 {
            program.kill().unwrap();
        }
        program.wait().unwrap();
        assert!(!desk.path("a.jsonl").exists() || desk.read("a.jsonl") == expected, "round {round}");
        let again = desk.json(&ANALYZE);
        resumed += usize::from(again["searched"] != 0);
        assert_eq!(desk.read("a.jsonl"), expected, "round {round}");
    }
    assert!(resumed > 0);
}

#[test]
fn a_full_disk_keeps_the_old_output_and_the_cache() {
    let desk = one_game();
    desk.json(&ANALYZE);
    let old = desk.read("a.jsonl");
    // Past this many blocks a write fails, as on a full disk.
    let full = |blocks: u32| format!("trap '' XFSZ; ulimit -f {blocks}; exec");
    assert_fails(run_after(&desk, &full(2), &["analyze", SAMPLE, "-o", "a.jsonl"]), "cannot write a.jsonl");
    desk.write("h.pgn", game("B", "A", "", &MOVES.replace("5. a3 a6", "5. a4 a5")));
    assert_fails(
        run_after(&desk, &full(100), &["analyze", "h.pgn", "-o", "a.jsonl"]),
        "cannot use the cache",
    );
    assert_eq!(desk.read("a.jsonl"), old);
    assert_eq!(desk.json(&ANALYZE)["searched"], 0);
    assert_has(&desk.stderr(&["analyze", "g.pgn", "-o", "/dev/full"], 1), "No space left");
    assert_fails(run_after(&desk, "exec >/dev/full; exec", &["games", "g.pgn"]), "cannot write the result");
}

#[test]
fn a_read_only_cache_is_named_and_left_whole() {
    let desk = one_game();
    desk.json(&ANALYZE);
    desk.write("h.pgn", game("B", "A", "", &MOVES.replace("5. a3 a6", "5. a4 a5")));
    // Root writes anywhere, unless it gives that up.
    let locked =
        "chmod -R a-w cache; [ $(id -u) != 0 ] || set -- setpriv --bounding-set=-dac_override \"$@\"; exec";
    assert_fails(run_after(&desk, locked, &["analyze", "h.pgn", "-o", "b.jsonl"]), "cannot use the cache");
    assert_eq!(run_after(&desk, "chmod -R u+w cache; exec", &ANALYZE).0, Some(0));
    assert_eq!(desk.json(&ANALYZE)["searched"], 0);
}

#[test]
fn a_closed_pipe_is_no_crash() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let desk = Desk::new();
    let output = desk.command(&["games", SAMPLE]).stdout(writer).output().unwrap();
    assert!(output.status.success());
    assert_has(&String::from_utf8(output.stderr).unwrap(), "the pipe was closed");
}

#[test]
fn a_truncated_analysis_file_is_noticed_wherever_it_is_cut() {
    let desk = Desk::new();
    desk.json(&["analyze", SAMPLE, "-o", "a.jsonl"]);
    let whole = desk.read("a.jsonl");
    desk.write("lines.jsonl", whole.split_inclusive('\n').take(4).collect::<String>());
    assert_has(&desk.stderr(&["fit", "lines.jsonl"], 0), "cut short, with 3 of its");
    assert_has(&desk.text(&["screen", "lines.jsonl"]), "Incomplete: lines.jsonl");
    desk.write("bytes.jsonl", &whole[..whole.len() - 9]);
    assert_has(&desk.stderr(&["fit", "bytes.jsonl"], 0), "the line is cut short");
    desk.write("packed.jsonl.zst", &std::fs::read(SAMPLE).unwrap()[..9000]);
    assert_has(&desk.stderr(&["fit", "packed.jsonl.zst"], 1), "cannot read packed.jsonl.zst");
}

#[test]
fn input_past_a_limit_is_refused_within_little_memory() {
    let desk = Desk::new().with("RAYON_NUM_THREADS", "2").with("MALLOC_ARENA_MAX", "1");
    let capped = |name: &str| run_after(&desk, "ulimit -v 400000; exec", &["games", name, "--json"]);
    let games = [
        (game("A", "B", "", &"Nf3 Nf6 Ng1 Ng8 ".repeat(200_000)), "limit of 4000 plies"),
        (game("A", "B", "", &format!("1. e4 {}", "(".repeat(4 << 20))), "nest deeper than the limit of 256"),
        (game(&"A".repeat(4 << 20), "B", "", "1. e4"), "limit of 16 KiB"),
        ((0..100_000).map(|tag| format!("[T{tag} \"x\"]\n")).collect(), "limit of 256 tags"),
    ];
    for (pgn, limit) in games {
        desk.write("g.pgn", pgn + "\n1. e4 *\n");
        assert_has(&capped("g.pgn").1, limit);
    }
    desk.write("g.pgn", "x *\n".repeat(2_000_000));
    assert_fails(capped("g.pgn"), "games in a row cannot be read");
    desk.write("g.pgn", vec![b' '; 9 << 20]);
    assert_fails(capped("g.pgn"), "limit of 8 MiB");

    let block = format!("{}\n", " ".repeat(999)).repeat(1000);
    desk.write("g.pgn.zst", zstd::encode_all(block.as_bytes(), 3).unwrap().repeat(20_000));
    assert_fails(capped("g.pgn.zst"), "times its size");
    let mut archive = zip::ZipWriter::new(std::fs::File::create(desk.path("g.zip")).unwrap());
    archive.start_file("g.pgn.zst", zip::write::SimpleFileOptions::default()).unwrap();
    archive.write_all(&std::fs::read(desk.path("g.pgn.zst")).unwrap()).unwrap();
    archive.finish().unwrap();
    assert_fails(capped("g.zip"), "times its size");
}
