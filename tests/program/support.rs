//! A scratch folder in which to run the program as a user would.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

use serde_json::Value;

use crate::app::App;

pub const SAMPLE_PGN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/games/sample.pgn");
pub const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/games/sample.jsonl.zst");
/// The first three games of one player of the sample, analysed by Stockfish 15.1 under the plan `full`.
pub const FULL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/golden/full.jsonl.zst");

pub const EXAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/games/example.jsonl.zst");

/// A name that would run, were it ever taken for anything but text.
pub const HOSTILE: &str =
    "=cmd|<img src=x onerror=\"document.title='owned'\"></title><script>alert(1)</script>'$(x)";

/// The default fit for the sample's engine.
pub const DEFAULT_FIT: &str = "sf15.1-screen";

/// The fit that played the sample. It is stored in version 1, holds for one speed and pool, and knows no ages.
pub const ONE_POOL_FIT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/1/fit-shipped.json.zst");
pub const ONE_POOL: &[&str] = &["--fit", ONE_POOL_FIT];

/// A made-up game with both castlings from move 9 on, and a repetition.
pub const MOVES: &str = "1. d4 d5 2. Nc3 Nf6 3. Bf4 e6 4. Qd2 Be7 5. a3 a6 6. h3 h6 7. e3 b6 8. Nf3 Bb7 \
    9. O-O-O O-O 10. Kb1 Kh8 11. Kc1 Kg8 12. Kb1 Nc6 13. Bd3 Kh8 14. Ne5 Ne8 15. Ng6+ fxg6 16. Bxg6 Rf7 \
    17. Bxh6 gxh6 18. e4 Bd6 19. Qxh6+ Rh7 20. Qxh7#";

pub fn game(white: &str, black: &str, tags: &str, moves: &str) -> String {
    format!("[White \"{white}\"]\n[Black \"{black}\"]\n{tags}\n\n{moves} *\n\n")
}

/// `cargo test` builds the examples; `cargo test --test NAME` does not.
pub fn example(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_BIN_EXE_touchstone")).with_file_name("examples");
    let example = folder.join(format!("{name}{}", std::env::consts::EXE_SUFFIX));
    assert!(example.exists(), "run `cargo build --examples` first");
    // Under Wine, Cargo's path has no drive.
    std::path::absolute(example).unwrap()
}

pub static FAKE_ENGINE: LazyLock<PathBuf> = LazyLock::new(|| example("fake-engine"));

/// A file of the project's reference games, which may not be redistributed. They lie beside the
/// checkout, or at `TOUCHSTONE_REFERENCE`. `scripts/test.sh` runs the tests that need them if they are there.
pub fn reference(path: &str) -> String {
    let folder = std::env::var("TOUCHSTONE_REFERENCE")
        .unwrap_or_else(|_| format!("{}/../shared", env!("CARGO_MANIFEST_DIR")));
    let path = format!("{folder}/{path}");
    assert!(Path::new(&path).exists(), "{path} is missing; set TOUCHSTONE_REFERENCE to the reference games");
    path
}

pub struct Desk {
    folder: tempfile::TempDir,
    settings: Vec<(String, String)>,
}

impl Desk {
    /// Uses the Stockfish that is installed.
    pub fn new() -> Desk {
        Desk { folder: tempfile::tempdir().unwrap(), settings: Vec::new() }
    }

    /// Uses the fake engine.
    pub fn fake() -> Desk {
        Desk::new().with("TOUCHSTONE_ENGINE", FAKE_ENGINE.to_str().unwrap())
    }

    /// Uses the fake engine, which `fit.json` and `full.json` take for their own.
    pub fn fake_with_fits() -> Desk {
        let desk = Desk::fake()
            .with("FAKE_NAME", "Stockfish 17.1")
            .with("NO_PROXY", "127.0.0.1")
            .with("no_proxy", "127.0.0.1");
        let unsigned = |text: &str| text.replacen("\"fingerprint\"", "\"unused\"", 1);
        desk.write("fit.json", unsigned(include_str!("../../fits/sf17.1-screen.json")));
        desk.write("full.json", unsigned(include_str!("../../fits/sf17.1-full.json")));
        desk
    }

    /// Starts the application, with its events in `data`, and with this desk's fits if it has any.
    pub fn serve(&self, flags: &[&str]) -> App {
        let fits: &[&str] = if self.path("full.json").exists() {
            &["--fit", "fit.json", "--follow-up-fit", "full.json"]
        } else {
            &[]
        };
        App::start(self.command(&[&["serve", "--data", "data"], fits, flags].concat()))
    }

