//! Runs a job, and prints its progress, warnings and notes on standard error.

use indexmap::IndexMap;

use super::console::say;
use super::offer::{OfferTaken, offer};
use super::progress::ProgressDisplay;
use super::remedy::worded;
use crate::plural::count;
use crate::problem::{Kind, Problem, Severity, Subject};
use crate::workflow::{self, Cancel, Error, Event, Job, Outcome, Stage};

/// Of each kind, only so many warnings in a row are printed.
const MOST_WARNINGS: usize = 10;
const GAMES_LISTS: &str = "`touchstone games --all` lists them";

#[derive(Default)]
pub(super) struct Listener {
    /// Set where the user hears in another way of what was skipped or odd in the input.
    hides_notices: bool,
    /// The problems since the last other event, which wait so that they can be grouped.
    held: IndexMap<Kind, Vec<Problem>>,
    progress: Option<(Stage, ProgressDisplay)>,
}

/// Runs one of the public jobs, given its `run` method.
pub(super) fn run<T>(
    job: impl FnOnce(&Cancel, &mut dyn FnMut(Event)) -> Result<Outcome<T>, Error>,
) -> anyhow::Result<Outcome<T>> {
    Listener::default().run(job)
}

/// Runs one of the jobs that only the command line has.
pub(super) fn run_tool<T: Send + 'static>(
    work: impl FnOnce(&Job) -> anyhow::Result<T> + Send + 'static,
) -> anyhow::Result<Outcome<T>> {
    Listener::default().run_tool(work)
}

impl Listener {
    pub fn new(hides_notices: bool) -> Listener {
        Listener { hides_notices, ..Listener::default() }
    }

    pub fn run<T>(
        mut self,
        job: impl FnOnce(&Cancel, &mut dyn FnMut(Event)) -> Result<Outcome<T>, Error>,
    ) -> anyhow::Result<Outcome<T>> {
        // Ctrl-C ends the whole process, and the engines with it. Only taking the offer of an engine cancels.
        let (cancel, mut is_offer_taken) = (Cancel::default(), false);
        let outcome = job(&cancel, &mut |event| {
            let lacks_engine =
                matches!(&event, Event::Warning(problem) if problem.kind == Kind::NoEngineWithFit);
            self.hear(event);
            if lacks_engine {
                self.print_held();
                is_offer_taken = offer();
                if is_offer_taken {
                    cancel.cancel();
                }
            }
        });
        self.print_held();
        anyhow::ensure!(!is_offer_taken, OfferTaken);
        Ok(outcome?)
    }

    pub fn run_tool<T: Send + 'static>(
        self,
        work: impl FnOnce(&Job) -> anyhow::Result<T> + Send + 'static,
    ) -> anyhow::Result<Outcome<T>> {
        self.run(|cancel, listener| workflow::run(cancel, listener, work))
    }

    fn hear(&mut self, event: Event) {
        if !matches!(event, Event::Progress { .. }) {
            self.progress = None;
        }
        match event {
            Event::Stage(_) => self.print_held(),
            Event::Progress { stage, done, total } => {
                self.print_held();
                self.progress.take_if(|(shown, _)| *shown != stage);
                let (_, progress) = self.progress.get_or_insert_with(|| (stage.clone(), progress_of(&stage)));
                progress.set(done, total);
            }
            Event::Note(note) if note.kind == Kind::Remark => {
                self.print_held();
                say("note", &worded(&note));
            }
            // Those that limit the result are printed with it.
            Event::Warning(problem) | Event::Note(problem) => {
                if !(problem.limits_result || self.hides_notices && problem.place().is_some()) {
                    self.held.entry(problem.kind).or_default().push(problem);
                }
            }
        }
    }

    fn print_held(&mut self) {
        for (kind, problems) in self.held.drain(..) {
            let games = count(problems.len(), "game");
            match kind {
                Kind::Clocks => {
                    say("note", &format!("clock readings are missing or wrong in {games}; {GAMES_LISTS}"))
                }
                Kind::Duplicate => say("note", &format!("{games} listed twice, and counted once")),
                Kind::NotInGames => say_first(&problems, "check their spellings and FIDE ids"),
                Kind::Identity => say_first(&problems, "select an event or a player to see theirs"),
                Kind::EngineFailed => say_first(&problems, "`touchstone analyze --json` lists them"),
                _ if problems[0].subject == Subject::Everyone => say_first(&problems, "mend these first"),
                _ => say_first(&problems, GAMES_LISTS),
            }
        }
    }
}

fn say_first(problems: &[Problem], advice: &str) {
    let label = if problems[0].severity() == Severity::Note { "note" } else { "warning" };
    problems.iter().take(MOST_WARNINGS).for_each(|problem| say(label, &worded(problem)));
    if problems.len() > MOST_WARNINGS {
        say(label, &format!("and {} more; {advice}", problems.len() - MOST_WARNINGS));
    }
}

fn progress_of(stage: &Stage) -> ProgressDisplay {
    match stage {
        Stage::Searching => ProgressDisplay::of_searches("positions"),
        Stage::SearchingLongLines => ProgressDisplay::of_searches("long lines"),
        Stage::Rechecking => ProgressDisplay::of_searches("values that jumped"),
        Stage::SearchingCandidates => ProgressDisplay::of_searches("positions' candidate moves"),
        Stage::SearchingSecondEngine => ProgressDisplay::of_searches("positions for the second engine"),
        Stage::Reading => ProgressDisplay::new("games"),
        Stage::Calibrating => ProgressDisplay::new("fits"),
        Stage::CrossValidating => ProgressDisplay::new("folds"),
        Stage::Scoring => ProgressDisplay::new("players"),
        Stage::Other(counted) => ProgressDisplay::new(counted),
    }
}
