//! Each remedy, in the command line's words.

use crate::problem::{Kind, Problem, Remedy};

/// A problem's message, and the flags or commands that mend it.
pub(super) fn worded(problem: &Problem) -> String {
    let text = problem.to_string();
    let Some(remedy) = &problem.remedy else { return text };
    if problem.kind == Kind::OffsetUnused {
        return text.replacen("The offset", "--offset", 1);
    }
    let (fact, stop) = text.strip_suffix('.').map_or((&*text, ""), |fact| (fact, "."));
    format!("{fact}{}{stop}", advice(remedy, problem.kind))
}

/// The words that follow the message, with the mark that joins them to it. Each remedy's last arm suits any kind.
fn advice(remedy: &Remedy, kind: Kind) -> String {
    use Remedy::*;
    let words = match (remedy, kind) {
        (SetRating, Kind::RatingOutsideFit) => {
            ". Calibrate on players of that strength, or compare with a covered rating by `assess --rating ELO`, or by a --roster with --ratings-from roster"
        }
        (SetRating, Kind::RatingsDiffer) => {
            ". Give the right one with `assess --rating ELO`, or in a --roster with --ratings-from roster"
        }
        (SetRating, Kind::OddRating) => ". If that is wrong, give the right one with `assess --rating ELO`",
        (SetRating, Kind::OddListing) => {
            "; if that is wrong, give the right one in a --roster, with --ratings-from roster"
        }
        (SetRating, Kind::Unrated) => ". Give a rating in the --roster for a sharper answer",
        (SetRating, Kind::Junior) => ": if you know better, give `assess --rating LOW-HIGH`",
        (SetRating, Kind::NoAge) => ", or give `assess --rating LOW-HIGH`",
        (SetRating, Kind::NoProbabilityAtRating) => "; see --rating",
        (SetRating, _) => ". Give the rating with `assess --rating ELO`, or in a --roster",
        (SetSpeed, Kind::OddGame | Kind::Oddity) => "; --time-control overrides both",
        (SetSpeed, Kind::OtherSpeed) => {
            ". Use a --fit for that speed, or state the fit's speed with --time-control"
        }
        (SetSpeed, _) => ". If that is misread, state it with --time-control",
        (KeepSpeed(speed), _) => {
            return format!(
                ". Leave those games out with --only-speed {speed} or, if they were {speed}, say so with --time-control {speed}. \
                 If all are of one pace, --offset field measures what it costs on the event's other players, or you can state \
                 that, as in --offset -300"
            );
        }
        (SetPool, Kind::NoProbabilityInPool) => {
            ". Use a --fit for that pool, give a --rating on the fit's scale, or state the pool with --pool"
        }
        (SetPool, _) => {
            ". Give a rating on the fit's scale with --rating, or the difference with --offset; --offset field measures that on \
             the other players. If the games' pool was misread, state it with --pool"
        }
        (SetDate, Kind::OddGame | Kind::Oddity) => ", or give --set-date",
        (SetDate, _) => ". Give their year with --set-date",
        (SetEncoding, _) => "; if names look wrong, give the right --encoding",
        (JoinEvents, _) => ". In that case, give --one-event",
        (SettleNames, Kind::OtherNameInList) => {
            "; if they are one person, give the first as a spelling in that --roster"
        }
        (SettleNames, _) => "; if that is wrong, correct the games or give a --roster",
        (ChooseSource, _) => "; give --ratings-from games or roster, or mend the list",
        (AddRoster, Kind::ListUnused) => "; --roster takes it",
        (AddRoster, _) => ", and a list of players goes in --roster",
        (TakeTiebreaks, _) => "; --with-tiebreaks takes them in",
        (LeaveOutKinds, _) => "; --without leaves them out",
        (CheckGames, _) => "; `touchstone games --all` lists them",
        (Analyse, _) => ". `touchstone analyze --player` fills them in",
        (DeeperPlan, _) => "; a longer --plan sees further",
        (CalibrateOnField, Kind::RatingsRescaled) => {
            ". `screen --calibrate-on-field` does without that assumption"
        }
        (CalibrateOnField, _) => {
            ". Use a fit that has not seen them; `screen --calibrate-on-field` makes one"
        }
        (DropOffset, _) => "; leave out --offset, or give it in points",
        (DropParameters, _) => ". Leave out --sigma and --c for one",
        (UseUnseen, Kind::SeenByStart) => "; draw others with --unseen-by, or use --keep-map",
        (UseUnseen, _) => "; --folds K tests on unseen ones only",
        (Validate, _) => "; test them with `touchstone validate`",
        // No flag does this, and the message says how to mend the file.
        (ExchangeNames, _) => "",
        (GetFit(way), _) => match **way {},
    };
    words.to_owned()
}
