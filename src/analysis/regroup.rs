//! Joining games that were read apart, and parting a collection into its events.

use std::sync::Arc;

use indexmap::IndexMap;

use super::{Analysed, Corpus, Loaded, Selected, Side, record::Record};
use crate::games::duplicates::Duplicates;
use crate::games::name;
use crate::problem::{Kind, Problem};

/// After a pause of so many days, games under one name are of another edition.
const PAUSE_BETWEEN_EDITIONS: i32 = 180;

impl Loaded {
    /// Adds games that have corrections of their own. One that is in both counts once.
    pub fn join(self, others: Vec<Loaded>) -> Loaded {
        if others.is_empty() {
            return self;
        }
        let (Loaded(mut corpus), mut duplicates) = (self, Duplicates::default());
        let own = Loaded(Corpus { records: std::mem::take(&mut corpus.records), ..Corpus::default() });
        for Loaded(other) in [own].into_iter().chain(others) {
            for record in other.records {
                let records = &corpus.records;
                match duplicates.find_or_note(&record.game, records.len(), |index| &records[index].game) {
                    Some(earlier) => {
                        let message = format!("{} is in two inputs; it counts once", record.game.title());
                        corpus.notices.push(Problem::new(Kind::Duplicate, message));
                        corpus.records[earlier].absorb(record);
                    }
                    None => corpus.records.push(record),
                }
            }
            other.judges.into_iter().for_each(|(judge, origin)| corpus.add_judge(judge, &origin));
            corpus.notices.extend(other.notices);
            corpus.discrepancies.extend(other.discrepancies);
            corpus.effects.extend(other.effects);
            corpus.exports.extend(other.exports);
            corpus.has_start_list |= other.has_start_list;
            corpus.with_tiebreaks |= other.with_tiebreaks;
        }
        Loaded(corpus)
    }
}

impl Selected {
    /// Each event's games by themselves. What was noticed of the files stays behind.
    pub fn into_events(self) -> Vec<Selected> {
        let Corpus { records, judges, .. } = Arc::unwrap_or_clone(self.0);
        let mut events: IndexMap<String, Vec<Record>> = IndexMap::new();
        records
            .into_iter()
            .for_each(|record| events.entry(name::key(record.game.event())).or_default().push(record));
        let days = |record: &Record| record.game.era().map(|date| date.days());
        let editions = events.into_values().flat_map(|records| {
            let mut dates = Vec::from_iter(records.iter().filter_map(days));
            dates.sort_unstable();
            // The first day of each later edition. A date may be a whole year.
            let (mut starts, mut last) = (Vec::new(), dates.first().map_or(0, |days| days[1]));
            for [first, end] in dates {
                starts.extend((first - last > PAUSE_BETWEEN_EDITIONS).then_some(first));
                last = last.max(end);
            }
            let mut editions = vec![Vec::new(); starts.len() + 1];
            for record in records {
                editions[days(&record).map_or(0, |[own, _]| starts.partition_point(|&start| start <= own))]
                    .push(record);
            }
            editions
        });
        let selected =
            |records| Selected(Corpus { records, judges: judges.clone(), ..Corpus::default() }.into());
        editions.map(selected).collect()
    }
}

impl Analysed {
    /// Only the games of these sides, each from its own analysis, which must all be of one judge. The sides keep their
    /// turns, and get the indices of the new games. `None` without any.
    pub fn gather<'a>(
        sides: impl IntoIterator<Item = (&'a Analysed, Side)>,
    ) -> Option<(Analysed, Vec<Side>)> {
        let (mut corpus, mut gathered) = (Corpus::default(), Vec::new());
        for (games, side) in sides {
            corpus.add_judge(games.judge.clone(), "an event");
            corpus
                .records
                .push(Record { wanted: vec![side.color], ..games.corpus.records[side.game_index].clone() });
            gathered.push(Side { game_index: gathered.len(), ..side });
        }
        Some((Selected(corpus.into()).with_stored_values().ok()?, gathered))
    }
}
