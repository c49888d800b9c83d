//! The arguments that say which games to read.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::ValueEnum;

use super::console;
use crate::analysis::{Corpus, NoticeKind};
use crate::games::{Color, Pace, Period, Rounds, Selection, roster::Roster, source};
use crate::report::text::count;

#[derive(Clone, Copy, ValueEnum)]
enum ColorArg {
    White,
    Black,
}

#[derive(Clone, Copy, ValueEnum)]
enum PaceArg {
    Classical,
    Rapid,
    Blitz,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Selection")]
pub(super) struct InputArgs {
    /// PGN or analysis files (plain, .zst, .gz, .bz2 or .zip), folders, or - for standard input
    #[arg(required = true, value_name = "INPUT", help_heading = "Arguments")]
    inputs: Vec<PathBuf>,
    /// Only this player's moves: a name or a FIDE id
    #[arg(long, value_name = "NAME")]
    pub player: Option<String>,
    /// Only games against this player
    #[arg(long, value_name = "NAME")]
    opponent: Option<String>,
    /// Only moves made with this colour
    #[arg(long, visible_alias = "colour", ignore_case = true)]
    color: Option<ColorArg>,
    /// Only this event, by its name or a part of it; may be repeated
    #[arg(long, value_name = "NAME")]
    event: Vec<String>,
    /// Only this year, month or day, such as 2013-04
    #[arg(long, conflicts_with_all = ["from", "to"])]
    date: Option<Period>,
    /// Only games from this year, month or day on
    #[arg(long, value_name = "DATE")]
    from: Option<Period>,
    /// Only games up to and including this year, month or day
    #[arg(long, value_name = "DATE")]
    to: Option<Period>,
    /// Only these rounds, such as 3 or 1-5,9
    #[arg(long, visible_alias = "rounds")]
    round: Option<Rounds>,
    /// A CSV of players that corrects their names, FIDE ids, ratings and years of birth
    #[arg(long, value_name = "FILE.csv")]
    roster: Option<PathBuf>,
    /// State how fast all the games were played [default: as their tags suggest]
    #[arg(long, value_name = "PACE", ignore_case = true)]
    time_control: Option<PaceArg>,
}

impl InputArgs {
    /// The inputs, and any roster.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.inputs.iter().chain(&self.roster).map(PathBuf::as_path)
    }

    pub fn read(&self) -> anyhow::Result<Corpus> {
        let players: Vec<&str> = self.player.iter().chain(&self.opponent).map(String::as_str).collect();
        read_for(&players, &self.inputs, self.roster.as_deref())
    }

    /// Reads and selects the games, and warns of whatever was left out.
    pub fn load(&self) -> anyhow::Result<Corpus> {
        let mut corpus = self.read()?;
        warn_of_notices(&corpus);
        self.select(&mut corpus)?;
        Ok(corpus)
    }

    pub fn select(&self, corpus: &mut Corpus) -> anyhow::Result<()> {
        let selection = Selection {
            player: self.player.clone(),
            opponent: self.opponent.clone(),
            color: self.color.map(|color| match color {
                ColorArg::White => Color::White,
                ColorArg::Black => Color::Black,
            }),
            events: self.event.clone(),
            from: self.date.or(self.from),
            to: self.date.or(self.to),
            rounds: self.round.clone(),
        };
        console::warn_of(&corpus.select(&selection)?, "select an event or a player to see theirs");
        match self.time_control {
            Some(PaceArg::Classical) => corpus.set_pace(Pace::Classical),
            Some(PaceArg::Rapid) => corpus.set_pace(Pace::Rapid),
            Some(PaceArg::Blitz) => corpus.set_pace(Pace::Blitz),
            None => {}
        }
        Ok(())
    }
}

pub(super) fn read_with_roster(inputs: &[impl AsRef<Path>], roster: Option<&Path>) -> anyhow::Result<Corpus> {
    read_for(&[], inputs, roster)
}

/// With any `players`, only as much is kept as it takes to select them.
fn read_for(players: &[&str], inputs: &[impl AsRef<Path>], roster: Option<&Path>) -> anyhow::Result<Corpus> {
    let Some(path) = roster else { return Ok(Corpus::read_with(inputs, &Roster::default(), players)?.0) };
    let load = || anyhow::Ok(Roster::read(source::text(File::open(path)?))?);
    let roster = load().with_context(|| format!("cannot use the roster {}", path.display()))?;
    if !roster.ignored.is_empty() {
        console::say(
            "note",
            &format!("these columns of the roster are not used: {}", roster.ignored.join(", ")),
        );
    }
    let (corpus, unused) = Corpus::read_with(inputs, &roster, players)?;
    console::warn_of(&unused, "check their spellings and FIDE ids");
    Ok(corpus)
}

pub(super) fn warn_of_notices(corpus: &Corpus) {
    let of_kind = |kind| corpus.notices().iter().filter(move |notice| notice.kind == kind);
    let rest = "`touchstone games --all` lists them";
    for (kind, verb) in [
        (NoticeKind::Broken, "skipped "),
        (NoticeKind::Incomplete, ""),
        (NoticeKind::Oddity, ""),
        (NoticeKind::Ignored, "passed over "),
    ] {
        console::warn_of(&of_kind(kind).map(|notice| format!("{verb}{notice}")).collect::<Vec<_>>(), rest);
    }
    if let duplicates @ 1.. = of_kind(NoticeKind::Duplicate).count() {
        console::say("note", &format!("{} listed twice, and counted once", count(duplicates, "game")));
    }
}
