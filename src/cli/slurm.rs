//! Running the shards of an analysis as a Slurm job array. See `docs/clusters.md`.
//!
//! Each task repeats the command that submitted it, and learns from its environment which shard
//! is its own. All state is in the shards' folder, so the same command takes up an interrupted run.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, bail, ensure};

use super::{console, file, progress::ProgressDisplay};
use crate::analysis::shard::spans;
use crate::plural::count;

/// Tells a task the shards' folder.
const FOLDER: &str = "TOUCHSTONE_SHARDS";
/// The file in that folder with the name of the cluster that has the jobs. It is empty for the local one.
const CLUSTER: &str = "cluster";
const SUBMISSIONS: usize = 3;
/// How long a scheduler that does not answer is waited for.
const OUTAGE: Duration = Duration::from_secs(600);

/// The files of one shard. It shares none, not even a cache: SQLite's locks are not safe across machines.
pub(super) struct Task {
    pub index: usize,
    pub output: PathBuf,
    pub cache: PathBuf,
}

impl Task {
    fn new(folder: &Path, index: usize) -> Task {
        Task {
            index,
            output: folder.join(format!("{index}.jsonl.zst")),
            cache: folder.join(format!("{index}.cache")),
        }
    }

    /// The task that this process is, if it is one. Its cache goes into `caches`, or else beside its output.
    pub fn current(caches: Option<&Path>) -> Option<Task> {
        let index = std::env::var("SLURM_ARRAY_TASK_ID").ok()?.parse().ok()?;
        let folder = PathBuf::from(std::env::var_os(FOLDER)?);
        let name = format!("{}-{index}", folder.file_name()?.to_str()?.trim_start_matches('.'));
        let task = Task::new(&folder, index);
        Some(Task { cache: caches.map_or(task.cache, |caches| caches.join(name)), ..task })
    }
}

pub(super) struct Array<'a> {
    folder: PathBuf,
    name: String,
    shards: usize,
    cores: usize,
    sbatch: &'a [String],
}

