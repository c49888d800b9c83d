//! A conversation with one running engine.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use shakmaty::{Position, uci::UciMove};

use super::info::{self, Info, Output};
use super::pass::Block;
use super::process::Process;
use super::query::Query;
use super::search::Search;
use super::{Engine, EngineError, Limit, leela};
use crate::problem::{Problem, Remedy};

/// One thread, a fixed depth and a cleared hash of one size give the same result everywhere.
const STANDARD_OPTIONS: [(&str, &str); 2] = [("Threads", "1"), ("Hash", "4")];
/// The time-out for the `uci` handshake. It is short, so that a program that is not an engine fails quickly.
const GREETING_TIMEOUT: Duration = Duration::from_secs(20);
const STOP_TIMEOUT: Duration = Duration::from_secs(3);
/// An engine checks its node limit only now and then, so it may overshoot by this many nodes.
const NODES_BETWEEN_CHECKS: u64 = 100_000;

pub(crate) struct Uci {
    process: Process,
    pub name: String,
    /// The options that were set, which the results depend on.
    pub options: BTreeMap<String, String>,
    declared: Vec<Declared>,
    chess960: bool,
}

/// An option that the engine offers.
struct Declared {
    name: String,
    default: Option<String>,
    min: Option<i64>,
    max: Option<i64>,
}

impl Declared {
    fn parse(line: &str) -> Option<Declared> {
        let (name, rest) = line.strip_prefix("option name ")?.split_once(" type ")?;
        let field = |field| rest.split_whitespace().skip_while(|word| *word != field).nth(1);
        let number = |name| field(name)?.parse().ok();
        Some(Declared {
            name: name.trim().to_owned(),
            default: field("default").map(str::to_owned),
            min: number("min"),
            max: number("max"),
        })
    }
}

impl Uci {
    pub fn start(engine: &Engine) -> Result<Uci, EngineError> {
        let process =
            Process::spawn(engine).map_err(|error| EngineError::Start(engine.path().to_owned(), error))?;
        let name = engine.path().file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut uci = Uci { process, name, options: BTreeMap::new(), declared: Vec::new(), chess960: false };
        uci.process.timeout = engine.timeout.min(GREETING_TIMEOUT);
        uci.greet().map_err(|error| match error {
            EngineError::Cancelled => error,
            _ => EngineError::NotUci(engine.path().to_owned(), uci.explain(&error)),
        })?;
        uci.process.timeout = engine.timeout;
        uci.configure(&engine.options)?;
        Ok(uci)
    }

    fn greet(&mut self) -> Result<(), EngineError> {
        self.process.send("uci")?;
        let since = Instant::now();
        loop {
            let line = self.process.receive(since)?;
            if line == "uciok" {
                return Ok(());
            } else if let Some(name) = line.strip_prefix("id name ") {
                name.trim().clone_into(&mut self.name);
            } else if self.declared.len() < 1000 {
                self.declared.extend(Declared::parse(&line));
            }
        }
    }

    /// Why the greeting has failed with this error. A program that only wants a flag waits, or ends well.
    fn explain(&mut self, error: &EngineError) -> Box<Problem> {
        let ending = (!matches!(error, EngineError::Hung(_))).then(|| self.process.ending()).flatten();
        let crash = ending.filter(|status| !status.success());
        let message = match (crash, self.process.last_words.text()) {
            (Some(status), Some(words)) => format!("it crashed ({status}), and said: {words}"),
            (Some(status), None) => {
                format!(
                    "it crashed without a word ({status}); it may lack a library, or be built for another processor"
                )
            }
            (None, Some(words)) if matches!(error, EngineError::Hung(_)) => {
                format!("{error}. It said: {words}")
            }
            (None, Some(words)) => format!("it ended at once. It said: {words}"),
            (None, None) => error.to_string(),
        };
        Problem::failure(message, crash.is_none().then_some(Remedy::PassUciArgument)).into()
    }

