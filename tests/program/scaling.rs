//! Large inputs and long runs: streamed reading, shards, Slurm, cheaper plans and follow-ups.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::json;

use crate::support::{
    Desk, FAKE_ENGINE, MOVES, SAMPLE, SAMPLE_PGN, assert_has, changed_sample, game, number, wait_until,
};

/// Five different games.
fn event() -> Desk {
    let desk = Desk::fake();
    let openings = ["5. a3 a6", "5. a4 a5", "5. a3 a5", "5. a4 a6", "5. b3 a6"];
    let games = openings.iter().zip(1..).map(|(opening, round)| {
        game(&format!("W{round}"), "B", &format!("[Round \"{round}\"]"), &MOVES.replace(openings[0], opening))
    });
    desk.write("g.pgn", games.collect::<String>());
    desk
}

#[test]
fn picking_a_player_from_files_gives_what_reading_everything_does() {
    let tags = |event: &str, day: u32, round: u32, more: &str| {
        format!(
            "[Event \"{event}\"]\n[Date \"2013.01.0{day}\"]\n[Round \"{round}\"]\n[WhiteElo \"2000\"]\n{more}"
        )
    };
    let id = "[WhiteFideId \"7\"]";
    // Other spellings stand before the one that is asked for, and strangers show that one day was crowded.
    let mut pgn = game("Meyer,K", "X", &tags("Open A", 1, 1, ""), MOVES)
        + &game("Meyer,K", "Y", &tags("Open A", 2, 2, id), MOVES)
        + &game("Meier, Kim", "Z", &tags("Open B", 3, 1, id), &MOVES.replace("a3 a6", "a4 a5"))
        + &game("P", "Q", &tags("Open", 4, 1, ""), "1. e4");
    pgn.extend((1..=4).map(|round| {
        game("Busy", &format!("S{round}"), &tags("Open B", 3, round, "[TimeControl \"900\"]"), "1. d4")
    }));
    // More names than are kept for being near the one asked for.
    pgn.extend(
        (1..=20).map(|round| game(&format!("Meierei{round}"), "?", &tags("Open", 4, round, ""), "1. c4")),
    );
    let desk = Desk::fake();
    desk.write("g.pgn", &pgn);
    let output_of = |arguments: &[&str], input: &str| {
        let mut command = desk.command(&[arguments, &[input, "--json"]].concat());
        command.stdin(std::fs::File::open(desk.path("g.pgn")).unwrap()).output().unwrap()
    };
    let both = |arguments: &[&str]| {
        let run = |input: &str| {
            let output = output_of(arguments, input);
            String::from_utf8([output.stdout, output.stderr].concat())
                .unwrap()
                .replace("standard input", "g.pgn")
        };
        assert_eq!(run("g.pgn"), run("-"), "{arguments:?}");
        run("g.pgn")
    };
    assert_has(&both(&["games", "--player", "kim meier"]), "\"games\": 3");
    assert_has(&both(&["games", "--player", "7", "--opponent", "X"]), "\"games\": 1");
    assert_has(
        &both(&["games", "--player", "Meier", "--event", "Open"]),
        "the events of Meier in the input are: Open A; Open B",
    );
    assert_has(&both(&["games", "--player", "Meier", "--date", "2013-01-04"]), "no game of Meier");
    assert_has(&both(&["games", "--player", "Meyr,K"]), "Meyer,K");
    assert_has(
        &both(&["analyze", "-o", "a.jsonl", "--player", "7", "--only", "time-control=blitz"]),
        "leave no game",
    );
    desk.json(&["analyze", "g.pgn", "-o", "a.jsonl", "--player", "7", "--only", "time-control=unclear"]);
    assert_eq!(desk.json_lines("a.jsonl").len(), 2);

    // A stranger's board has the moves of one of the player's.
    desk.write(
        "g.pgn",
        pgn + &game("Copy", "Cat", &tags("Open B", 3, 1, ""), &MOVES.replace("a3 a6", "a4 a5")),
    );
    let warnings = |input| {
        let output = output_of(&["assess", "--player", "7", "--event", "Open B"], input);
        serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap()["warnings"].to_string()
    };
    assert_eq!(warnings("g.pgn"), warnings("-"));
    assert_has(&warnings("g.pgn"), "another board");
}

