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
    /// Come to a fit that holds for the engine and plan.
    GetFit(Box<WayToFit>),
}

/// The least change after which a shipped fit would hold.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum WayToFit {}
