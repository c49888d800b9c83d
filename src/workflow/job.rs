//! Runs a job on a thread of its own, and carries its events to the caller's.

use std::any::Any;
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use tempfile::TempDir;

use super::{Cancel, Digest, Error, Event, Stage};
use crate::analysis::{Corpus, problems};
use crate::assess::Assessment;
use crate::cancel::Cancelled;
use crate::fit::Fit;
use crate::games::{case_file::CaseFile, correction::Logged, source};
use crate::problem::{Kind, Problem, Severity};
use crate::store::SeasonNotes;
use crate::web::{Client, News};

/// How often the caller's thread looks at whether the job is cancelled.
const POLL: Duration = Duration::from_millis(50);
/// How long it then waits for the job's thread to end.
const GRACE: Duration = Duration::from_millis(500);

/// What a job gives back.
#[derive(Debug)]
#[non_exhaustive]
pub struct Outcome<T> {
    /// The answer.
    pub result: T,
    /// Every warning that the listener heard, in order.
    pub warnings: Vec<Problem>,
    /// What the result was computed from.
    pub sources: Sources,
}

/// The files and fits behind a result.
#[derive(Debug, Default)]
pub struct Sources {
    files: Vec<PathBuf>,
    fits: Vec<Fit>,
    /// The folders of the files that were fetched or unpacked, which are deleted with this.
    pub(super) downloads: Vec<TempDir>,
    pub(crate) papers: Papers,
}

/// What the user has said of the games, beside the games themselves.
#[derive(Clone, Debug, Default)]
pub(crate) struct Papers {
    /// The name that they have given the event.
    pub title: Option<String>,
    /// The corrections that apply, in words.
    pub corrections: Vec<String>,
    pub log: Vec<Logged>,
    pub cases: Vec<CaseFile>,
    pub season: SeasonNotes,
}

impl Sources {
    /// A digest of each input file, roster and fit, by which anyone can check that they have the same.
    /// This reads the files again, so call it before they change.
    pub fn digests(&self) -> Vec<Digest> {
        let files = self.files.iter().flat_map(|path| source::digests(path));
        files.chain(self.fits.iter().map(Fit::digest)).collect()
    }
}

/// A running job's link to its caller.
pub(crate) struct Job {
    pub cancel: Cancel,
    listener: Box<dyn Fn(Event) + Send + Sync>,
    sources: Mutex<Sources>,
}

impl Job {
    /// A job for a caller that has a thread for it already. Any thread may call the `listener`.
    pub fn new(cancel: Cancel, listener: impl Fn(Event) + Send + Sync + 'static) -> Job {
        Job { cancel, listener: Box::new(listener), sources: Mutex::default() }
    }

    fn send(&self, event: Event) {
        (self.listener)(event);
    }

    /// Makes requests to the web that stop with the job, and whose progress is the job's.
    pub fn with_client<T>(&self, requests: impl FnOnce(&Client<'_>) -> T) -> T {
        let progress = self.possible_stage(Stage::Other("megabytes".to_owned()));
        let listener = |news| match news {
            News::Pausing(pause) => {
                self.note(format!("the server asks for a pause; waiting {:.0} s", pause.as_secs_f64()))
            }
            News::Received(done, Some(total)) => progress((done >> 20) as usize, (total >> 20) as usize),
            News::Received(_, None) => {}
        };
        requests(&Client { cancel: &self.cancel, listener: &listener, token: None })
    }

    /// Begins a stage, unless the job is cancelled.
    pub fn begin(&self, stage: Stage) -> Result<(), Cancelled> {
        self.cancel.check().map(|()| self.send(Event::Stage(stage)))
    }

    /// The same, and returns what to call with the stage's progress.
    pub fn stage(&self, stage: Stage) -> Result<impl Fn(usize, usize) + Sync + use<'_>, Cancelled> {
        self.begin(stage.clone())?;
        Ok(move |done, total| self.send(Event::Progress { stage: stage.clone(), done, total }))
    }

