//! Analysis files: JSON Lines, with a header and then one game a line. See `docs/formats.md`.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, BufRead, Read, Write};

use serde::{Deserialize, Serialize};
use shakmaty::{Position, uci::UciMove};

use super::record::{Record, SecondMoves};
use super::shard::Shard;
use crate::engine::pass::Pass;
use crate::engine::{Identity, Plan, Values, query::legal_uci};
use crate::games::{Game, MAX_PLIES, Tags, start};
use crate::games::{clocks::Clocks, ending::FinalPosition, occasion::Stated};
use crate::parallel::Parallel;

const FORMAT: &str = "touchstone-analysis";
const VERSION: u32 = 2;
const MAX_LINE_BYTES: u64 = 64 << 20;
/// Lines are parsed in parallel, in batches of about this many bytes.
const BATCH_BYTES: usize = 8 << 20;
const BATCH_LINES: usize = 256;

/// The engine and plan that valued the moves. A fit holds for one judge only.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Judge {
    /// The engine.
    pub engine: Identity,
    /// The plan.
    pub plan: Plan,
}

impl Judge {
    /// Whether values from the two can be used together.
    pub(crate) fn matches(&self, other: &Judge) -> bool {
        self.engine.matches(&other.engine) && self.plan == other.plan
    }

    /// Describes two judges that do not match, in enough detail to tell them apart.
    pub(crate) fn told_from(&self, other: &Judge) -> [String; 2] {
        let alike = self.to_string() == other.to_string();
        [self, other].map(|judge| if alike { format!("{judge:#}") } else { judge.to_string() })
    }
}

impl fmt::Display for Judge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.engine.fmt(f)?;
        write!(f, " under the plan {}", self.plan)
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    format: String,
    version: u32,
    #[serde(flatten)]
    pub judge: Judge,
    /// How many games follow. It reveals a file that was truncated between two lines.
    pub games: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// Whether turns may lack the plan's later searches, as when the application is stopped in the middle of them.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    unfinished: bool,
}

#[derive(Serialize, Deserialize)]
struct GameLine<'a> {
    tags: Cow<'a, Tags>,
    moves: Vec<UciMove>,
    turns: Vec<TurnLine<'a>>,
    #[serde(default, skip_serializing_if = "SecondMoves::is_empty")]
    second_engines: Cow<'a, SecondMoves>,
    #[serde(default, skip_serializing_if = "Clocks::is_absent")]
    clocks: Cow<'a, Clocks>,
    #[serde(default, skip_serializing_if = "Stated::is_empty")]
    occasion: Stated,
    #[serde(default, skip_serializing_if = "<[String]>::is_empty")]
    doubts: Cow<'a, [String]>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    unscored: Option<String>,
}

/// One turn in the file. It repeats the fields of `Values`, since `#[serde(flatten)]` would
/// buffer every turn.
#[derive(Serialize, Deserialize)]
struct TurnLine<'a> {
    ply: usize,
    wide: Cow<'a, Pass>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    deep: Option<Cow<'a, Pass>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    recheck: Option<Cow<'a, Pass>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    long: Option<Cow<'a, Pass>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    candidates: Option<Cow<'a, Pass>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    mirrored: Option<Box<Values>>,
}

/// Whether a stream opens like an analysis file. PGN can open with `{` too, but hardly with `{"`.
pub(crate) fn is_analysis(head: &[u8]) -> bool {
    head.trim_ascii_start().strip_prefix(b"{").is_some_and(|rest| rest.trim_ascii_start().starts_with(b"\""))
}

#[expect(clippy::large_enum_variant, reason = "nearly every item is a game")]
pub(super) enum Item {
    Header(Header),
    Game(Record),
    Broken(String),
}

/// Reads the next line, which is empty at the end of the file. `number` is for the error message.
fn next_line(reader: &mut dyn BufRead, number: usize) -> Result<Vec<u8>, String> {
    let mut line = Vec::new();
    let length =
        reader.take(MAX_LINE_BYTES).read_until(b'\n', &mut line).map_err(|error| error.to_string())?;
    if length as u64 == MAX_LINE_BYTES {
        return Err(format!("line {number} is longer than the limit of 64 MiB"));
    }
    Ok(line)
}

/// Hands each line's number and content to `visit`. Joined files, with several headers, are read too.
pub(super) fn read(reader: &mut dyn BufRead, mut visit: impl FnMut(usize, Item)) -> Result<(), String> {
    let (mut plan, mut batch, mut bytes, mut number) = (None, Vec::new(), 0, 0);
    loop {
        number += 1;
        let line = next_line(reader, number)?;
        let blank = line.trim_ascii().is_empty();
        let is_header = !blank && (plan.is_none() || line.starts_with(b"{\"format\""));
        let is_due = line.is_empty() || is_header || batch.len() == BATCH_LINES || bytes >= BATCH_BYTES;
        if let Some((plan, unfinished)) = plan.as_ref().filter(|_| is_due) {
            let parse = |(number, line): (usize, Vec<u8>)| {
                (number, parse_game(&line, plan, *unfinished).map_or_else(Item::Broken, Item::Game))
            };
            batch.drain(..).par_map(parse).for_each(|(number, item)| visit(number, item));
            bytes = 0;
        }
        if line.is_empty() {
            return Ok(());
        } else if is_header {
            let header = parse_header(&line).map_err(|cause| format!("line {number}: {cause}"))?;
            plan = Some((header.judge.plan.clone(), header.unfinished));
            visit(number, Item::Header(header));
        } else if !blank {
            bytes += line.len();
            batch.push((number, line));
        }
    }
}