#[test]
fn merged_shards_equal_the_whole_and_a_missing_one_is_named() {
    let desk = event();
    desk.json(&["analyze", "g.pgn", "-o", "whole.jsonl"]);
    for shard in 1..=6 {
        desk.json(&["analyze", "g.pgn", "-o", &format!("{shard}.jsonl"), "--shard", &format!("{shard}/6")]);
    }
    desk.json(&["analyze", "g.pgn", "-o", "sample.jsonl", "--every", "3"]);
    let whole = desk.json_lines("whole.jsonl");
    assert_eq!(desk.json_lines("sample.jsonl")[1..], [whole[1].clone(), whole[4].clone()]);
    let merge = |shards: &[&str], code| desk.stderr(&[&["merge", "-o", "m.jsonl"], shards].concat(), code);
    assert_has(&merge(&["1.jsonl", "3.jsonl"], 1), "shards 2, 4-6 are missing");
    assert_has(&desk.stderr(&["fit", "1.jsonl", "2.jsonl"], 0), "shards 3-6 are missing");
    assert_has(&desk.stderr(&["analyze", "1.jsonl", "2.jsonl", "-o", "m.jsonl"], 1), "would look whole");
    assert_has(
        &desk.stderr(&["analyze", ".", "-o", "m.jsonl", "--shard", "1/2"], 2),
        "outside the input's folder",
    );
    desk.write("roster.csv", "name,rating\nB,2000\n");
    let rest = ["6.jsonl", "4.jsonl", "2.jsonl", "5.jsonl", "3.jsonl"];
    let with = |first: &'static str| [&rest[..], &[first]].concat();
    for (flags, cause) in [
        (&["--plan", "fast"][..], "cannot be mixed"),
        (&["--engine-option", "Hash=8"], "cannot be mixed"),
        (&["--colour", "white"], "of other games"),
        (&["--roster", "roster.csv"], "of other games"),
        (&["--second-engine", FAKE_ENGINE.to_str().unwrap()], "with other flags"),
    ] {
        desk.json(&[&["analyze", "g.pgn", "-o", "odd.jsonl", "--shard", "1/6"], flags].concat());
        assert_has(&merge(&with("odd.jsonl"), 1), cause);
    }
    desk.write("cut.jsonl", desk.read("1.jsonl").lines().next().unwrap());
    assert_has(&merge(&with("cut.jsonl"), 1), "with 0 of its 1 games");
    assert_has(&merge(&["g.pgn"], 1), "must all be analysis files");
    assert!(!desk.path("m.jsonl").exists());
    merge(&with("1.jsonl"), 0);
    assert_eq!(desk.read("m.jsonl"), desk.read("whole.jsonl"));

    let desk = desk.with("FAKE_FAULT", "crash 15");
    desk.stderr(&["analyze", "g.pgn", "-o", "1.jsonl", "--shard", "1/6", "--cache", "new"], 1);
    assert_has(
        &desk.stderr(&[&["merge", "-o", "m.jsonl"], &with("1.jsonl")[..]].concat(), 1),
        "run shard 1/6 again",
    );
}

