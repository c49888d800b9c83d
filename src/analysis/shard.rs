//! Splitting an analysis into shards that run anywhere, and joining them again.

use std::collections::BTreeSet;
use std::path::Path;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{AnalysisError, Corpus, NoticeKind};

pub(crate) const MOST_SHARDS: usize = 100_000;

/// What the header of a shard's file says of it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Shard {
    /// From 1.
    pub index: usize,
    pub count: usize,
    /// A digest of all the selected games, and the name of any second engine, which the shards of one analysis share.
    pub source: String,
    /// The turns on which the engine kept failing.
    pub failed: usize,
}

impl Shard {
    pub fn is_possible(&self) -> bool {
        (1..=self.count).contains(&self.index) && self.count <= MOST_SHARDS
    }

    /// The place in the whole of this shard's game with that index.
    pub fn place(&self, game: usize) -> (&str, usize) {
        (&self.source, game * self.count + self.index)
    }
}

/// Rising numbers, as in `1, 4-7`.
pub(crate) fn spans(numbers: &[usize]) -> Vec<String> {
    let span = |run: &[usize]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    numbers.chunk_by(|a, b| a + 1 == *b).map(span).collect()
}

/// For each analysis that these shards leave incomplete, one of its files and what it lacks.
pub(super) fn gaps(shards: &[(Shard, String)]) -> Vec<(&str, String)> {
    let mut wholes: IndexMap<_, (&str, BTreeSet<usize>)> = IndexMap::new();
    for (shard, file) in shards {
        wholes.entry((&shard.source, shard.count)).or_insert((file, BTreeSet::new())).1.insert(shard.index);
    }
    let others = if wholes.len() > 1 {
        "; the other shards given are of other games, or were made with other flags"
    } else {
        ""
    };
    let gaps = wholes.iter().filter_map(|(&(_, count), (file, present))| {
        let missing: Vec<usize> = (1..=count).filter(|index| !present.contains(index)).collect();
        let (noun, verb) = if missing.len() == 1 { ("shard", "is") } else { ("shards", "are") };
        let list = spans(&missing).join(", ");
        (!missing.is_empty()).then(|| {
            (*file, format!("it is one of {count} shards, and {noun} {list} {verb} missing{others}"))
        })
    });
    let failed = shards.iter().filter(|(shard, _)| shard.failed > 0).map(
        |(Shard { index, count, failed, .. }, file)| {
            (
                file.as_str(),
                format!("the engine failed on {failed} of its turns; run shard {index}/{count} again"),
            )
        },
    );
    gaps.chain(failed).collect()
}

impl Corpus {
    /// The same wherever the same games and sides are selected.
    pub(crate) fn digest(&self) -> String {
        let mut digest = blake3::Hasher::new();
        for (game, sides) in self.selected() {
            digest.update(serde_json::json!([game.tags, game.uci(), sides]).to_string().as_bytes());
        }
        digest.finalize().to_hex()[..16].to_owned()
    }

    /// Keeps every `count`th game, starting with number `index`, which counts from 1.
    pub(crate) fn keep_shard(&mut self, index: usize, count: usize) {
        self.shard = Some(Shard { index, count, source: self.digest(), failed: 0 });
        self.keep_every(count, index - 1);
    }

    /// Records in a shard how many turns have failed, and any second engine.
    pub(crate) fn close_shard(&mut self, failed: usize, second: Option<&str>) {
        if let Some(shard) = &mut self.shard {
            shard.failed = failed;
            shard.source.extend(second.map(|name| format!(" with {name}")));
        }
    }

    /// Whether these are analysis files alone, and incomplete, so that no engine could make up for it.
    pub(crate) fn has_gaps(&self) -> bool {
        self.notices().iter().any(|notice| notice.kind == NoticeKind::Incomplete)
            && self.records.iter().all(|record| record.stored)
    }

    /// Reads analysis files that must be whole, and from one engine and plan.
    pub(crate) fn merge(inputs: &[impl AsRef<Path>]) -> Result<Corpus, AnalysisError> {
        let corpus = Corpus::read(inputs)?;
        let is_analysed = corpus.judge()?.is_some() && corpus.records.iter().all(|record| record.stored);
        let faults = corpus
            .notices()
            .iter()
            .filter(|notice| matches!(notice.kind, NoticeKind::Broken | NoticeKind::Incomplete));
        let faults: Vec<String> = faults.take(20).map(|notice| format!("\n  {notice}")).collect();
        if !faults.is_empty() {
            return Err(AnalysisError::Merge(faults.concat()));
        } else if !is_analysed {
            return Err(AnalysisError::Merge(
                " they must all be analysis files; `touchstone analyze` makes those".to_owned(),
            ));
        }
        Ok(corpus)
    }
}
