//! Every kind of problem.

/// How serious a problem is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Severity {
    /// It needs no action, if what was done is right.
    Note,
    /// It may make the result wrong or incomplete.
    Warning,
    /// A figure would mislead, and is withheld. In an assessment, that is the z.
    Withholds,
    /// The job has no result.
    Error,
}

macro_rules! kinds {
    ($($kind:ident: $code:literal, $severity:ident, $label:literal;)+) => {
        /// What is wrong.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Kind {
            $(#[doc = concat!("`", $code, "`: ", $label, ".")] $kind,)+
        }

        impl Kind {
            pub(crate) fn code(self) -> &'static str {
                match self { $(Kind::$kind => $code,)+ }
            }

            pub(super) fn severity(self) -> Severity {
                match self { $(Kind::$kind => Severity::$severity,)+ }
            }

            /// A few words, for a table.
            pub fn label(self) -> &'static str {
                match self { $(Kind::$kind => $label,)+ }
            }
        }
    };
}

// Each has its code in JSON, which must stay the same in every release, its severity, and its label.
kinds! {
    // A player's result.
    NoFit: "no-fit", Withholds, "engine not measured";
    NoRating: "no-rating", Withholds, "no rating";
    RatingOutsideFit: "rating-outside-fit", Withholds, "rating out of range";
    RatingsDiffer: "ratings-differ", Withholds, "ratings differ";
    FewTurns: "few-turns", Withholds, "too few moves";
    OtherSpeed: "other-time-control", Withholds, "other speed";
    OtherPool: "other-pool", Warning, "other kind of rating";
    Uncalibrated: "uncalibrated", Withholds, "uncalibrated";
    OtherStart: "other-start", Warning, "other starting position";
    OtherRules: "other-rules", Warning, "other rules";
    Unanalysed: "unanalysed", Warning, "not all analysed";
    SmallFit: "small-fit", Warning, "small fit";
    Unrated: "unrated", Warning, "unrated";
    UnratedGames: "unrated-games", Warning, "unrated games";
    OddRating: "odd-rating", Warning, "odd rating";
    UnsureRating: "unsure-rating", Warning, "unsure rating";
    StandardRating: "standard-rating", Warning, "standard rating";
    Junior: "junior", Warning, "junior";
    NoAge: "no-age", Warning, "no age";
    Undated: "undated", Warning, "no date";
    RatingsRescaled: "ratings-rescaled", Warning, "rating scale changed";
    Seen: "seen", Warning, "known to the model";
    SeenGames: "seen-games", Warning, "known to the model";
    SplitEvent: "split-event", Warning, "split event";
    FarBelow: "far-below", Warning, "far below the rating";
    OffGame: "off-game", Warning, "an off game";
    // A field.
    SmallField: "small-field", Warning, "too few players for a standard of their own";
    CalibratedOnField: "calibrated-on-field", Warning, "the field is its own standard";
    OffsetUnused: "offset-unused", Warning, "the offset is not used";
    NoFollowUp: "no-follow-up", Warning, "no deeper check";
    // An intrinsic rating, or the probabilities of moves.
    Extrapolated: "extrapolated", Warning, "beyond the fit's ratings";
    ReganExtrapolated: "regan-extrapolated", Warning, "Regan's estimate is beyond the fit's ratings";
    NearJudge: "near-judge", Warning, "near the judge's own strength";
    RatedAtOtherSpeed: "other-time-control", Warning, "rated although at another speed";
    NearestRating: "rating-outside-fit", Warning, "the nearest rating of the fit is used";
    NoProbabilityAtRating: "rating-outside-fit", Withholds, "no probabilities at this rating";
    NoProbabilityInPool: "other-pool", Withholds, "no probabilities for this kind of rating";
    Opening: "opening", Warning, "in the opening";
    Decided: "decided", Warning, "a one-sided position";
    // A file, or a game as it was read.
    Broken: "broken", Warning, "skipped, because it cannot be read";
    Incomplete: "incomplete", Warning, "cut short, or without its other shards";
    Ignored: "ignored", Warning, "a file that was passed over";
    Oddity: "oddity", Warning, "read, but worth a look";
    Duplicate: "duplicate", Note, "listed twice, and counted once";
    Clocks: "clocks", Note, "clock readings are missing or wrong";
    // A game as it is used.
    ResultAgainstPosition: "result-against-position", Warning, "the result contradicts the last move";
    GameInVariation: "game-in-variation", Warning, "the game goes on in a variation";
    LongVariation: "game-in-variation", Warning, "the game may go on in a variation";
    DeclaredEngine: "engine", Warning, "a declared engine plays";
    AgainstComputer: "engine", Warning, "played against a computer";
    Anonymous: "anonymous", Warning, "a player has no account";
    Simul: "simul", Warning, "from a simultaneous display";
    Consultation: "consultation", Warning, "several people on a side";
    SelfPlay: "self-play", Warning, "both sides have one name";
    Berserk: "berserk", Warning, "a player had half the time";
    OddGame: "input", Warning, "something else is odd in a game";
    // Lists of players, corrections and the selection.
    ListDisagrees: "list-disagrees", Warning, "a list disagrees about a player";
    OddListing: "odd-rating", Warning, "one game lists an odd rating";
    OtherNameInList: "other-name-in-list", Warning, "a list may have a player under another name";
    OtherPairing: "other-pairing", Warning, "a tournament report has another pairing";
    ListUnused: "input", Warning, "a list is not used, or not all of it";
    NotInGames: "input", Warning, "no game has a listed player";
    NotApplied: "input", Warning, "a correction is not applied";
    Identity: "input", Warning, "it is unsure who is who";
    LeftOut: "input", Warning, "games or sides are left out";
    MoreOfInput: "input", Warning, "more problems than are listed";
    // The engine, and making or testing a fit.
    EngineFailed: "engine-failed", Warning, "the engine kept failing on a turn";
    NoEngineWithFit: "no-engine-with-fit", Withholds, "no engine here has a fit";
    FormerPlan: "input", Warning, "values of a plan that has no fit";
    NoDefaultEngine: "no-default-engine", Warning, "the default engine cannot be used";
    Unusable: "unusable", Warning, "some of the data cannot be used";
    SmallSample: "small-sample", Warning, "less data than was asked for";
    OutsideFit: "outside-fit", Warning, "games that the fit does not cover";
    Unsettled: "unsettled", Warning, "a fit did not converge";
    SeenByStart: "seen", Warning, "players whom the earlier fit has seen";
    CopiedPool: "copied-pool", Warning, "error bars are copied from another fit";
    // Anything else.
    Remark: "note", Note, "something that was done";
    BadRequest: "bad-request", Error, "the request cannot be right";
    Failed: "failed", Error, "the job failed";
}
