//! What limits an assessment, and what the user can do about it.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::analysis::Side;
use crate::games::Speed;

/// A limit on an assessment. Its text says what to do.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Warning {
    /// No fit holds for the judge used. Holds that judge, the judge that the fit is for, and what to do.
    #[non_exhaustive]
    NoFit(String, String, String),
    /// The sides are those of more than one player.
    SeveralPlayers,
    /// The games list no rating for the player.
    NoRating,
    /// The rating (first) is outside the range that the fit covers (second).
    #[non_exhaustive]
    RatingOutsideFit(f64, [f64; 2]),
    /// Too few turns count. Holds their number, and the minimum that a z needs.
    #[non_exhaustive]
    FewTurns(usize, usize),
    /// Some games are of another speed than the fit's. Holds their number, their speed and the fit's speed.
    #[non_exhaustive]
    OtherPace(usize, Speed, Speed),
    /// All games were played at another speed (first) than the fit's (second), and an offset allows for it.
    #[non_exhaustive]
    OffsetPace(Speed, Speed),
    /// This many games are Chess960, or start from a set position.
    #[non_exhaustive]
    OtherStart(usize),
    /// The rules for which turns count differ from those that the fit was made with.
    OtherRules,
    /// This many turns have no values from the engine.
    #[non_exhaustive]
    Unanalysed(usize),
    /// The fit was made on only this many players.
    #[non_exhaustive]
    SmallFit(usize),
    /// σ and c were stated, not calibrated.
    Uncalibrated,
    /// The player has no rating, and was compared with this median rating of the field.
    #[non_exhaustive]
    Unrated(u16),
    /// The player is a junior. Holds their age, and the most points by which they are assumed
    /// to be underrated.
    #[non_exhaustive]
    Junior(u16, f64),
    /// The player's ratings within one event differ widely. Holds the lowest and the highest.
    #[non_exhaustive]
    RatingsDiffer([f64; 2]),
    /// The games and the fit have ratings from different pools: FIDE's and a server's, or two servers'.
    OtherPool,
    /// FIDE's change of March 2024 to ratings under 2000 lies between the games and the fit.
    RatingsRescaled,
    /// The rating dates from the years in which those under 2000 were deflated, and was raised
    /// by this many points.
    #[non_exhaustive]
    Deflated(f64),
    /// The fit was made on this player in this event.
    Seen,
    /// A year of birth is given, but the games' dates give no age.
    NoAge,
    /// The total error is far larger than expected. Holds the z of that test.
    #[non_exhaustive]
    FarBelow(f64),
    /// Something about the input, such as a game that could not be read.
    #[non_exhaustive]
    Input(String),
    /// This many games are left out, since their event lists no rating for the player.
    #[non_exhaustive]
    UnratedGames(usize),
    /// These two events may be one.
    #[non_exhaustive]
    SplitEvent(String, String),
    /// This many games have no date, but list a rating whose meaning depends on the date.
    #[non_exhaustive]
    Undated(usize),
    /// The fit's board network learnt from this many of the games.
    #[non_exhaustive]
    SeenGames(usize),
    /// A limit on the standard that was taken from the field.
    #[non_exhaustive]
    OfField(Caveat),
    /// The moves of some games look random. Holds their number, and whether they are kept out of the overall z.
    #[non_exhaustive]
    RandomMoves(usize, bool),
    /// A game lists a rating (first) far from that of the player's other games (second), which is used.
    #[non_exhaustive]
    OddRating(u16, u16),
    /// The player has no rating at the games' speed, and this standard rating stands in.
    #[non_exhaustive]
    StandardRating(u16),
}

impl Warning {
    /// The warning for sides that have no player's name, where results are by player.
    pub(crate) fn of_unnamed(sides: &[Side]) -> Option<Warning> {
        let games = sides.iter().filter(|side| side.player_index.is_none()).count();
        (games > 0).then(|| {
            Warning::Input(format!("In {games} of the games a player has no name, and is left out."))
        })
    }

    /// Whether a z would mislead.
    pub(super) fn withholds_z(&self) -> bool {
        matches!(
            self,
            Warning::NoFit(..)
                | Warning::SeveralPlayers
                | Warning::NoRating
                | Warning::RatingOutsideFit(..)
                | Warning::FewTurns(..)
                | Warning::OtherPace(..)
                | Warning::Uncalibrated
                | Warning::RatingsDiffer(_)
                | Warning::OtherPool
        )
    }