    pub fn with(mut self, variable: &str, value: &str) -> Desk {
        self.settings.push((variable.to_owned(), value.to_owned()));
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    /// Writes a shell script that can be run.
    #[cfg(unix)]
    pub fn write_script(&self, name: &str, commands: &str) {
        self.write(name, format!("#!/bin/sh\n{commands}\n"));
        std::fs::set_permissions(self.path(name), std::os::unix::fs::PermissionsExt::from_mode(0o755))
            .unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// Whether any fake engine of this desk's is alive.
    pub fn has_engine(&self) -> bool {
        std::fs::File::open(self.path("alive")).unwrap().try_lock().is_err()
    }

    pub fn json_lines(&self, name: &str) -> Vec<Value> {
        json_lines(&self.read(name))
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_touchstone"));
        command.args(arguments).current_dir(self.folder.path()).env_remove("TOUCHSTONE_ENGINE");
        command.env("TOUCHSTONE_CACHE", self.path("cache")).env("FAKE_FOLDER", self.folder.path());
        command.env("TOUCHSTONE_CONFIG", "").env("TOUCHSTONE_ENGINES", self.path("engines"));
        command.envs(self.settings.iter().cloned());
        command
    }

    fn output(&self, arguments: &[&str], code: i32) -> (String, String) {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(status.code(), Some(code), "{arguments:?}\n{stdout}\n{stderr}");
        (stdout, stderr)
    }

    /// Standard output of a command that succeeds, with its lines joined.
    pub fn text(&self, arguments: &[&str]) -> String {
        self.output(arguments, 0).0.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// Standard error of a command that exits with `code`.
    pub fn stderr(&self, arguments: &[&str], code: i32) -> String {
        self.output(arguments, code).1
    }

    /// Writes one player's values alone, so that no field moves their rating, and returns the file's name.
    pub fn alone(&self, input: &str, player: &str) -> &'static str {
        self.json(&["analyze", input, "--player", player, "--engine", "absent", "-o", "alone.jsonl"]);
        let mut lines = self.json_lines("alone.jsonl");
        for game in &mut lines[1..] {
            let own = f64::from(game["tags"]["Black"] == player);
            game["turns"].as_array_mut().unwrap().retain(|turn| number(&turn["ply"]) % 2.0 == own);
        }
        self.write("alone.jsonl", as_json_lines(&lines));
        "alone.jsonl"
    }

    pub fn json(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.output(&[arguments, &["--json"]].concat(), 0).0).unwrap()
    }
}

/// A fit for the sample's deeper check by the fake engine. It takes no notice of what that engine makes up.
pub fn fit_for_fake_deeper_check() -> String {
    let [mut fit, full] =
        [include_str!("../../fits/sf15.1-screen.json"), include_str!("../../fits/sf15.1-full.json")]
            .map(|text| serde_json::from_str::<Value>(text).unwrap());
    fit["plan"] = full["plan"].clone();
    fit.to_string().replacen("\"fingerprint\"", "\"unused\"", 1)
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn as_json_lines(lines: &[Value]) -> String {
    lines.iter().map(|line| format!("{line}\n")).collect()
}

/// The sample's games, with a date.
pub fn dated_sample() -> String {
    std::fs::read_to_string(SAMPLE_PGN).unwrap().replace("????.??.??", "2025.04.??")
}

/// The sample's analysis: its header, then its games.
pub fn sample_lines() -> Vec<Value> {
    analysis_lines(SAMPLE)
}

pub fn analysis_lines(file: &str) -> Vec<Value> {
    json_lines(&String::from_utf8(zstd::decode_all(std::fs::File::open(file).unwrap()).unwrap()).unwrap())
}

/// One line's value at one of its pass's depths, clipped as in a spread.
pub fn centipawns(line: &Value, depth: usize) -> Option<i64> {
    match &line[1][depth] {
        Value::String(mate) => Some(if mate.contains('-') { -1000 } else { 1000 }),
        value => Some(value.as_i64()?.clamp(-1000, 1000)),
    }
}

pub fn best_value(pass: &Value, depth: usize) -> Option<i64> {
    pass.as_array()?.iter().filter_map(|line| centipawns(line, depth)).max()
}

/// A second engine's moves, if it always has this line of the deep pass that counts.
pub fn judges_line(game: &Value, rank: usize) -> Value {
    let choice = |turn: &Value| {
        let passes = [&turn["recheck"], &turn["deep"]].into_iter().filter(|pass| pass.is_array());
        Some((turn["ply"].to_string(), passes.min_by_key(|pass| best_value(pass, 3))?[rank][0].clone()))
    };
    game["turns"].as_array().unwrap().iter().filter_map(choice).collect()
}

/// An analysis file, as if this shipped fit's engine had made it.
pub fn relabelled(file: &str, fit: &str) -> String {
    let mut lines = analysis_lines(file);
    lines[0]["engine"] = shipped_fit(fit)["engine"].clone();
    as_json_lines(&lines)
}

pub fn shipped_fit(name: &str) -> Value {
    let path = format!("{}/fits/{name}.json", env!("CARGO_MANIFEST_DIR"));
    serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap()
}

/// The sample's analysis, with each game changed by `change`, which also gets its index.
pub fn changed_sample(change: impl Fn(usize, &mut Value)) -> String {
    let mut lines = sample_lines();
    lines[1..].iter_mut().enumerate().for_each(|(index, game)| change(index, game));
    as_json_lines(&lines)
}

#[track_caller]
pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is not a number"))
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}

#[track_caller]
pub fn assert_near(value: &Value, expected: f64, tolerance: f64) {
    assert!((number(value) - expected).abs() <= tolerance, "{value} is not within {tolerance} of {expected}");
}

/// Polls for up to a minute.
pub fn wait_until(what: &str, holds: impl Fn() -> bool) {
    for _ in 0..6000 {
        if holds() {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    panic!("gave up waiting until {what}");
}