    /// The sets of instructions that a Stockfish was built to use, such as `AVX2`. Other engines cannot be asked.
    pub fn instructions(&mut self) -> Result<Vec<String>, EngineError> {
        let (mut found, since) = (Vec::new(), Instant::now());
        if self.name.starts_with("Stockfish") {
            self.process.send("compiler\nisready")?;
            while let Some(line) = Some(self.process.receive(since)?).filter(|line| line != "readyok") {
                let listed = line.strip_prefix("Compilation settings").and_then(|rest| rest.split_once(':'));
                found.extend(listed.iter().flat_map(|(_, sets)| sets.split_whitespace()).map(str::to_owned));
            }
        }
        Ok(found)
    }

    fn configure(&mut self, chosen: &BTreeMap<String, String>) -> Result<(), EngineError> {
        let mut options = BTreeMap::new();
        for (name, value) in STANDARD_OPTIONS {
            if let Some(option) = self.declared(name) {
                let least = option.min.filter(|&min| Some(min) > value.parse().ok());
                options.insert(option.name.clone(), least.map_or(value.to_owned(), |min| min.to_string()));
            }
        }
        // A book move comes with no search, and so with no values.
        if let Some(book) = self.declared("OwnBook").filter(|book| book.default.as_deref() == Some("true")) {
            options.insert(book.name.clone(), "false".to_owned());
        }
        for (name, value) in chosen {
            options.insert(self.check_option(name, value)?, value.clone());
        }
        for (name, value) in &options {
            self.set(name, value)?;
        }
        self.options = options;
        Ok(())
    }

    /// Checks that the user may set the option to `value`, and returns the engine's own spelling of its name.
    fn check_option(&self, name: &str, value: &str) -> Result<String, EngineError> {
        let refuse =
            |why: String| Err(EngineError::Option(format!("the option \"{name}\" of {} {why}", self.name)));
        let Some(option) = self.declared(name) else {
            let offered: Vec<&str> = self.declared.iter().map(|option| option.name.as_str()).collect();
            return refuse(format!("does not exist; it has {}", offered.join(", ")));
        };
        if ["MultiPV", "UCI_Chess960"].iter().any(|ours| ours.eq_ignore_ascii_case(name)) {
            return refuse("is set by the plan; leave it out".to_owned());
        }
        if value.contains(char::is_control) {
            return refuse("cannot hold a line break or other control character".to_owned());
        }
        match option.min.zip(option.max) {
            Some((min, max)) if !value.parse().is_ok_and(|number| (min..=max).contains(&number)) => {
                refuse(format!("must be a whole number from {min} to {max}"))
            }
            _ => Ok(option.name.clone()),
        }
    }

    fn declared(&self, name: &str) -> Option<&Declared> {
        self.declared.iter().find(|option| option.name.eq_ignore_ascii_case(name))
    }

    fn set(&mut self, name: &str, value: &str) -> Result<(), EngineError> {
        self.process.send(&format!("setoption name {name} value {value}"))
    }

    /// The most lines that the engine can value in one search.
    fn most_lines(&self) -> usize {
        self.declared("MultiPV").map_or(1, |option| option.max.map_or(256, |max| max.clamp(1, 256) as usize))
    }

    /// Checks that the engine's `MultiPV` option allows `lines` lines.
    pub fn require_lines(&self, lines: usize) -> Result<(), EngineError> {
        if self.most_lines() >= lines {
            return Ok(());
        }
        Err(EngineError::Option(format!(
            "{} cannot value {lines} moves at once (its MultiPV option is missing or too small); use another engine, or compare only first choices",
            self.name
        )))
    }

    /// Makes the engine forget all earlier searches, and sets the rules for `query`.
    pub fn new_game(&mut self, query: &Query) -> Result<(), EngineError> {
        if query.is_chess960() != self.chess960 {
            if self.declared("UCI_Chess960").is_none() {
                return Err(EngineError::Answer(format!("{} cannot play Chess960", self.name)));
            }
            self.chess960 = query.is_chess960();
            self.set("UCI_Chess960", &self.chess960.to_string())?;
        }
        self.process.send("ucinewgame\nisready")?;
        let since = Instant::now();
        while self.process.receive(since)? != "readyok" {}
        Ok(())
    }