    /// A name that stays the same in every release.
    pub fn code(&self) -> &'static str {
        match self {
            Warning::NoFit(..) => "no-fit",
            Warning::SeveralPlayers => "several-players",
            Warning::NoRating => "no-rating",
            Warning::RatingOutsideFit(..) => "rating-outside-fit",
            Warning::FewTurns(..) => "few-turns",
            Warning::OtherPace(..) => "other-time-control",
            Warning::OffsetPace(..) => "time-control-offset",
            Warning::OtherStart(_) => "other-start",
            Warning::OtherRules => "other-rules",
            Warning::Unanalysed(_) => "unanalysed",
            Warning::SmallFit(_) => "small-fit",
            Warning::Uncalibrated => "uncalibrated",
            Warning::Unrated(_) => "unrated",
            Warning::Junior(..) => "junior",
            Warning::RatingsDiffer(_) => "ratings-differ",
            Warning::OtherPool => "other-pool",
            Warning::RatingsRescaled => "ratings-rescaled",
            Warning::Deflated(_) => "deflated",
            Warning::Seen => "seen",
            Warning::NoAge => "no-age",
            Warning::FarBelow(_) => "far-below",
            Warning::Input(_) => "input",
            Warning::UnratedGames(_) => "unrated-games",
            Warning::SplitEvent(..) => "split-event",
            Warning::Undated(_) => "undated",
            Warning::SeenGames(_) => "seen-games",
            Warning::OfField(caveat) => caveat.code,
            Warning::RandomMoves(..) => "random-moves",
            Warning::OddRating(..) => "odd-rating",
            Warning::StandardRating(_) => "standard-rating",
        }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Warning::NoFit(used, fitted, remedy) => write!(
                f,
                "The moves were valued by {used}, but the fit holds only for {fitted}. Each engine and plan gives other values, \
                 so there is no expected count and no z. {remedy}"
            ),
            Warning::SeveralPlayers => f.write_str(
                "These moves are by several players, and the error bars hold for one, so there is no z. Select a player first.",
            ),
            Warning::NoRating => f.write_str(
                "The games list no rating for this player, and what to expect depends on it, so there is no expected count \
                 and no z. Give the rating with `assess --rating ELO`, or in a --roster.",
            ),
            Warning::RatingOutsideFit(rating, [low, high]) => write!(
                f,
                "The rating {rating:.0} is outside the fit, which covers {low:.0} to {high:.0}, so there is no expected count \
                 and no z. Calibrate on players of that strength, or compare with a covered rating by `assess --rating ELO`, or by a --roster with --ratings-from roster."
            ),
            Warning::FewTurns(turns, least) => write!(
                f,
                "Too few moves count: {turns}, where a z needs at least {least}. Add more of the player's games."
            ),
            Warning::OtherPace(games, speed, fitted) => {
                let kind = if *speed == Speed::Unclear { format!("may not be {fitted}") } else { format!("seem to be {speed}") };
                write!(
                    f,
                    "The fit is for {fitted} chess, but {games} of the games {kind}. People play worse when they \
                     play faster, so there is no z. Leave those games out with --only-speed {fitted} or, if they were {fitted}, \
                     say so with --time-control {fitted}. If all are of one pace, --offset field measures what it costs on the event's other players, \
                     or you can state that, as in --offset -300."
                )
            }
            Warning::OffsetPace(speed, fitted) => write!(
                f,
                "The games are {speed} and the fit is for {fitted} chess, so z rests on the offset, which is negative for faster \
                 play. The error bars were not measured with an offset, and do not allow for a wrong one."
            ),
            Warning::OtherStart(games) => write!(
                f,
                "{games} of the games did not start from the usual position. The error bars were measured on standard chess only."
            ),
            Warning::OtherRules => f.write_str(
                "Other turns count here than in the games that the fit was made on. Its error bars were not measured for this \
                 selection, and a selection made after seeing the games makes any z look larger than it is.",
            ),
            Warning::Unanalysed(turns) => write!(
                f,
                "The engine's values are missing for {turns} of the turns, which are left out. `touchstone analyze --player` fills them in."
            ),
            Warning::SmallFit(players) => write!(
                f,
                "The fit rests on only {players} players, so its expectations and error bars are themselves uncertain. \
                 Calibrate on 100 or more before you rely on a z."
            ),
            Warning::Unrated(rating) => write!(
                f,
                "The player has no rating, and is compared with the field's median of {rating}, with error bars as wide as the \
                 field. Give a rating in the --roster for a sharper answer."
            ),
            Warning::Junior(age, lag) => write!(
                f,
                "The player was about {age}. A junior's rating often lags, so they are taken to be up to {lag:.0} points stronger than \
                 rated. That is an allowance and no measurement: if you know better, give `assess --rating LOW-HIGH`."
            ),
            Warning::RatingsDiffer([low, high]) => write!(
                f,
                "Within one event the games list ratings from {low:.0} to {high:.0} for this player. Too few of them agree, so \
                 there is no z. Give the right one with `assess --rating ELO`, or in a --roster with --ratings-from roster."
            ),
            Warning::OtherPool => f.write_str(
                "Each server's ratings and FIDE's are on different scales, and these games are not of the fit's kind, \
                 so there is no z. Give a rating on the fit's scale with --rating, or the difference with --offset; \
                 --offset field measures that on the other players. If the games' pool was misread, state it with --pool.",
            ),
            Warning::RatingsRescaled => f.write_str(
                "In March 2024 FIDE raised ratings under 2000 by 0.4 times their distance from 2000, and these games are on the \
                 other side of that change from the fit's. The change is taken to have restored the scale of 2013, but the error \
                 bars have not been checked across it. `screen --calibrate-on-field` does without that assumption.",
            ),
            Warning::Deflated(points) => write!(
                f,
                "FIDE ratings under 2000 sank between 2014 and March 2024, so the player is taken to be {points:.0} points stronger \
                 than rated. That is an estimate for all players of this rating and date, and it lowers z."
            ),
            Warning::Seen => f.write_str(
                "The fit was made on this player's games in this event. It expects those very moves, so z is some tenths too low. \
                 Use a fit that has not seen them; `screen --calibrate-on-field` makes one.",
            ),
            Warning::SeenGames(games) => write!(
                f,
                "The fit's board network learnt from {games} of these games, and so expects their moves slightly more than it \
                 would have. The error bars were measured on games that it had not seen."
            ),
            Warning::NoAge => f.write_str(
                "A year of birth is given, but no game has a date from that year on, so the player's age is not allowed for. Mend the \
                 year or the Date tags, or give `assess --rating LOW-HIGH`.",
            ),
            Warning::FarBelow(z) => write!(
                f,
                "The play was far below the rating: its total error gives z = {z:.2}. Poor form, illness or a wrong rating are the \
                 usual causes. The moves alone cannot tell those from losing on purpose, and are no evidence of that."
            ),
            Warning::UnratedGames(games) => write!(
                f,
                "{games} of the games are left out, since their event lists no rating for this player, and one from another event \
                 may be out of date. Give the rating with `assess --rating ELO`, or in a --roster."
            ),
            Warning::SplitEvent(one, other) => write!(
                f,
                "\"{one}\" and \"{other}\" are taken to be two events, but their rounds and dates would fit one. A player's form is \
                 taken to vary between events, so z is too large if they are one. In that case, give --one-event."
            ),
            Warning::Undated(games) => write!(
                f,
                "{games} of the games have no date. FIDE ratings under 2000 were too low from 2014 to March 2024, so z is too high \
                 if they were played then. Give their year with --set-date."
            ),
            Warning::RandomMoves(games, is_set_aside) => write!(
                f,
                "In {games} of the games the moves look random, as when a player shuffles pieces in a locked position. Such moves \
                 are unlike a person's and can pass for an engine's, so {}",
                if *is_set_aside {
                    "those games are kept out of the overall z, the rating-free z, or both."
                } else {
                    "z may be far too high. The default fits allow for this."
                }
            ),
            Warning::OddRating(odd, used) => write!(
                f,
                "A game lists the rating {odd} for this player, far from the {used} of their other games, which is used in its \
                 place. If that is wrong, give the right one with `assess --rating ELO`."
            ),
            Warning::StandardRating(rating) => write!(
                f,
                "The player has no rating at this speed, so their standard rating of {rating} stands in, with wider error bars."
            ),
            Warning::Input(caveat) => f.write_str(caveat),
            Warning::OfField(caveat) => f.write_str(&caveat.message),
            Warning::Uncalibrated => f.write_str(
                "Sigma and c were stated, not calibrated on real players. The ranges and each test's z treat turns as \
                 independent, which overstates the evidence, so there is no overall z. Leave out --sigma and --c for one.",
            ),
        }
    }
}

impl Serialize for Warning {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Caveat::from(self).serialize(serializer)
    }
}

/// A warning as JSON has it: a code for programs, and a message for people.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Caveat {
    /// A name that stays the same in every release.
    pub code: &'static str,
    /// What is the matter, and what to do about it.
    pub message: String,
}

impl From<&Warning> for Caveat {
    fn from(warning: &Warning) -> Caveat {
        Caveat { code: warning.code(), message: warning.to_string() }
    }
}
