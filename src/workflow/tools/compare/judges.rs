//! Setting two analyses of the same games side by side, each under its own fit.

use anyhow::{Context, ensure};

use crate::fit::Fit;
use crate::validate::{Validation, judges::Agreement};
use crate::workflow::expectation::{fit_for, for_judge};
use crate::workflow::{Games, Job, Stage};

/// Each analysis comes with its fit, unless that is the default one.
pub(crate) fn compare(analyses: [(Games, Option<Fit>); 2], job: &Job) -> anyhow::Result<Agreement> {
    let [first, second] = analyses.map(|(games, fit)| {
        let games =
            games.load(job)?.with_stored_values().context("give two files from `touchstone analyze`")?;
        let fit = for_judge(fit_for(fit.as_ref(), &games), games.judge())?;
        job.record_fit(&fit);
        job.sum_up_input(games.corpus());
        job.begin(Stage::Scoring)?;
        anyhow::Ok((games.judge().clone(), Validation::of_fit(&fit, &games, fit.rules(), &job.cancel)?))
    });
    let found = Agreement::of(&[first?, second?]);
    ensure!(found.player_events > 0, "no player has a z in the same event in both analyses");
    Ok(found)
}
