//! What a user can set or run to mend a problem.

use crate::turn::Speed;

/// What would mend a problem. Advice that is the same in every front, such as to mend a file, is in the message.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Remedy {
    /// State the player's rating.
    SetRating,
    /// State how fast the games were played.
    SetSpeed,
    /// Keep only the games of this speed, or state that all have it.
    KeepSpeed(Speed),
    /// State whose ratings the games list.
    SetPool,
    /// State when the games were played.
    SetDate,
    /// State the encoding of the files.
    SetEncoding,
    /// State that the games are of one event.
    JoinEvents,
    /// Say who is who.
    SettleNames,
    /// Say which players of several events are one person.
    JoinPlayers,
    /// Exchange the names of White and Black.
    ExchangeNames,
    /// Choose between what the games say and what a list says.
    ChooseSource,
    /// Give the file as a list of players.
    AddRoster,
    /// Score the tiebreaks too.
    TakeTiebreaks,
    /// Leave out the kinds of game that are not wanted.
    LeaveOutKinds,
    /// Look at all that was found in the games.
    CheckGames,
    /// Have the engine value the moves that lack values.
    Analyse,
    /// Analyse under a deeper plan.
    DeeperPlan,
    /// Take the expectations from the field itself.
    CalibrateOnField,
    /// Do without the offset.
    DropOffset,
    /// Take the model's parameters from a fit.
    DropParameters,
    /// Give a fit only players that it has not seen.
    UseUnseen,
    /// Test the fit on other players.
    Validate,
    /// Analyse the games afresh, under this plan if one is named.
    AnalyseAgain(Option<String>),
    /// Make a fit of one's own.
    Calibrate,
    /// Name the fit.
    NameFit,
    /// Name the fit to continue from.
    NameStart,
    /// Install Stockfish.
    InstallEngine,
    /// Name the engine.
    NameEngine,
    /// Name a copy of the engine's download.
    NameDownload,
    /// Start the engine with the argument that makes it speak UCI.
    PassUciArgument,
    /// Give the engine longer to answer.
    RaiseTimeout,
    /// Limit the second engine by nodes.
    LimitNodes,
    /// Choose another folder for the cache.
    MoveCache,
    /// Choose another folder for the application's events.
    MoveData,
    /// Choose another port for the application.
    ChangePort,
    /// Come to a fit that holds for the engine and plan.
    GetFit(Box<WayToFit>),
    /// Make a fit for the follow-up or, if `has_other_engine`, analyse afresh with an engine that has one.
    GetFollowUpFit {
        /// Whether another engine has a fit under the plan.
        has_other_engine: bool,
    },
}

/// The least change after which a shipped fit would hold.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum WayToFit {
    /// Use the shipped fit of this name.
    Fit(&'static str),
    /// Use this plan. The sentence, if any, names the engines that have a fit under the plan in use.
    Plan(&'static str, Option<String>),
    /// Leave the engine's options alone, and use this plan if one is named.
    UsualOptions(Option<&'static str>),
    /// Install this engine, and use this plan if one is named.
    Install(String, Option<&'static str>),
}
