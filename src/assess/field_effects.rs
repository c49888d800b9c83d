//! Measuring what each player's fields say of their standard. See "The field" in `docs/method.md`.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::evidence::Evidence;
use super::{Assessment, Assumptions, Basis, Earlier};
use crate::analysis::{Analysed, Rules, Side, searcher::Progress};
use crate::cancel::{Cancel, Cancelled};
use crate::fit::Fit;
use crate::parallel::Parallel;
use crate::problem::Kind;
use crate::scoring::field::{Aspect, effects};

/// A field that is far from its ratings is scored again nearer to where it is, but at most so often.
const MOST_PASSES: usize = 2;

/// One player of a field.
pub(super) struct Member<'a> {
    /// Without turns.
    pub sides: &'a [Side],
    pub fit: &'a Fit,
    pub assumptions: Assumptions,
}

/// What it takes to gather any player's evidence.
#[derive(Clone, Copy)]
pub(crate) struct Scoring<'a> {
    pub games: &'a Analysed,
    pub rules: &'a Rules,
    /// The evidence from an earlier screening of much the same games.
    pub earlier: &'a Earlier,
    pub cancel: &'a Cancel,
    /// Hears of the players, who are gone through again if the field is far from its ratings.
    pub progress: Progress<'a>,
}

impl Scoring<'_> {
    /// Tells each member's assumptions what the others say of their fields. Returns their evidence.
    pub(super) fn measure(&self, members: &mut [Member<'_>]) -> Result<Vec<Arc<Evidence>>, Cancelled> {
        let rescoring = |members: &[Member<'_>]| {
            Vec::from_iter(members.iter().par_map(|own| own.assumptions.rescoring(own.fit, own.sides)))
        };
        let mut evidence = self.gather(members)?;
        for _ in 0..MOST_PASSES {
            let before = rescoring(members);
            self.tell(Aspect::Strength, members, &evidence);
            if rescoring(members) == before {
                break;
            }
            evidence = self.gather(members)?;
        }
        self.tell(Aspect::Style, members, &evidence);
        Ok(evidence)
    }

    /// Assesses every member.
    pub(super) fn assess_all(&self, mut members: Vec<Member<'_>>) -> Result<Vec<Assessment>, Cancelled> {
        let evidence = self.measure(&mut members)?;
        let assess = |(own, evidence): (&Member<'_>, Arc<Evidence>)| {
            evidence.weigh(Basis::Fit(own.fit, self.rules), own.sides, &own.assumptions).conclude()
        };
        Ok(members.iter().zip(evidence).par_map(assess).collect())
    }

    fn gather(&self, members: &[Member<'_>]) -> Result<Vec<Arc<Evidence>>, Cancelled> {
        let done = AtomicUsize::new(0);
        (self.progress)(0, members.len());
        members.iter().try_par_map(|Member { sides, fit, assumptions }| {
            self.cancel.check()?;
            let evidence = self.earlier.evidence(self.games, sides, fit, self.rules, assumptions);
            (self.progress)(done.fetch_add(1, Relaxed) + 1, members.len());
            Ok(evidence)
        })
    }

    fn tell(&self, aspect: Aspect, members: &mut [Member<'_>], evidence: &[Arc<Evidence>]) {
        let testify = |(own, evidence): (&Member<'_>, &Arc<Evidence>)| {
            let mut prior = own.assumptions.clone();
            prior.effects_mut(aspect).clear();
            let weighed = evidence.weigh(Basis::Fit(own.fit, self.rules), own.sides, &prior);
            let statistic = own.fit.field_measures().find(|(measured, _)| *measured == aspect);
            let statistic = statistic.filter(|_| !weighed.withholds_z(Kind::FewTurns));
            statistic.map(|(_, statistic)| aspect.testimonies(statistic, &weighed.games)).unwrap_or_default()
        };
        let testimonies = Vec::from_iter(members.iter().zip(evidence).par_map(testify));
        members
            .iter_mut()
            .zip(effects(&testimonies))
            .for_each(|(own, found)| *own.assumptions.effects_mut(aspect) = found);
    }
}
