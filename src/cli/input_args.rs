//! The arguments that say which games to read.

use std::path::PathBuf;

use clap::ValueEnum;

use crate::games::{Color, Period, RatingPool, RatingsFrom, Rounds, Selection, Speed};
use crate::workflow::{self, Games};

#[derive(Clone, Copy, ValueEnum)]
enum ColorArg {
    White,
    Black,
}

#[derive(Clone, Copy, ValueEnum)]
enum SpeedArg {
    Classical,
    Rapid,
    Blitz,
    Bullet,
}

impl From<SpeedArg> for Speed {
    fn from(speed: SpeedArg) -> Speed {
        match speed {
            SpeedArg::Classical => Speed::Classical,
            SpeedArg::Rapid => Speed::Rapid,
            SpeedArg::Blitz => Speed::Blitz,
            SpeedArg::Bullet => Speed::Bullet,
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum PoolArg {
    Fide,
    Lichess,
    #[value(name = "chess.com")]
    ChessCom,
    Unknown,
}

#[derive(Clone, Copy, ValueEnum)]
enum RatingsFromArg {
    Games,
    Roster,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Selection")]
pub(super) struct InputArgs {
    /// PGN or analysis files (plain, .zst, .gz, .bz2 or .zip), folders, exports of the application, - for standard input, or the address of a Lichess broadcast, an account on Lichess or chess.com, or a PGN file
    #[arg(required = true, value_name = "INPUT", help_heading = "Arguments")]
    inputs: Vec<PathBuf>,
    /// Only this player's moves: a name or a FIDE id
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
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
    /// Only games that were played at these speeds. --time-control does not select, but states the speed
    #[arg(
        long,
        value_name = "SPEED,…",
        value_delimiter = ',',
        ignore_case = true,
        conflicts_with = "time_control"
    )]
    only_speed: Vec<SpeedArg>,
    /// Score tiebreaks too, although they were played at another speed than their event
    #[arg(long)]
    with_tiebreaks: bool,
    #[command(flatten)]
    stated: CorrectionArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Corrections")]
struct CorrectionArgs {
    /// The players' names, FIDE ids, ratings and years of birth: CSV, xlsx, TRF or a FIDE rating list; may be repeated
    #[arg(long, value_name = "FILE")]
    roster: Vec<PathBuf>,
    /// Whose rating and year of birth stand where the games and a roster disagree [default: the games', with a warning]
    #[arg(long, value_name = "SOURCE", requires = "roster", ignore_case = true)]
    ratings_from: Option<RatingsFromArg>,
    /// Corrections to single players and games, from an event that the application has exported
    #[arg(long, value_name = "FILE.json")]
    corrections: Option<PathBuf>,
    /// State how fast all the games were played; to select by speed, use --only-speed [default: as their clocks and tags say]
    #[arg(long, visible_alias = "speed", value_name = "SPEED", ignore_case = true)]
    time_control: Option<SpeedArg>,
    /// State whose ratings all the games list; fide means over the board [default: as their tags say]
    #[arg(long, ignore_case = true)]
    pool: Option<PoolArg>,
    /// State that all the games are of one event
    #[arg(long)]
    one_event: bool,
    /// State that all the games are of one event, with this name
    #[arg(long, value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    set_event: Option<String>,
    /// State the round of all the games
    #[arg(long, value_name = "N")]
    set_round: Option<u32>,
    /// State the year, month or day in which all the games were played
    #[arg(long, value_name = "DATE")]
    set_date: Option<Period>,
    /// The encoding of files that are not in UTF-8, such as windows-1250 [default: a guess for each file]
    #[arg(long, value_name = "NAME", value_parser = encoding)]
    encoding: Option<String>,
}

fn encoding(name: &str) -> Result<String, &'static str> {
    workflow::encoding(name).map(|_| name.to_owned())
}

impl InputArgs {
    pub fn games(self) -> Games {
        let stated = self.stated;
        let selection = Selection {
            player: self.player,
            opponent: self.opponent,
            color: self.color.map(|color| match color {
                ColorArg::White => Color::White,
                ColorArg::Black => Color::Black,
            }),
            events: self.event,
            from: self.date.or(self.from),
            to: self.date.or(self.to),
            rounds: self.round,
            speeds: self.only_speed.into_iter().map(Speed::from).collect(),
            with_tiebreaks: self.with_tiebreaks,
            ..Selection::default()
        };
        Games {
            books: Vec::new(),
            inputs: self.inputs,
            selection,
            rosters: stated.roster,
            ratings_from: stated.ratings_from.map(|source| match source {
                RatingsFromArg::Games => RatingsFrom::Games,
                RatingsFromArg::Roster => RatingsFrom::Roster,
            }),
            speed: stated.time_control.map(Speed::from),
            pool: stated.pool.map(|pool| match pool {
                PoolArg::Fide => RatingPool::Fide,
                PoolArg::Lichess => RatingPool::Lichess,
                PoolArg::ChessCom => RatingPool::ChessCom,
                PoolArg::Unknown => RatingPool::Unknown,
            }),
            event: stated.set_event.or_else(|| stated.one_event.then(|| "the event".to_owned())),
            round: stated.set_round,
            date: stated.set_date,
            encoding: stated.encoding,
            corrections: stated.corrections,
            aliases: Vec::new(),
        }
    }
}

/// Hides an argument that a command shares with others and cannot use, and says why when it is given.
pub(super) fn refused(reason: &'static str) -> impl FnOnce(clap::Arg) -> clap::Arg {
    move |argument| argument.hide(true).value_parser(move |_: &str| Err::<String, _>(reason))
}