fn run(command: &mut Command) -> anyhow::Result<String> {
    let program = command.get_program().to_string_lossy().into_owned();
    let output = command
        .stdin(Stdio::null())
        .output()
        .with_context(|| format!("cannot run {program}; is this a Slurm login node?"))?;
    ensure!(output.status.success(), "{program} failed: {}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// The user's options for `sbatch` without any `--array`, and the limit on running tasks that one had, such as `%20`.
/// The indices are ours to give, and would otherwise replace the limit too.
fn split_throttle(options: &[String]) -> (Vec<&String>, String) {
    let (mut others, mut array, mut options) =
        (Vec::new(), std::env::var("SBATCH_ARRAY_INX").ok(), options.iter());
    while let Some(option) = options.next() {
        match option.strip_prefix("--array").or(option.strip_prefix("-a")) {
            Some("") => array = options.next().cloned(),
            Some(value) => array = Some(value.to_owned()),
            None => others.push(option),
        }
    }
    (others, array.and_then(|array| Some(array[array.find('%')?..].to_owned())).unwrap_or_default())
}

impl<'a> Array<'a> {
    /// `work` tells apart whatever would give other shards, so that stale ones are never merged.
    pub fn new(
        output: &Path,
        work: &str,
        shards: usize,
        cores: usize,
        sbatch: &'a [String],
    ) -> anyhow::Result<Array<'a>> {
        let output = std::path::absolute(output)?;
        let name = format!(
            "touchstone-{}",
            &blake3::hash(format!("{} {work} {shards}", output.display()).as_bytes()).to_hex()[..8]
        );
        // Hidden, so that the shards are no input to each other when the output is in an input's folder.
        Ok(Array { folder: output.with_file_name(format!(".{name}")), name, shards, cores, sbatch })
    }

    pub fn outputs(&self) -> Vec<PathBuf> {
        (1..=self.shards).map(|index| Task::new(&self.folder, index).output).collect()
    }

    fn missing(&self) -> Vec<usize> {
        (1..).zip(self.outputs()).filter(|(_, output)| !output.exists()).map(|(index, _)| index).collect()
    }

    fn script(&self) -> anyhow::Result<String> {
        let quoted = |word: &std::ffi::OsStr| {
            let word =
                word.to_str().with_context(|| format!("{} is not UTF-8; rename it", word.display()))?;
            anyhow::Ok(shlex::try_quote(word)?.into_owned())
        };
        let words =
            [std::env::current_exe()?.into_os_string()].into_iter().chain(std::env::args_os().skip(1));
        Ok(format!(
            "#!/bin/sh\ncd {} || exit\nexport {FOLDER}={}\nexec {}\n",
            quoted(std::env::current_dir()?.as_os_str())?,
            quoted(self.folder.as_os_str())?,
            words.map(|word| quoted(&word)).collect::<Result<Vec<_>, _>>()?.join(" ")
        ))
    }

    fn submit(&self, shards: &[usize]) -> anyhow::Result<()> {
        let script = self.folder.join("task.sh");
        std::fs::create_dir_all(&self.folder)
            .with_context(|| format!("cannot make {}", self.folder.display()))?;
        file::write_text(&script, &self.script()?)?;
        let mut sbatch = Command::new("sbatch");
        let (options, throttle) = split_throttle(self.sbatch);
        sbatch.arg(format!("--cpus-per-task={}", self.cores)).args(options);
        sbatch.args(["--parsable", "--open-mode=append", "--job-name", &self.name]);
        sbatch.arg(format!("--array={}{throttle}", spans(shards).join(",")));
        sbatch.arg(format!("--output={}/%a.log", self.folder.to_string_lossy().replace('%', "%%")));
        let answer = run(sbatch.arg(script))?;
        // A site's filter may print something first.
        let answer = answer.lines().last().unwrap_or_default();
        let (job, cluster) = answer.split_once(';').unwrap_or((answer, ""));
        file::write_text(&self.folder.join(CLUSTER), cluster)?;
        let stop = Vec::from_iter(["scancel".to_owned()].into_iter().chain(self.selection())).join(" ");
        console::say(
            "note",
            &format!("submitted {} as job {job}; `{stop}` stops it", count(shards.len(), "shard")),
        );
        Ok(())
    }

    /// The options by which `squeue` and `scancel` find the jobs, on the cluster that took the last submission.
    fn selection(&self) -> Vec<String> {
        let cluster = std::fs::read_to_string(self.folder.join(CLUSTER)).ok().filter(|name| !name.is_empty());
        cluster
            .map(|name| format!("--clusters={name}"))
            .into_iter()
            .chain([format!("--name={}", self.name)])
            .collect()
    }

    fn is_queued(&self) -> anyhow::Result<bool> {
        let mut squeue = Command::new("squeue");
        // These hold the user's own filters, and would hide a live job or show an ended one.
        let is_filter = |name: &str| {
            name.starts_with("SQUEUE_") || name == "SLURM_CLUSTERS" && self.folder.join(CLUSTER).exists()
        };
        for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_filter)) {
            squeue.env_remove(name);
        }
        let jobs = run(squeue.args(["--noheader", "--all", "--format=%i"]).args(self.selection()))?;
        // A cluster's name comes as a heading, whatever is asked.
        Ok(jobs.lines().any(|line| line.trim_start().starts_with(|c: char| c.is_ascii_digit())))
    }

    /// Asks ever less often, since every question costs the scheduler something.
    fn wait(&self, progress: &mut ProgressDisplay) -> anyhow::Result<()> {
        let (began, mut answered) = (Instant::now(), Instant::now());
        loop {
            progress.set(self.shards - self.missing().len(), self.shards);
            match self.is_queued() {
                Ok(false) => return Ok(()),
                Ok(true) => answered = Instant::now(),
                Err(error) if answered.elapsed() > OUTAGE => {
                    return Err(error.context("run the command again to go on"));
                }
                Err(_) => {}
            }
            std::thread::sleep(
                (began.elapsed() / 10).clamp(Duration::from_millis(200), Duration::from_secs(30)),
            );
        }
    }

    /// Returns once every shard has its file.
    pub fn complete(&self) -> anyhow::Result<()> {
        let mut progress = ProgressDisplay::new("shards");
        if self.is_queued()? {
            console::say("note", "waiting for the shards that were submitted before");
            self.wait(&mut progress)?;
        }
        for submission in 0..=SUBMISSIONS {
            let missing = self.missing();
            let Some(first) = missing.first() else { break };
            let failed =
                format!("{} did not finish ({})", count(missing.len(), "shard"), spans(&missing).join(", "));
            let log = self.folder.join(format!("{first}.log"));
            if submission == SUBMISSIONS {
                let text = std::fs::read_to_string(&log).unwrap_or_default();
                bail!(
                    "{failed} in {SUBMISSIONS} tries. The work so far is kept, and the same command goes on with it. {} ends: {}",
                    log.display(),
                    text.lines().last().unwrap_or("(nothing)")
                );
            } else if submission > 0 {
                console::warn(&format!("{failed}; see {}", log.display()));
            }
            self.submit(&missing)?;
            self.wait(&mut progress)?;
        }
        Ok(())
    }

    pub fn clean_up(self) {
        if let Err(error) = std::fs::remove_dir_all(&self.folder) {
            console::warn(&format!(
                "{} is no longer needed, but cannot be removed: {error}",
                self.folder.display()
            ));
        }
    }
}