#[test]
#[ignore = "needs a Slurm: scripts/with-slurm.sh cargo test slurm -- --ignored"]
fn slurm_resubmits_a_killed_shard_and_gives_the_result_of_one_machine() {
    let whole = event();
    whole.json(&["analyze", "g.pgn", "-o", "a.jsonl"]);
    let desk = event().with("FAKE_FAULT", "hang 15 once");
    let name = "100%a/it's $(a) `b` c";
    desk.write(&format!("{name}.pgn"), desk.read("g.pgn"));
    let arguments =
        ["analyze", "100%a", "-o", &format!("{name}.jsonl"), "--slurm", "3", "--engine-timeout", "600"];
    let mut first = desk.command(&arguments).stderr(Stdio::null()).spawn().unwrap();
    wait_until("an engine hangs midway", || desk.path("faulted").exists());
    // The command that waits is lost too, and the next one takes over.
    first.kill().unwrap();
    first.wait().unwrap();
    let mut second = desk.command(&arguments).stderr(Stdio::piped()).spawn().unwrap();
    let mut said = BufReader::new(second.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert_has(&said.next().unwrap(), "submitted before");
    let running = Command::new("squeue")
        .args(["--noheader", "--states=running", "--format=%i"])
        .output()
        .unwrap()
        .stdout;
    let running = String::from_utf8(running).unwrap();
    assert!(
        Command::new("scancel")
            .args(["--full", "--signal=KILL"])
            .args(running.lines())
            .status()
            .unwrap()
            .success()
    );
    assert_has(&said.collect::<String>(), "note: submitted");
    assert!(second.wait().unwrap().success());
    assert_eq!(desk.read(&format!("{name}.jsonl")), whole.read("a.jsonl"));
    assert!(!desk.path("cache").exists());
    assert_eq!(std::fs::read_dir(desk.path("100%a")).unwrap().count(), 2);

    let failure =
        desk.stderr(&["analyze", "g.pgn", "-o", "b.jsonl", "--slurm", "1", "--engine", "/bin/false"], 1);
    assert_has(&failure, "in 3 tries");
    assert_has(&failure, "does not answer as a UCI engine");
}

/// Stand-ins for a scheduler that has put the job on another cluster, which only Slurm's database can really do.
#[cfg(unix)]
#[test]
fn a_job_on_another_cluster_is_waited_for_with_its_throttle_and_its_caches_where_they_are_asked() {
    let desk = event().with("SQUEUE_PARTITION", "other").with("FAKE_FAULT", "crash 15");
    let desk = {
        let path = format!("{}:/usr/bin:/bin", desk.path("bin").display());
        desk.with("PATH", &path)
    };
    desk.write_script(
        "bin/sbatch",
        "echo \"$*\" >> submitted\nfor last; do :; done\necho \"$last\" > queued\necho '7;far'",
    );
    // The job is listed once, and has run by the next question.
    desk.write_script(
        "bin/squeue",
        "case \"$*\" in *--clusters=far*) echo 'CLUSTER: far' ;; *) exit ;; esac\n\
         [ -z \"$SQUEUE_PARTITION\" ] || exit 0\n\
         if [ -f queued ]; then mv queued running; echo '7_[1-2%1]'; exit; fi\n\
         for task in 1 2; do SLURM_ARRAY_TASK_ID=$task sh \"$(cat running)\" > /dev/null 2>&1 || :; done",
    );
    let call = [
        "analyze",
        "g.pgn",
        "-o",
        "a.jsonl",
        "--slurm",
        "2",
        "--cache",
        "local",
        "--sbatch=-M",
        "--sbatch=far,near",
    ];
    let call = [&call[..], &["--sbatch=--array=1-9%1"]].concat();
    assert_has(&desk.stderr(&call, 1), "`scancel --clusters=far --name=touchstone-");
    let caches =
        || Vec::from_iter(std::fs::read_dir(desk.path("local")).unwrap().map(|entry| entry.unwrap().path()));
    // A file with a write-ahead log has a 2 there.
    let journals =
        caches().into_iter().map(|cache| std::fs::read(cache.join("analysis.sqlite")).unwrap()[18]);
    assert_eq!(Vec::from_iter(journals), [1, 1]);

    let desk = desk.with("FAKE_FAULT", "");
    desk.write("running", "/dev/null");
    desk.write("submitted", "");
    desk.stderr(&call, 0);
    let submitted = desk.read("submitted");
    assert!(submitted.lines().count() == 1 && submitted.matches("--array").count() == 1, "{submitted}");
    ["-M far,near", "--array=1-2%1"].iter().for_each(|option| assert_has(&submitted, option));
    assert_eq!((desk.json_lines("a.jsonl").len(), desk.path("local").read_dir().unwrap().count()), (6, 0));
}

#[test]
fn slurm_needs_files_and_a_scheduler() {
    let desk = event().with("PATH", "");
    assert_has(&desk.stderr(&["analyze", "-", "-o", "a.jsonl", "--slurm", "2"], 2), "not a pipe");
    assert_has(&desk.stderr(&["analyze", "g.pgn", "-o", "a.jsonl", "--slurm", "2"], 1), "Slurm login node");
}

#[test]
fn a_long_run_says_first_how_long_it_will_take() {
    let desk = Desk::fake().with("FAKE_DELAY_MS", "60");
    let mut program =
        desk.command(&["screen", SAMPLE_PGN, "--jobs", "1"]).stderr(Stdio::piped()).spawn().unwrap();
    let first = BufReader::new(program.stderr.take().unwrap())
        .lines()
        .map(Result::unwrap)
        .find(|line| !line.contains("no fit holds"))
        .unwrap();
    program.kill().unwrap();
    program.wait().unwrap();
    assert_has(&first, "positions will take about");
    assert!(desk.read("commands").matches("go depth 6").count() < 200);
}

#[test]
fn the_fast_plan_gives_the_same_from_the_engine_as_from_stored_screen_values() {
    for (desk, plan) in [(Desk::fake(), "full"), (Desk::new(), "screen")] {
        desk.write("g.pgn", game("A", "B", "", MOVES));
        desk.json(&["analyze", "g.pgn", "-o", "screen.jsonl", "--plan", plan]);
        let derived = desk.json(&["analyze", "screen.jsonl", "-o", "derived.jsonl", "--plan", "fast"]);
        desk.json(&["analyze", "g.pgn", "-o", "direct.jsonl", "--plan", "fast", "--cache", "new"]);
        assert_eq!(desk.read("derived.jsonl"), desk.read("direct.jsonl"));
        assert_eq!(
            number(&derived["searched"]),
            desk.read("direct.jsonl").matches("\"long\":[").count() as f64
        );
        assert_has(&desk.stderr(&["fit", "direct.jsonl", "--plan", "screen"], 1), "--again");
    }
}

#[test]
fn plans_are_compared_on_the_same_turns() {
    // A fake engine of the sample's name and options can add long lines to it.
    let desk = Desk::fake().with("FAKE_NAME", "Stockfish 15.1");
    let games = changed_sample(|index, game| {
        for (tag, name) in [
            ("Event", format!("E{}", index % 4)),
            ("White", format!("W{index}")),
            ("Black", format!("B{index}")),
        ] {
            game["tags"][tag] = json!(name);
        }
    });
    desk.write("a.jsonl", games.replacen("\"fingerprint\"", "\"unused\"", 1));
    let found = desk.json(&[
        "compare",
        "plans",
        "a.jsonl",
        "--plans",
        "screen,screen,fast",
        "--model",
        "basic",
        "--folds",
        "4",
    ]);
    let alone = desk.json(&["validate", "a.jsonl", "--model", "basic", "--folds", "4"]);
    assert_eq!((&found["turns"], &found["plans"][0]["log_loss"]), (&alone["turns"], &alone["log_loss"]));
    assert_eq!(found["plans"][1]["log_loss_change"], 0.0);
    assert!(found["plans"][1]["cost"] == 1.0 && number(&found["plans"][2]["cost"]) < 0.5);
    let [first, fast] = [0, 2].map(|index| &found["plans"][index]);
    let change = number(&fast["log_loss"]) - number(&first["log_loss"]);
    assert!(change > 0.0 && (change - number(&fast["log_loss_change"])).abs() < 1e-9);
    assert!(fast["assisted_z"].is_null());
}

#[test]
fn a_follow_up_is_the_full_plan_on_the_highest_adjusted_for_the_whole_field() {
    let desk = Desk::fake().with("FAKE_NAME", "Stockfish 15.1");
    let unsigned = |text: &str| text.replacen("\"fingerprint\"", "\"unused\"", 1);
    desk.write("a.jsonl", unsigned(&changed_sample(|_, _| ())));
    desk.write("full.json", crate::support::fit_for_fake_deeper_check());
    let flags = ["--follow-up", "1", "--follow-up-fit", "full.json", "--report", "r.html", "--csv", "r.csv"];
    let found = desk.json(&[&["screen", "a.jsonl"], &flags[..]].concat());
    let (again, name) = (&found["follow_up"]["players"], found["players"][0]["player"].as_str().unwrap());
    let searches = desk.read("commands").matches("go depth 14").count();
    let alone = desk.json(&["assess", "a.jsonl", "--player", name, "--plan", "full", "--fit", "full.json"]);
    assert_eq!(desk.read("commands").matches("go depth 14").count(), searches);
    assert!((1..=number(&alone["turns"]) as usize + 20).contains(&searches));
    assert_eq!((&again[0]["player"], &again[0]["z"], &again[1]), (&json!(name), &alone["z"], &json!(null)));
    assert!(number(&again[0]["adjusted_z"]) < number(&alone["z"]).max(0.1));
    assert_has(&desk.read("r.html"), &format!("The deeper check gives z = {:.2}", number(&alone["z"])));
    assert_has(&desk.read("r.html"), &format!("the adjusted z is {:.2}", number(&again[0]["adjusted_z"])));
    assert_has(&found["follow_up"]["note"].to_string(), "not independent evidence");
    assert_has(&desk.read("r.csv"), "follow_up_adjusted_z");

    let without = desk.json(&["screen", SAMPLE, "--follow-up", "2"]);
    assert!(
        without["follow_up"].is_null() && without["players"] == desk.json(&["screen", SAMPLE])["players"]
    );
    assert_eq!(without["warnings"][0]["code"], "no-follow-up");
}