fn parse_header(line: &[u8]) -> Result<Header, String> {
    let foreign = || "this is JSON, but not the header that is an analysis file's first line".to_owned();
    let header: serde_json::Value = serde_json::from_slice(line).map_err(|_| foreign())?;
    if header["format"] != FORMAT {
        return Err(foreign());
    }
    if let Some(version) = header["version"].as_u64().filter(|&version| version > VERSION.into()) {
        return Err(format!(
            "the file has format version {version}, and this program reads up to {VERSION}; upgrade Touchstone"
        ));
    }
    let header: Header =
        serde_json::from_value(header).map_err(|error| format!("the header is damaged: {error}"))?;
    if !header.judge.plan.is_possible() {
        return Err("the header is damaged: its plan has impossible depths".to_owned());
    }
    if header.shard.as_ref().is_some_and(|shard| !shard.is_possible()) {
        return Err("the header is damaged: its shard has impossible numbers".to_owned());
    }
    Ok(header)
}

fn parse_game(line: &[u8], plan: &Plan, unfinished: bool) -> Result<Record, String> {
    let line: GameLine = serde_json::from_slice(line).map_err(|error| {
        let what = if error.is_eof() { "cut short".to_owned() } else { format!("damaged ({error})") };
        format!("the line is {what}; copy the file or analyse the game again")
    })?;
    if line.moves.len() > MAX_PLIES {
        return Err(format!("it is longer than the limit of {MAX_PLIES} plies"));
    }
    let start = start::from_tags(&line.tags).map_err(|error| error.to_string())?;
    let (mut position, mut moves) = (start.clone(), Vec::new());
    for (ply, uci) in line.moves.iter().enumerate() {
        moves.push(uci.to_move(&position).map_err(|_| format!("the move {uci} at ply {ply} is illegal"))?);
        position.play_unchecked(moves[ply]);
    }
    if !line.clocks.are_possible(moves.len()) {
        return Err("its clocks are damaged; copy the file or analyse the game again".to_owned());
    }
    let game = Game::with(line.tags.into_owned(), start, moves, line.clocks.into_owned(), line.occasion);
    let game = Game {
        doubts: line.doubts.into_owned(),
        copy: line.unscored,
        final_position: FinalPosition::of(&position),
        ..game
    };
    let positions = game.positions();
    let mut all = BTreeMap::new();
    for TurnLine { ply, wide, deep, recheck, long, candidates, mirrored } in line.turns {
        let [deep, recheck, long, candidates] =
            [deep, recheck, long, candidates].map(|pass| pass.map(Cow::into_owned));
        let values = Values { wide: wide.into_owned(), deep, recheck, long, candidates, mirrored };
        let position =
            positions[..game.plies()].get(ply).ok_or_else(|| format!("ply {ply} has values, but no move"))?;
        let lacking = plan.owed(&values).next().filter(|_| !unfinished);
        plan.check(&values, position)
            .and_then(|()| lacking.map_or(Ok(()), |search| Err(format!("the {} is missing", search.name()))))
            .map_err(|cause| format!("the values at ply {ply} are damaged: {cause}"))?;
        all.insert(ply, values.into());
    }
    for (name, moves) in line.second_engines.iter() {
        let is_legal = |ply: usize, uci| ply < game.plies() && legal_uci(&positions[ply]).contains(uci);
        if let Some((ply, uci)) = moves.iter().find(|(ply, uci)| !is_legal(**ply, uci)) {
            return Err(format!("the move {uci} of {name} at ply {ply} is illegal"));
        }
    }
    Ok(Record::analysed(game, all, line.second_engines.into_owned()))
}

pub(super) fn write(
    out: &mut dyn Write,
    judge: &Judge,
    shard: Option<&Shard>,
    records: &[Record],
) -> io::Result<()> {
    serde_json::to_writer(
        &mut *out,
        &Header {
            format: FORMAT.to_owned(),
            version: VERSION,
            judge: judge.clone(),
            games: Some(records.len()),
            shard: shard.cloned(),
            unfinished: (records.iter().flat_map(|record| record.values.values()))
                .any(|values| judge.plan.searches_owed(values) > 0),
        },
    )?;
    for Record { game, values, second_moves, .. } in records {
        let turns = values.iter().map(|(&ply, values)| TurnLine {
            ply,
            wide: Cow::Borrowed(&values.wide),
            deep: values.deep.as_ref().map(Cow::Borrowed),
            recheck: values.recheck.as_ref().map(Cow::Borrowed),
            long: values.long.as_ref().map(Cow::Borrowed),
            candidates: values.candidates.as_ref().map(Cow::Borrowed),
            mirrored: values.mirrored.clone(),
        });
        writeln!(out)?;
        serde_json::to_writer(
            &mut *out,
            &GameLine {
                tags: Cow::Borrowed(&game.tags),
                moves: game.uci(),
                turns: turns.collect(),
                second_engines: Cow::Borrowed(second_moves),
                clocks: Cow::Borrowed(&game.clocks),
                occasion: Stated::needed_by(game),
                doubts: game.doubts_to_store().into(),
                unscored: game.copy.clone(),
            },
        )?;
    }
    writeln!(out)
}