    /// Searches to `depth`, and returns the best `lines` moves at each depth from 1.
    pub fn search(&mut self, query: &Query, lines: usize, depth: u8) -> Result<Vec<Block>, EngineError> {
        leela::refuse_as_judge(&self.name)?;
        let lines = lines.min(self.most_lines());
        let mut search = Search::new(&query.position, lines);
        self.go(query, lines, Limit::Depth(depth), |info| search.push(info))?;
        search.finish(depth).map_err(EngineError::Answer)
    }

    /// Searches the query's candidates for so many nodes, and returns them at each of the last `depths` finished depths.
    pub fn search_candidates(
        &mut self,
        query: &Query,
        nodes: u64,
        depths: u8,
    ) -> Result<Vec<Block>, EngineError> {
        let lines = query.candidates.len();
        let mut search = Search::new(&query.position, lines);
        self.go(query, lines, Limit::Nodes(nodes), |info| search.push(info))?;
        let blocks = search.stopped(depths).map_err(EngineError::Answer)?;
        if blocks.iter().flatten().any(|(uci, _)| !query.candidates.contains(uci)) {
            return Err(EngineError::Option(format!(
                "{} searches other moves than it is told to; use another engine or plan",
                self.name
            )));
        }
        Ok(blocks)
    }

    /// The move that the engine would play, whatever it prints on the way.
    pub fn best_move(&mut self, query: &Query, limit: Limit) -> Result<UciMove, EngineError> {
        self.go(query, 1, limit, |_| {})
    }

    /// The best `lines` moves at the last depth that can be trusted.
    pub fn top_moves(&mut self, query: &Query, lines: usize, limit: Limit) -> Result<Block, EngineError> {
        if let Limit::Depth(depth) = limit {
            return Ok(self.search(query, lines, depth)?.pop().unwrap_or_default());
        }
        let mut search = Search::new(&query.position, lines);
        self.go(query, lines, limit, |info| search.push(info))?;
        Ok(search.stopped(1).map_err(EngineError::Answer)?.concat())
    }

    /// Runs one search, passes each `info` line to `hear`, and returns the best move. Only `bestmove` ends a
    /// search: `readyok` can come in the middle of one.
    fn go(
        &mut self,
        query: &Query,
        lines: usize,
        limit: Limit,
        mut hear: impl FnMut(&Info),
    ) -> Result<UciMove, EngineError> {
        if self.declared("MultiPV").is_some() {
            self.set("MultiPV", &lines.to_string())?;
        }
        self.process.send(&format!("position {}\n{}{}", query.text, limit.command(), query.restriction()))?;
        let (mut since, mut deepest, mut stopped) = (Instant::now(), 0, false);
        loop {
            let line = match limit {
                Limit::Milliseconds(allowed) => {
                    let patience = if stopped {
                        STOP_TIMEOUT.min(self.process.timeout)
                    } else {
                        Duration::from_millis(allowed)
                    };
                    self.process.receive_within(since, patience)?
                }
                _ => Some(self.process.receive(since)?),
            };
            let Some(line) = line else {
                if std::mem::replace(&mut stopped, true) {
                    return Err(EngineError::IgnoredStop);
                }
                self.process.send("stop")?;
                since = Instant::now();
                continue;
            };
            match info::parse(&line) {
                Output::Info(info) => {
                    let target = match limit {
                        Limit::Depth(depth) => depth,
                        Limit::Nodes(nodes)
                            if info.nodes > nodes.saturating_mul(4).saturating_add(NODES_BETWEEN_CHECKS) =>
                        {
                            return Err(EngineError::Option(format!(
                                "{} does not obey a limit on nodes; limit it by depth or by time",
                                self.name
                            )));
                        }
                        Limit::Nodes(_) => u8::MAX,
                        Limit::Milliseconds(_) => 0,
                    };
                    // Only a new depth is progress: an engine can hang and go on chattering.
                    if deepest < info.depth && info.depth <= target {
                        (since, deepest) = (Instant::now(), info.depth);
                    }
                    hear(&info);
                }
                Output::BestMove(best) => {
                    let legal = best.and_then(|best| best.to_move(&query.position).ok());
                    let illegal = || EngineError::Answer("its best move is not legal".to_owned());
                    return Ok(legal.ok_or_else(illegal)?.to_uci(query.position.castles().mode()));
                }
                Output::Other => {}
            }
        }
    }
}
