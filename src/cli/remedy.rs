//! Each remedy, in the command line's words.

use crate::problem::{Kind, Problem, Remedy, WayToFit};
use crate::scoring::LEAST_TURNS;

const AGAIN: &str =
    "An analysis file keeps its engine's values, until `touchstone analyze --again` replaces them.";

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

/// The words that follow the message, with the mark that joins them to it. A kind needs no arm of its own.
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
        (SetRating, Kind::UnsureRating) => ". If you know a better one, give `assess --rating ELO`",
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
                ". Leave those games out with --only-speed {speed} or, if they were {speed}, say so with --time-control {speed}"
            );
        }
        (SetPool, Kind::NoProbabilityInPool) => {
            ". Use a --fit for that pool, give a --rating on the fit's scale, or state the pool with --pool"
        }
        (SetPool, _) => ". If the games' pool was misread, state it with --pool",
        (SetDate, Kind::OddGame | Kind::Oddity) => ", or give --set-date",
        (SetDate, _) => ". Give their year with --set-date",
        (SetEncoding, _) => "; if names look wrong, give the right --encoding",
        (JoinEvents, _) => ". In that case, give --one-event",
        (JoinPlayers, _) => {
            ". If they are one person, add --same-player NAME, or give their ids in a --roster"
        }
        (SettleNames, Kind::OtherNameInList) => {
            "; if they are one person, give the first as a spelling in that --roster"
        }
        (SettleNames, _) => "; if that is wrong, correct the games or give a --roster",
        (ChooseSource, _) => "; give --ratings-from games or roster, or mend the list",
        (AddRoster, Kind::Failed | Kind::Ignored) => ", and a list of players goes in --roster",
        (AddRoster, _) => "; --roster takes it",
        (TakeTiebreaks, _) => "; --with-tiebreaks takes them in",
        (LeaveOutKinds, _) => "; --without leaves them out",
        (CheckGames, _) => "; `touchstone games --all` lists them",
        (Analyse, Kind::Unanalysed) => {
            ". `touchstone analyze --player` fills them in, with the engine that made the analysis"
        }
        (Analyse, _) => "; `touchstone analyze` makes those",
        (AnalyseAgain(None), _) => "; `touchstone analyze --again` analyses afresh",
        (AnalyseAgain(Some(plan)), _) => {
            return format!("; first run `touchstone analyze --again --plan {plan}` on it");
        }
        (Calibrate, _) => "; `touchstone calibrate` makes one",
        (NameFit, Kind::BadRequest) => {
            "; give --sigma and --c too, or make a fit with `touchstone calibrate` and pass it with --fit"
        }
        (NameFit, _) => "; name it with --fit",
        (NameStart, _) => ", with --continue-from",
        (InstallEngine, Kind::Remark) => {
            ". `touchstone engine install` fetches a fast Stockfish, though not for analysis that this one began"
        }
        (InstallEngine, _) => {
            ". `touchstone engine install` fetches Stockfish; or name a UCI engine with --engine PATH"
        }
        (NameEngine, _) => "; give --engine the path of the right engine",
        (NameDownload, _) => {
            ". Install it yourself and name it with --engine, or give the address of a copy with --from"
        }
        (PassUciArgument, _) => "; some engines need --engine-arg=--uci",
        (RaiseTimeout, _) => " (--engine-timeout sets this limit)",
        (LimitNodes, _) => "; give it --second-nodes, such as 800",
        (MoveCache, _) => ". Choose another folder with --cache DIR; a new cache costs only time",
        (MoveData, _) => "; choose another folder with --data DIR",
        (ChangePort, _) => "; choose another with --port N, or 0 for any",
        (DeeperPlan, Kind::FormerPlan) => ": give --plan full",
        (DeeperPlan, _) => "; --plan full sees furthest",
        (CalibrateOnField, Kind::RatingsRescaled) => {
            ". `screen --calibrate-on-field` does without that assumption"
        }
        (CalibrateOnField, _) => {
            ". Use a fit that has not seen them; `screen --calibrate-on-field` makes one"
        }
        (DropOffset, _) => "; leave out --offset",
        (DropParameters, _) => ". Leave out --sigma and --c for one",
        (UseUnseen, Kind::SeenByStart) => "; draw others with --unseen-by, or use --keep-map",
        (UseUnseen, _) => "; --folds K tests on unseen ones only",
        (Validate, _) => "; test them with `touchstone validate`",
        // No flag does this, and the message says how to mend the file.
        (ExchangeNames, _) => "",
        (GetFit(way), _) => {
            let own_fit =
                "make a fit of your own with `touchstone calibrate RATED-GAMES.pgn --output my-fit.json`";
            return format!(". {} You can also {own_fit}, and pass it with --fit", to_a_fit(way));
        }
        (GetFollowUpFit { has_other_engine }, _) => {
            let again = if *has_other_engine { format!("{AGAIN} ") } else { String::new() };
            return format!(". {again}`touchstone calibrate` makes a fit of your own, for --follow-up-fit");
        }
    };
    words.to_owned()
}

