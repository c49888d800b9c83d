//! Runs a job, and prints its progress, warnings and notes on standard error.

use indexmap::IndexMap;

use super::console::{say, warn};
use super::engine;
use super::progress::ProgressDisplay;
use crate::analysis::NoticeKind;
use crate::plural::count;
use crate::workflow::{self, Cancel, Error, Event, Job, JobWarning, NO_ENGINE_WITH_FIT, Outcome, Stage};

/// Of each kind, only so many warnings in a row are printed.
const MOST_WARNINGS: usize = 10;
const GAMES_LISTS: &str = "`touchstone games --all` lists them";

/// The warnings that are printed together.
#[derive(PartialEq, Eq, Hash)]
enum Group {
    Input(NoticeKind),
    /// With advice on finding those that are not printed.
    Other(&'static str),
}

#[derive(Default)]
pub(super) struct Listener {
    /// Set where the user hears in another way of what was skipped or odd in the input.
    hides_notices: bool,
    /// The warnings since the last other event, which wait so that they can be grouped.
    held: IndexMap<Group, Vec<String>>,
    progress: Option<(Stage, ProgressDisplay)>,
}

/// Runs one of the public jobs, given its `run` method.
pub(super) fn run<T>(
    job: impl FnOnce(&Cancel, &mut dyn FnMut(Event)) -> Result<Outcome<T>, Error>,
) -> Result<Outcome<T>, Error> {
    Listener::default().run(job)
}

/// Runs one of the jobs that only the command line has.
pub(super) fn run_tool<T: Send + 'static>(
    work: impl FnOnce(&Job) -> anyhow::Result<T> + Send + 'static,
) -> Result<Outcome<T>, Error> {
    Listener::default().run_tool(work)
}

impl Listener {
    pub fn new(hides_notices: bool) -> Listener {
        Listener { hides_notices, ..Listener::default() }
    }

    pub fn run<T>(
        mut self,
        job: impl FnOnce(&Cancel, &mut dyn FnMut(Event)) -> Result<Outcome<T>, Error>,
    ) -> Result<Outcome<T>, Error> {
        // Ctrl-C ends the whole process, and the engines with it. Only taking the offer of an engine cancels.
        let cancel = Cancel::default();
        let outcome = job(&cancel, &mut |event| {
            let lacks_engine = matches!(&event, Event::Warning(JobWarning::Data(caveat)) if caveat.code == NO_ENGINE_WITH_FIT);
            self.hear(event);
            if lacks_engine {
                self.print_held();
                if engine::offer() {
                    cancel.cancel();
                }
            }
        });
        self.print_held();
        outcome
    }

    pub fn run_tool<T: Send + 'static>(
        self,
        work: impl FnOnce(&Job) -> anyhow::Result<T> + Send + 'static,
    ) -> Result<Outcome<T>, Error> {
        self.run(|cancel, listener| workflow::run(cancel, listener, work))
    }

    fn hear(&mut self, event: Event) {
        if !matches!(event, Event::Progress { .. }) {
            self.progress = None;
        }
        if !matches!(event, Event::Warning(_)) {
            self.print_held();
        }
        match event {
            Event::Stage(_) => {}
            Event::Progress { stage, done, total } => {
                self.progress.take_if(|(shown, _)| *shown != stage);
                let (_, progress) = self.progress.get_or_insert_with(|| (stage.clone(), progress_of(&stage)));
                progress.set(done, total);
            }
            Event::Warning(warning) => self.hold(&warning),
            Event::Note(note) => say("note", &note),
        }
    }

    fn hold(&mut self, warning: &JobWarning) {
        let group = match warning {
            JobWarning::Input(_) if self.hides_notices => return,
            JobWarning::Input(notice) => Group::Input(notice.kind),
            JobWarning::Roster(_) => Group::Other("check their spellings and FIDE ids"),
            JobWarning::Selection(_) => Group::Other("select an event or a player to see theirs"),
            JobWarning::Engine(_) => Group::Other("`touchstone analyze --json` lists them"),
            JobWarning::Data(_) => Group::Other("mend these first"),
            // These are printed with the result.
            JobWarning::Result(_) | JobWarning::Player(..) => return,
        };
        self.held.entry(group).or_default().push(warning.to_string());
    }

    fn print_held(&mut self) {
        for (group, warnings) in self.held.drain(..) {
            let games = count(warnings.len(), "game");
            match group {
                Group::Input(NoticeKind::Clocks) => {
                    say("note", &format!("clock readings are missing or wrong in {games}; {GAMES_LISTS}"))
                }
                Group::Input(NoticeKind::Duplicate) => {
                    say("note", &format!("{games} listed twice, and counted once"))
                }
                Group::Input(_) => warn_of_first(&warnings, GAMES_LISTS),
                Group::Other(advice) => warn_of_first(&warnings, advice),
            }
        }
    }
}

fn warn_of_first(warnings: &[String], advice: &str) {
    warnings.iter().take(MOST_WARNINGS).for_each(|warning| warn(warning));
    if warnings.len() > MOST_WARNINGS {
        warn(&format!("and {} more; {advice}", warnings.len() - MOST_WARNINGS));
    }
}

fn progress_of(stage: &Stage) -> ProgressDisplay {
    match stage {
        Stage::Searching => ProgressDisplay::of_searches("positions"),
        Stage::SearchingLongLines => ProgressDisplay::of_searches("long lines"),
        Stage::Rechecking => ProgressDisplay::of_searches("values that jumped"),
        Stage::SearchingCandidates => ProgressDisplay::of_searches("positions' candidate moves"),
        Stage::SearchingMirrored => ProgressDisplay::of_searches("mirrored positions"),
        Stage::SearchingSecondEngine => ProgressDisplay::of_searches("positions for the second engine"),
        Stage::Reading => ProgressDisplay::new("games"),
        Stage::Calibrating => ProgressDisplay::new("fits"),
        Stage::CrossValidating => ProgressDisplay::new("folds"),
        Stage::Scoring => ProgressDisplay::new("players"),
        Stage::Other(counted) => ProgressDisplay::new(counted),
    }
}
