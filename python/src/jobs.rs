//! Each job's request, and its result as JSON.

use std::fs::File;
use std::io::{BufWriter, Write};

use anyhow::{Context, anyhow, bail};
use serde::Serialize;
use serde_json::json;
use touchstone::workflow::{
    Analyse, Assess, Cancel, Check, EstimateSkill, Event, Export, Outcome, Predict, Rate, Screen, Validate,
};

use crate::options::Options;

pub fn run(
    job: &str,
    options: Options,
    cancel: &Cancel,
    listener: &mut dyn FnMut(Event),
) -> anyhow::Result<String> {
    let (games, engine, rules) = (options.games()?, options.engine()?, options.rules());
    let rating = options.rating.map(|[rating, _]| rating);
    Ok(match job {
        "check" => {
            let mut request = Check::new(games);
            request.fit = options.fit()?;
            reported(request.run(cancel, listener)?)?
        }
        "analyse" => {
            let mut request = Analyse::new(games);
            (request.engine, request.second_engines) = (engine, options.second_engines());
            let Outcome { result: found, mut warnings, .. } = request.run(cancel, listener)?;
            warnings.retain(|own| own.limits_result);
            found.save(&options.output)?;
            let (games, turns, work) =
                (found.corpus.games().len(), found.corpus.analysed_turns(), &found.work);
            json!({ "games": games, "turns": turns, "searched": work.searched, "cached": work.cached, "failed": work.failures, "warnings": warnings }).to_string()
        }
        "assess" => {
            let mut request =
                Assess::new(games, options.player.clone().context("name the player to assess")?);
            (request.engine, request.rules, request.expectation) = (engine, rules, options.expectation()?);
            (request.rating, request.second_engines) = (options.rating, options.second_engines());
            request.second_moves = options.second_moves;
            reported(request.run(cancel, listener)?)?
        }
        "screen" => {
            let mut request = Screen::new(games);
            (request.engine, request.rules, request.fit, request.follow_up) =
                (engine, rules, options.fit()?, options.follow_up);
            reported(request.run(cancel, listener)?)?
        }
        "rate" => {
            let mut request = Rate::new(games);
            (request.engine, request.rules, request.fit, request.filter) =
                (engine, rules, options.fit()?, options.filter());
            request.peak = options
                .peak
                .as_deref()
                .map_or(Ok(request.peak), str::parse)
                .map_err(|cause| anyhow!(cause))?;
            request.by = options.by;
            reported(request.run(cancel, listener)?)?
        }
        "fit" => {
            let mut request = EstimateSkill::new(games);
            (request.engine, request.rules, request.model) = (engine, rules, options.regan_model()?);
            (request.method, request.bootstrap.0, request.by) =
                (options.method, options.bootstrap, options.by);
            reported(request.run(cancel, listener)?)?
        }
        "predict" => {
            let mut request = Predict::new(&options.fen, rating.context("give the player's rating")?);
            (request.engine, request.expectation, request.moves) =
                (engine, options.expectation()?, options.moves);
            reported(request.run(cancel, listener)?)?
        }
        "export" => {
            let mut request = Export::new(games);
            (request.engine, request.rules, request.expectation, request.rating) =
                (engine, rules, options.expectation()?, rating);
            let (found, mut out) = (
                request.run(cancel, listener)?.result,
                Stoppable(BufWriter::new(File::create(&options.output)?), cancel),
            );
            let rows = found.write_json_lines(options.rows.context("say what has a row")?, &mut out)?;
            out.flush()?;
            json!({ "rows": rows }).to_string()
        }
        "validate" => {
            let mut request = Validate::new(games);
            (request.engine, request.rules, request.fit) = (engine, rules, options.fit()?);
            request.probabilities = options.probabilities;
            reported(request.run(cancel, listener)?)?
        }
        _ => bail!("there is no job {job}"),
    })
}

/// The result, with the warnings that limit it.
fn reported<T: Serialize>(outcome: Outcome<T>) -> serde_json::Result<String> {
    let mut found = serde_json::to_value(&outcome.result)?;
    if found.get("warnings").is_none() {
        found["warnings"] = json!(Vec::from_iter(outcome.warnings.iter().filter(|own| own.limits_result)));
    }
    Ok(found.to_string())
}

/// A table's probabilities are worked out as it is written, so the writing must stop with the job.
struct Stoppable<'a>(BufWriter<File>, &'a Cancel);

impl Write for Stoppable<'_> {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        if self.1.is_cancelled() {
            Err(std::io::Error::other("the job was stopped"))
        } else {
            self.0.write(bytes)
        }
    }

    fn flush(&mut self) -> std::io::Result<()> {
        self.0.flush()
    }
}
