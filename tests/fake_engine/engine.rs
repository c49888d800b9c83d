//! A UCI engine for tests, which misbehaves on demand.
//!
//! Its values are a hash of the position, the move and the depth, so every quirk that a correct
//! client sees through leaves the analysis the same. The environment scripts it:
//!
//! - `FAKE_QUIRKS`: words for ways of printing, separated by spaces.
//! - `FAKE_FAULT`: `FAULT MOVE [once]`, a fault in positions at that move number, or at `any`.
//! - `FAKE_FOLDER`: where it logs its commands and its process id, notes a fault made once, and holds a
//!   lock while it lives.
//! - `FAKE_NAME`, `FAKE_SALT`: its name, and a number that changes all its values.
//! - `FAKE_BUILD`: the sets of instructions that it claims to use, as Stockfish does.
//! - `FAKE_DELAY_MS`: how long a search takes.
//!
//! An argument such as `SALT:1` overrides its variable, for one engine among several.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{BufRead, Write};
use std::path::PathBuf;
use std::time::Duration;

use shakmaty::fen::Fen;
use shakmaty::uci::UciMove;
use shakmaty::{CastlingMode, Chess, EnPassantMode, Move, Position};

fn setting(name: &str) -> String {
    let argument = std::env::args()
        .find_map(|argument| Some(argument.strip_prefix(name)?.strip_prefix(':')?.to_owned()));
    argument.or(std::env::var(format!("FAKE_{name}")).ok()).unwrap_or_default()
}

fn quirk(name: &str) -> bool {
    setting("QUIRKS").split(' ').any(|word| word == name)
}

fn open(file: &str) -> std::fs::File {
    let path = PathBuf::from(setting("FOLDER")).join(file);
    std::fs::File::options().create(true).read(true).append(true).open(path).unwrap()
}

fn log(file: &str, line: &str) {
    // Wine can lose one of two lines that are appended at once.
    let turn = open("logging");
    turn.lock().unwrap();
    open(file).write_all(format!("{line}\n").as_bytes()).unwrap();
}

struct Fake {
    position: Chess,
    lines: usize,
    /// What `searchmoves` named, for this search.
    candidates: Vec<String>,
    /// How many searches there have been since the hash table was emptied.
    searches: usize,
    mode: CastlingMode,
}

fn main() {
    let alive = open("alive");
    alive.lock_shared().unwrap();
    log("pids", &std::process::id().to_string());
    if quirk("no-library") {
        eprintln!("error while loading shared libraries: libstdc++.so.6");
        std::process::exit(127);
    }
    let mut fake = Fake {
        position: Chess::default(),
        lines: 1,
        candidates: Vec::new(),
        searches: 0,
        mode: CastlingMode::Standard,
    };
    for line in std::io::stdin().lock().lines().map_while(Result::ok) {
        log("commands", &line);
        match line.split(' ').collect::<Vec<_>>()[..] {
            ["uci"] if !quirk("mute") => greet(),
            ["compiler"] => println!("\nCompilation settings       : {}", setting("BUILD")),
            ["isready"] => println!("readyok"),
            ["setoption", "name", "MultiPV", "value", lines] => fake.lines = lines.parse().unwrap(),
            ["setoption", "name", "UCI_Chess960", "value", on] => {
                fake.mode = CastlingMode::from_chess960(on == "true")
            }
            ["ucinewgame"] => fake.searches = 0,
            ["position", "fen", ref rest @ ..] => fake.set_up(rest),
            ["go", "depth", depth] => fake.search(depth.parse().unwrap()),
            ["go", "nodes", _] => fake.search(4),
            ["go", "nodes", _, "searchmoves", ref moves @ ..] => {
                fake.candidates
                    .extend(moves.iter().filter(|_| !quirk("all-moves")).map(|&uci| uci.to_owned()));
                fake.search(17)
            }
            ["go", "infinite"] => {
                (1..=4).for_each(|depth| fake.print(depth, &fake.ranked(depth), ""));
                // As a stopped search can: stale values that look exact.
                fake.print(5, &fake.ranked(4).into_iter().rev().collect::<Vec<_>>(), "");
            }
            ["stop"] if fake.fault() != "deaf" => {
                println!("bestmove {}", fake.ranked(4)[0].0.to_uci(fake.mode))
            }
            _ => {}
        }
    }
}

fn greet() {
    std::io::stdout().write_all(b"A banner that is not UTF-8: \xff\r\n").unwrap();
    println!(
        "id name {}",
        Some(setting("NAME")).filter(|name| !name.is_empty()).unwrap_or("Fake 1".to_owned())
    );
    println!("option name Threads type spin default 2 min 1 max 8");
    println!("option name Hash type spin default 16 min 1 max 64");
    println!("option name Style type string default plain");
    if !quirk("no-960") {
        println!("option name UCI_Chess960 type check default false");
    }
    if !quirk("single-line") {
        println!(
            "option name MultiPV type spin default 1 min 1 max {}",
            if quirk("ten-lines") { 10 } else { 500 }
        );
    }
    println!("uciok");
}

impl Fake {
    /// Like a real engine, it stops silently at the first move that it cannot read.
    fn set_up(&mut self, words: &[&str]) {
        (self.candidates, self.searches) = (Vec::new(), self.searches + 1);
        self.position = words[..6].join(" ").parse::<Fen>().unwrap().into_position(self.mode).unwrap();
        for word in words.iter().skip(7) {
            let found = self
                .position
                .legal_moves()
                .into_iter()
                .find(|legal| legal.to_uci(self.mode).to_string() == *word);
            let Some(legal) = found else { return log("commands", "ILLEGAL MOVE") };
            self.position.play_unchecked(legal);
        }
    }