/// Why a group of players would get no z, and what to do about it.
pub(super) fn for_field(reason: &Problem, [low, high]: [f64; 2]) -> (String, &'static str) {
    match (reason.kind, &reason.remedy) {
        (Kind::NoRating, _) => (
            "No rating".to_owned(),
            "Give the event's start list or FIDE's rating list with --roster. Failing that, `screen` compares them with the \
             middle of the field, if 20 others are rated.",
        ),
        (Kind::RatingOutsideFit, _) => (
            format!("A rating outside {low:.0} to {high:.0}"),
            "If it is wrong, give the right one in a --roster, with --ratings-from roster. Otherwise `screen --calibrate-on-field` can serve, with 30 rated players.",
        ),
        (_, Some(Remedy::KeepSpeed(_))) => (
            "Bullet games".to_owned(),
            "Leave those out with --only-speed, or state the speed with --time-control if it was misread.",
        ),
        (Kind::RatingsDiffer, _) => (
            "Ratings far apart within one event".to_owned(),
            "Give the right one in a --roster, with --ratings-from roster.",
        ),
        (Kind::FewTurns, _) => {
            (format!("Fewer than {LEAST_TURNS} moves after the opening"), "Add more of their games.")
        }
        _ => (worded(reason), ""),
    }
}

fn to_a_fit(way: &WayToFit) -> String {
    let under = |plan: &Option<&str>| plan.map(|plan| format!(" under --plan {plan}")).unwrap_or_default();
    match way {
        WayToFit::Fit(name) => format!("The shipped fit {name} does hold: use --fit {name}, and no --model."),
        WayToFit::Plan(plan, others) => {
            let others = others.as_ref().map(|others| format!(" {others}. {AGAIN}")).unwrap_or_default();
            format!("This engine has a fit under the plan `{plan}`: use --plan {plan}.{others}")
        }
        WayToFit::UsualOptions(plan) => {
            format!(
                "With its usual options this engine has a fit{}: leave out --engine-option. {AGAIN}",
                under(plan)
            )
        }
        WayToFit::Install(engine, plan) => {
            format!("`touchstone engine install` fetches {engine}, which has a fit{}. {AGAIN}", under(plan))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::Judge;
    use crate::engine::Plan;
    use crate::fit::{applicability::way_to_a_shipped_fit, catalogue};

    #[test]
    fn the_remedy_is_never_to_get_the_engine_in_use() {
        let engine = |name| catalogue::named(name).unwrap().engine();
        let remedy = |engine, plan| to_a_fit(&way_to_a_shipped_fit(&Judge { engine, plan }));
        let (mut other, mut tuned) = (engine("sf17.1-screen"), engine("sf17.1-screen"));
        other.name = "Stockfish 16".to_owned();
        tuned.options.insert("Hash".to_owned(), "64".to_owned());
        let former = || {
            let mut plan = Plan::full();
            plan.candidates = None;
            plan
        };
        let cases = [
            (remedy(engine("sf17.1-screen"), Plan::full()), "use --fit sf17.1-full", false),
            (remedy(engine("sf15.1-screen"), former()), "use --plan full", false),
            (remedy(engine("sf17.1-screen"), Plan::screen()), "use --fit sf17.1-screen", false),
            (remedy(tuned.clone(), Plan::screen()), "has a fit: leave out --engine-option", false),
            (remedy(tuned, former()), "under --plan screen: leave out --engine-option", false),
            (remedy(other.clone(), Plan::screen()), "17.1, which has a fit.", true),
            (remedy(other, former()), "17.1, which has a fit under --plan screen", true),
        ];
        for (remedy, advice, installs) in cases {
            assert!(remedy.contains(advice) && remedy.contains("engine install") == installs, "{remedy}");
        }
    }
}
