//! Move similarity, after Dailey, Hair and Watkins: how often two choosers pick the same move.

use kodama::{Method, linkage};
use serde::Serialize;

use super::chooser::{Chooser, Share, Table};
use super::{human, matrix, unrelated::Unrelated};
use crate::cli::compare::{entrant::Failure, lists::pairs};

/// Two similarity thresholds. At the first, the paper advises a closer look; at the second, the Dutch
/// federation refused an engine entry.
pub(crate) const MARKS: [f64; 2] = [0.55, 0.60];

#[derive(Serialize)]
pub(crate) struct Pair {
    pub first: String,
    pub second: String,
    #[serde(flatten)]
    pub share: Share,
    /// Whether they are two engines, and not of one family.
    pub unrelated: bool,
    /// The z-score of this pair's share among the other unrelated pairs.
    pub z: Option<f64>,
    /// The highest threshold in `MARKS` that the share reaches.
    pub mark: Option<f64>,
}

/// A merge of two clusters in the dendrogram. Clusters are numbered with the choosers first, then each merge.
#[derive(Serialize)]
pub(crate) struct Join {
    pub clusters: [usize; 2],
    /// The mean share between their members.
    pub share: f64,
}

#[derive(Serialize)]
pub(crate) struct Similarity {
    pub format: &'static str,
    pub version: u32,
    pub positions: Option<usize>,
    pub are_ponder_hits: bool,
    pub engines: Vec<Chooser>,
    pub matrix: Vec<Vec<Option<f64>>>,
    /// The most alike first.
    pub pairs: Vec<Pair>,
    pub unrelated: Unrelated,
    /// Empty if some pair has no share.
    pub dendrogram: Vec<Join>,
    pub concordance: Option<matrix::Concordance>,
    pub human: Option<human::Human>,
    pub failures: Vec<Failure>,
}

impl Similarity {
    pub fn of_moves(choosers: Vec<Chooser>) -> Similarity {
        let share = |a: usize, b: usize| Share::of(&choosers[a].moves, &choosers[b].moves);
        let shares = (0..choosers.len())
            .map(|a| (0..choosers.len()).map(|b| share(a, b).filter(|_| a != b)).collect())
            .collect();
        Similarity::of(Table {
            positions: Some(choosers[0].moves.len()),
            are_ponder_hits: false,
            choosers,
            shares,
        })
    }

    pub fn of(Table { positions, are_ponder_hits, choosers, shares }: Table) -> Similarity {
        let matrix: Vec<Vec<_>> =
            shares.iter().map(|row| row.iter().map(|cell| Some(cell.as_ref()?.share)).collect()).collect();
        let unrelated = Unrelated::of(&choosers, &matrix);
        let pair = |(a, b): (usize, usize)| {
            let (share, engines) = (shares[a][b]?, !choosers[a].is_human && !choosers[b].is_human);
            Some(Pair {
                first: choosers[a].name.clone(),
                second: choosers[b].name.clone(),
                share,
                unrelated: choosers[a].is_unrelated_to(&choosers[b]),
                z: unrelated.z(share.share, choosers[a].is_unrelated_to(&choosers[b])).filter(|_| engines),
                mark: MARKS.into_iter().rfind(|&mark| engines && !are_ponder_hits && share.share >= mark),
            })
        };
        let mut pairs: Vec<Pair> = pairs(choosers.len()).filter_map(pair).collect();
        pairs.sort_by(|a, b| b.share.share.total_cmp(&a.share.share));
        Similarity {
            format: matrix::FORMAT,
            version: matrix::VERSION,
            positions,
            are_ponder_hits,
            dendrogram: dendrogram(&matrix).unwrap_or_default(),
            engines: choosers,
            matrix,
            pairs,
            unrelated,
            concordance: None,
            human: None,
            failures: Vec::new(),
        }
    }

    /// The choosers in the dendrogram's order.
    pub fn leaves(&self) -> Vec<usize> {
        let count = self.engines.len();
        let mut clusters: Vec<Vec<usize>> = (0..count).map(|leaf| vec![leaf]).collect();
        for join in &self.dendrogram {
            clusters.push(join.clusters.map(|cluster| clusters[cluster].clone()).concat());
        }
        clusters.pop().filter(|leaves| leaves.len() == count).unwrap_or_else(|| (0..count).collect())
    }
}

/// Clusters the choosers by average linkage. `None` if some pair has no share.
fn dendrogram(matrix: &[Vec<Option<f64>>]) -> Option<Vec<Join>> {
    let mut distances: Vec<f64> =
        pairs(matrix.len()).map(|(a, b)| Some(1.0 - matrix[a][b]?)).collect::<Option<_>>()?;
    let tree = linkage(&mut distances, matrix.len(), Method::Average);
    Some(
        tree.steps()
            .iter()
            .map(|step| Join { clusters: [step.cluster1, step.cluster2], share: 1.0 - step.dissimilarity })
            .collect(),
    )
}