    fn ranked(&self, depth: u8) -> Vec<(Move, i64)> {
        let board = Fen::from_position(&self.position, EnPassantMode::Legal).to_string();
        let noise = |legal: Move, depth: u8, range: u64| {
            let mut hasher = DefaultHasher::new();
            (&board, UciMove::from_chess960(legal).to_string(), depth, setting("SALT")).hash(&mut hasher);
            (hasher.finish() % range) as i64
        };
        let mut ranked: Vec<_> = self
            .position
            .legal_moves()
            .into_iter()
            .filter(|legal| {
                self.candidates.is_empty() || self.candidates.contains(&legal.to_uci(self.mode).to_string())
            })
            .map(|legal| (legal, 50 - noise(legal, 0, 400) - noise(legal, depth, 40)))
            .collect();
        ranked.sort_by_key(|&(_, value)| -value);
        ranked.truncate(self.lines);
        ranked
    }

    fn fault(&self) -> String {
        let script = setting("FAULT");
        let [fault, at, rest @ ..] = &script.split(' ').collect::<Vec<_>>()[..] else { return String::new() };
        // Faults leave the fingerprint's searches alone: one line, in the opening.
        let due = (self.lines > 1 || self.position.fullmoves().get() > 10)
            && (*at == "any" || *at == self.position.fullmoves().to_string());
        let first = || std::fs::File::create_new(PathBuf::from(setting("FOLDER")).join("faulted")).is_ok();
        if due && (rest.is_empty() || first()) { (*fault).to_owned() } else { String::new() }
    }

    fn search(&self, target: u8) {
        std::thread::sleep(Duration::from_millis(setting("DELAY_MS").parse().unwrap_or(0)));
        let fault = self.fault();
        for depth in 1..=target {
            let mut block = self.ranked(depth);
            match fault.as_str() {
                "crash" if depth == 3 => std::process::exit(1),
                "no-network" => {
                    println!("info string ERROR: The network file was not loaded.");
                    std::process::exit(1)
                }
                "hang" if depth == 3 => std::thread::sleep(Duration::from_secs(600)),
                "chatter" if depth == 3 => (0..60_000).for_each(|_| {
                    self.print(2, &self.ranked(2), "");
                    std::thread::sleep(Duration::from_millis(10));
                }),
                "early-mate" if depth == 3 => {
                    for (&(legal, _), rank) in block.iter().zip(1..) {
                        println!(
                            "info depth 3 multipv {rank} score mate {rank} pv {}",
                            legal.to_uci(self.mode)
                        );
                    }
                    break;
                }
                // As Stockfish 17.1 can, on a hash table that another search has filled.
                "jump" if depth == target && self.searches > 1 => block[0].1 += 500,
                // As Stockfish 15.1 can, when it lists every move.
                "wide-jump" if depth == target && self.searches == 1 && self.lines > 5 => block[0].1 += 900,
                "stop-early" if depth == target => break,
                "same-move-twice" if depth == target => block[1].0 = block[0].0,
                "too-few-lines" if depth == target => drop(block.pop()),
                _ => {}
            }
            self.print_with_quirks(depth, &block, if fault == "only-bounds" { " upperbound" } else { "" });
        }
        let best = self.ranked(target)[0].0.to_uci(self.mode).to_string();
        println!("bestmove {} ponder a1a1", if fault == "illegal-best" { "a1a1" } else { &best });
    }

    fn print_with_quirks(&self, depth: u8, block: &[(Move, i64)], bound: &str) {
        let wrong: Vec<_> = block.iter().rev().map(|&(legal, value)| (legal, value + 777)).collect();
        if quirk("reprints") {
            self.print(depth, &wrong, "");
            // Stockfish 15.1 after three seconds: the first line is new, and the rest the last depth's.
            for (line, rank) in wrong.iter().zip(1..).filter(|_| depth > 1 && block.len() > 1) {
                self.print_line(if rank == 1 { depth } else { depth - 1 }, rank, *line, "");
            }
        }
        if quirk("late-bounds") {
            self.print(depth, &block[..block.len().div_ceil(2)], "");
            return self.print(depth, block, " upperbound");
        }
        if quirk("chatty") {
            println!(
                "readyok\ninfo string depth {depth} multipv 1 score cp 999 pv e2e4\ninfo depth {depth} currmove e2e4\n"
            );
        }
        if !(quirk("no-only-move-score") && self.position.legal_moves().len() == 1) {
            self.print(depth, block, bound);
        }
        if quirk("bounds") {
            self.print(depth, &wrong, " lowerbound");
            self.print(depth, &wrong[..1], " upperbound");
        }
        if quirk("broken-blocks") && block.len() > 1 {
            self.print(depth, &vec![wrong[0]; block.len()], "");
            self.print(depth, &wrong[1..], "");
        }
    }

    fn print(&self, depth: u8, block: &[(Move, i64)], bound: &str) {
        block.iter().zip(1..).for_each(|(line, rank)| self.print_line(depth, rank, *line, bound));
    }

    fn print_line(&self, depth: u8, rank: usize, (legal, value): (Move, i64), bound: &str) {
        let uci = legal.to_uci(if quirk("king-takes-rook") { CastlingMode::Chess960 } else { self.mode });
        if quirk("odd-tokens") {
            println!(
                "info  wdl 1 2 3 multipv {rank}\tscore cp {value}{bound} ebf 1.5 depth {depth} pv {uci} a1a1 junk\r"
            );
        } else {
            println!(
                "info depth {depth} seldepth 99 multipv {rank} score cp {value}{bound} nodes {} pv {uci}",
                if quirk("ignores-nodes") { 9_000_000 } else { 1 }
            );
        }
    }
}