    /// The same for a stage that may not come: it begins with its first progress.
    pub fn possible_stage(&self, stage: Stage) -> impl Fn(usize, usize) + Sync + use<'_> {
        let begun = std::sync::Once::new();
        move |done, total| {
            begun.call_once(|| self.send(Event::Stage(stage.clone())));
            self.send(Event::Progress { stage: stage.clone(), done, total });
        }
    }

    /// Tells the listener of problems, each as a note or a warning by its severity.
    pub fn report(&self, problems: impl IntoIterator<Item = Problem>) {
        for problem in problems {
            let event = if problem.severity() == Severity::Note { Event::Note } else { Event::Warning };
            self.send(event(problem));
        }
    }

    pub fn note(&self, note: impl Into<String>) {
        self.warn(Kind::Remark, note);
    }

    pub fn warn(&self, kind: Kind, message: impl Into<String>) {
        self.report([Problem::new(kind, message)]);
    }

    pub fn warn_of_notices(&self, corpus: &Corpus) {
        self.report(corpus.notices().iter().cloned().map(|notice| match notice.kind {
            Kind::Broken => notice.after("skipped "),
            Kind::Ignored => notice.after("passed over "),
            _ => notice,
        }));
    }

    pub fn warn_of_failures(&self, turns: &[Problem]) {
        self.report(turns.iter().map(|turn| turn.clone().after("could not analyse ")));
    }

    pub fn warn_of_result(&self, problems: &[Problem]) {
        let mut problems = problems.to_vec();
        problems.iter_mut().for_each(|problem| problem.limits_result = true);
        self.report(problems);
    }

    pub fn warn_of_player(&self, Assessment { player, warnings, .. }: &Assessment) {
        self.warn_of_result(&Vec::from_iter(
            warnings.iter().map(|own| own.clone().after(format!("{player}: "))),
        ));
    }

    /// Warns of what a result for all players must say of its input, and returns it.
    pub fn sum_up_input(&self, corpus: &Corpus) -> Vec<Problem> {
        let found = problems::of_result(corpus, None);
        self.warn_of_result(&found);
        found
    }

    pub fn with_sources<T>(&self, action: impl FnOnce(&mut Sources) -> T) -> T {
        action(&mut self.sources.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub fn record_files(&self, files: impl IntoIterator<Item = PathBuf>) {
        self.with_sources(|sources| sources.files.extend(files));
    }

    pub fn record_fit(&self, fit: &Fit) {
        self.with_sources(|Sources { fits, .. }| {
            if fits.iter().all(|own| own.id != fit.id) {
                fits.push(fit.clone());
            }
        });
    }
}

/// Stops a job whose caller has gone, as it has when the listener panics.
struct CancelOnDrop(Cancel);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

/// Does `work` on another thread, so that the caller is free again soon after `cancel`, whatever
/// the work is in the middle of.
pub(crate) fn run<T: Send + 'static>(
    cancel: &Cancel,
    mut listener: impl FnMut(Event),
    work: impl FnOnce(&Job) -> anyhow::Result<T> + Send + 'static,
) -> Result<Outcome<T>, Error> {
    let Outcome { result, warnings, sources } =
        supervise(cancel, &mut listener, Box::new(|job| Ok(Box::new(work(job)?))))?;
    Ok(Outcome { result: *result.downcast().expect("it is what `work` gave"), warnings, sources })
}

/// Work that hides its type, so that the threads and channels around it are compiled once, and not for every job.
type AnyWork = Box<dyn FnOnce(&Job) -> anyhow::Result<Box<dyn Any + Send>> + Send>;

fn supervise(
    cancel: &Cancel,
    listener: &mut dyn FnMut(Event),
    work: AnyWork,
) -> Result<Outcome<Box<dyn Any + Send>>, Error> {
    // The job has a switch of its own, since the caller's may be shared with other jobs.
    let (switch, (sender, events)) = (CancelOnDrop(Cancel::default()), mpsc::channel());
    // Sending fails only once the caller has left a cancelled job.
    let job = Job::new(switch.0.clone(), move |event| drop(sender.send(event)));
    let threads = rayon::current_num_threads();
    let worker = thread::Builder::new().spawn(move || {
        // A pool of its own, since the callers may be the very threads of the global one, all waiting here.
        let result = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?.install(|| work(&job))?;
        Ok((result, job.with_sources(std::mem::take)))
    });
    let worker =
        worker.map_err(|error| Error::of(anyhow::Error::new(error).context("cannot start a thread")))?;

    let (mut warnings, mut cancelled_at) = (Vec::new(), None);
    loop {
        match events.recv_timeout(POLL) {
            Ok(event) if cancelled_at.is_none() => {
                if let Event::Warning(warning) = &event {
                    warnings.push(warning.clone());
                }
                listener(event);
            }
            Ok(_) | Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
        if cancel.check().is_err() {
            switch.0.cancel();
            if cancelled_at.get_or_insert_with(Instant::now).elapsed() >= GRACE {
                return Err(Error::cancelled());
            }
        }
    }
    let finished = worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    cancel.check().map_err(|Cancelled| Error::cancelled())?;
    finished.map(|(result, sources)| Outcome { result, warnings, sources }).map_err(Error::of)
}

/// Gives a request its public `run`, which calls its `work`.
macro_rules! runs {
    ($request:ty => $result:ty) => {
        impl $request {
            /// Runs the job, and hands each event to `listener` on this thread.
            ///
            /// # Errors
            /// If the job is cancelled, the request is impossible, or the games, the engine or the fit cannot serve it.
            pub fn run(
                &self,
                cancel: &$crate::workflow::Cancel,
                listener: impl FnMut($crate::workflow::Event),
            ) -> Result<$crate::workflow::Outcome<$result>, $crate::workflow::Error> {
                let request = self.clone();
                $crate::workflow::job::run(cancel, listener, move |job| request.work(job))
            }
        }
    };
}
pub(super) use runs;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::workflow::ErrorKind;

    #[test]
    fn cancelling_frees_the_caller_even_from_work_that_never_looks() {
        let (cancel, (release, held)) = (Cancel::default(), mpsc::channel::<()>());
        let work = move |job: &Job| {
            job.note("begun");
            Ok(held.recv())
        };
        assert_eq!(run(&cancel, |_| cancel.cancel(), work).unwrap_err().kind(), ErrorKind::Cancelled);
        assert!(release.send(()).is_ok(), "the work was still waiting");
    }

    #[test]
    fn a_listener_that_panics_stops_the_job_but_not_the_callers_other_jobs() {
        let (cancel, (hand_over, switches)) = (Cancel::default(), mpsc::channel());
        let work = move |job: &Job| {
            hand_over.send(job.cancel.clone())?;
            job.note("begun");
            Ok(())
        };
        assert!(
            std::panic::catch_unwind(|| run(&cancel, |_| panic!("in the listener"), work).is_ok()).is_err()
        );
        assert!(switches.recv().unwrap().check().is_err() && cancel.check().is_ok());
    }
}
