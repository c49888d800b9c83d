//! Each remedy, as the application offers it. A saved report shows the message alone.

use minijinja::{Value, context};

use crate::problem::{Problem, Remedy, Subject};
use crate::report::text::sentence;

/// What the macro `problem` of `parts.html` shows: the text, and a link within the event's pages.
pub(crate) fn view(problem: &Problem) -> Value {
    let (action, path) = problem.remedy.as_ref().and_then(|remedy| link(remedy, &problem.subject)).unzip();
    context! { text => sentence(&problem.to_string()), action, path }
}

fn link(remedy: &Remedy, subject: &Subject) -> Option<(&'static str, String)> {
    use Remedy::*;
    let action = match (remedy, subject) {
        (SetRating, Subject::Players(own)) if own.len() == 1 => {
            return Some(("Set the rating", format!("check/{}", own[0].id())));
        }
        (AddRoster, _) => return Some(("Add the list", "check#upload".to_owned())),
        (SetRating, _) => "Set the rating",
        (SetSpeed | KeepSpeed(_), _) => "Set the speed",
        (SetPool, _) => "Set the kind of rating",
        (SetDate, _) => "Check the dates",
        (JoinEvents, _) => "Make them one event",
        (SettleNames, _) => "Say who is who",
        (ExchangeNames, _) => "Exchange the names",
        (ChooseSource, _) => "Choose which to use",
        (TakeTiebreaks, _) => "Score the tiebreaks too",
        (CheckGames, _) => "See them all",
        // The Season page offers the first, and the status bar the others.
        (JoinPlayers | Analyse | AnalyseAgain(_) | InstallEngine | GetFit(_) | GetFollowUpFit { .. }, _) => {
            return None;
        }
        // The application has no such setting.
        (SetEncoding | LeaveOutKinds | DeeperPlan | CalibrateOnField | DropOffset | DropParameters, _)
        | (
            UseUnseen | Validate | Calibrate | NameFit | NameStart | NameEngine | NameDownload
            | PassUciArgument,
            _,
        )
        | (RaiseTimeout | LimitNodes | MoveCache | MoveData | ChangePort, _) => return None,
    };
    Some((action, "check".to_owned()))
}
