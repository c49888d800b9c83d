//! The stages that games pass through. Each is a type that can only be built from the previous one:
//! [`Loaded`], then [`Selected`], then [`Analysed`]. Only the last gives turns to score.

use std::collections::HashSet;
use std::hash::{BuildHasher, Hash, Hasher};
use std::path::Path;
use std::sync::Arc;

use foldhash::fast::FixedState;
use indexmap::IndexMap;
use shakmaty::Move;

use super::move_list::Placed;
use super::searcher::{Progress, Searcher};
use super::shard::Shard;
use super::{AnalysisError, Analyzer, Corpus, Corrections, Judge, Rules, Side, SideIndex, Work};
use super::{Spread, book, reading, record::Record, sample::Sample, second, select, side, spread};
use crate::cancel::Cancel;
use crate::engine::{Limit, Plan, Recheck};
use crate::games::{Game, Player, Selection};
use crate::parallel::Parallel;
use crate::problem::{Kind, Problem, Remedy};

/// Games as they were read and corrected.
#[derive(Clone)]
pub(crate) struct Loaded(pub(super) Corpus);

/// The games and sides that were asked for. Their moves may not have values yet. Copies share the games until
/// one is changed.
#[derive(Clone)]
pub(crate) struct Selected(pub(super) Arc<Corpus>);

/// Selected games whose moves one judge has valued.
#[derive(Clone)]
pub(crate) struct Analysed {
    pub(super) corpus: Arc<Corpus>,
    pub(super) judge: Judge,
}

impl Loaded {
    /// Reads the inputs. If any `players` are named, games that are not needed to select them may be dropped.
    pub fn read(
        inputs: &[impl AsRef<Path>],
        corrections: &Corrections,
        players: &[&str],
        cancel: &Cancel,
    ) -> Result<(Loaded, Vec<Problem>), AnalysisError> {
        let (mut corpus, mut problems) = reading::read(inputs, corrections, players, cancel)?;
        for path in &corrections.books {
            problems.extend(book::mark(&mut corpus, path, cancel)?);
        }
        Ok((Loaded(corpus), problems))
    }

    pub fn corpus(&self) -> &Corpus {
        &self.0
    }

    pub fn select(mut self, selection: &Selection) -> Result<(Selected, Vec<Problem>), AnalysisError> {
        select::select(&mut self.0, selection).map(|problems| (Selected(self.0.into()), problems))
    }

    /// Selects every game, without identifying the players. The selection may be empty.
    pub fn all(self) -> Selected {
        Selected(self.0.into())
    }

    /// Treats the inputs as the parts of one analysis. They must be complete analysis files from one judge.
    pub fn merged(self) -> Result<Analysed, AnalysisError> {
        let is_analysed = self.0.judge()?.is_some() && self.0.records.iter().all(|record| record.stored);
        let faults =
            self.0.notices().iter().filter(|notice| matches!(notice.kind, Kind::Broken | Kind::Incomplete));
        let faults: Vec<String> = faults.take(20).map(|notice| format!("\n  {notice}")).collect();
        if !faults.is_empty() {
            return Err(AnalysisError::Merge(faults.concat()));
        } else if !is_analysed {
            let message = "these files cannot be merged: they must all be analysis files";
            return Err(Problem::failure(message, Remedy::Analyse).into());
        }
        self.all().with_stored_values()
    }
}

impl Selected {
    pub(super) fn edit(&mut self) -> &mut Corpus {
        Arc::make_mut(&mut self.0)
    }

    pub fn corpus(&self) -> &Corpus {
        &self.0
    }

    /// Who plays each selected side, and at what rating. The sides have no turns.
    pub fn sides_without_turns(&self) -> Vec<Side> {
        side::seated(&self.0)
    }

    /// The sides that a selection's player, opponent and colour pick out. The others stay selected.
    pub fn sides_of(&self, selection: &Selection) -> Result<HashSet<SideIndex>, AnalysisError> {
        let players = self.0.players();
        let seats = |name: &Option<String>| {
            name.as_deref().map(|name| players.find(name).map(Player::seats)).transpose()
        };
        let (own, opposing) = (seats(&selection.player)?, seats(&selection.opponent)?);
        let is_meant = |&(game, color): &SideIndex| {
            selection.color.is_none_or(|chosen| chosen == color)
                && opposing.is_none_or(|seats| seats.contains(&(game, color.other())))
        };
        Ok(own.into_iter().flatten().copied().filter(is_meant).collect())
    }

    /// Keeps only these sides, and drops the other games.
    pub fn keep_sides(&mut self, sides: &HashSet<SideIndex>) {
        self.edit().retain(|game, wanted| {
            wanted.retain(|&color| sides.contains(&(game, color)));
            !wanted.is_empty()
        });
    }

    /// Keeps only these sides and their values, to analyse them further. No game is removed, so indices stay valid.
    pub fn narrowed(mut self, sides: &HashSet<SideIndex>) -> Selected {
        for (index, Record { game, wanted, values, .. }) in self.edit().records.iter_mut().enumerate() {
            wanted.retain(|&color| sides.contains(&(index, color)));
            values.retain(|&ply, _| wanted.contains(&game.mover(ply)));
        }
        self
    }

    /// The selected sides that have values.
    pub fn valued_sides(&self) -> impl Iterator<Item = SideIndex> {
        self.0.records.iter().enumerate().flat_map(|(index, record)| {
            let valued = record.analysed_sides();
            record.wanted.iter().filter(move |color| valued.contains(color)).map(move |&color| (index, color))
        })
    }

    /// Keeps a random sample of players, as [`Sample::draw`] describes, and returns how many.
    pub fn keep_sample(&mut self, sample: &Sample, is_wanted: impl Fn(&Player, &Game) -> bool) -> usize {
        let (sides, players) = sample.draw(&self.0, is_wanted);
        self.keep_sides(&sides);
        players
    }

    /// Keeps every `step`th game, starting with the one of index `first`.
    pub fn keep_every(&mut self, step: usize, first: usize) {
        self.edit().retain(|game, _| game % step == first);
    }

    /// Keeps shard number `index` of `count`. The first is number 1.
    pub fn keep_shard(&mut self, index: usize, count: usize) {
        self.edit().shard = Some(Shard { index, count, source: self.digest(), failed: 0 });
        self.keep_every(count, index - 1);
    }

    /// A digest that is the same wherever the same games and sides are selected.
    pub fn digest(&self) -> String {
        let mut digest = blake3::Hasher::new();
        for (game, sides) in self.0.selected() {
            digest.update(serde_json::json!([game.tags, game.uci(), sides]).to_string().as_bytes());
        }
        digest.finalize().to_hex()[..16].to_owned()
    }

    /// Whether the inputs are incomplete and all analysis files, so that an engine cannot
    /// supply what is missing.
    pub fn has_gaps(&self) -> bool {
        self.0.notices().iter().any(|notice| notice.kind == Kind::Incomplete)
            && self.0.records.iter().all(|record| record.stored)
    }

    /// Converts any stored values to those of `plan`, where that needs no engine.
    pub fn convert(&mut self, plan: &Plan) {
        if self.0.can_convert(plan) {
            self.edit().convert(plan);
            self.edit().take_deeper_values();
        }
    }

    /// Adds something that every result from these games must say.
    pub fn add_doubt(&mut self, doubt: Problem) {
        self.edit().doubts.push(doubt);
    }

    /// Lets an engine fill the gaps in games from analysis files too, after discarding their values if `afresh`.
    pub fn reopen(&mut self, afresh: bool) {
        for record in &mut self.edit().records {
            record.stored = false;
            record.values.retain(|_, _| !afresh);
        }
        self.edit().judges.retain(|_| !afresh);
    }

    /// Whether an engine has work to do here.
    pub fn lacks_values(&self) -> Result<bool, AnalysisError> {
        Ok(self.0.judge()?.is_none() || self.0.needs_engine())
    }

    /// Whether analysis files lack selected turns. No engine is asked for those until the games are reopened.
    pub fn has_turns_left_out(&self) -> bool {
        let lacks_turns =
            |record: &Record| record.stored && record.missing(&record.game.positions()).next().is_some();
        self.0.records.iter().any(lacks_turns)
    }

    /// For each selected value that jumps, and has not been searched again: its side.
    pub fn unchecked_sides(&self) -> impl Iterator<Item = SideIndex> {
        self.0.records.iter().enumerate().flat_map(|(index, record)| {
            let due = record.selected_values().filter(|(_, values)| Recheck::is_due(values));
            due.map(move |(ply, _)| (index, record.game.mover(ply)))
        })
    }

    /// Moves to the next stage with only the values stored in the input.
    pub fn with_stored_values(self) -> Result<Analysed, AnalysisError> {
        let judge =
            self.0.judge()?.ok_or_else(|| AnalysisError::NoGames("the games are not analysed".to_owned()))?;
        Ok(Analysed { judge: judge.clone(), corpus: self.0 })
    }

    /// Has the engine compute the missing values. `progress` is as for [`Analyzer::complete`].
    pub fn analyse(
        &mut self,
        analyzer: &mut Analyzer,
        progress: [Progress<'_>; 4],
    ) -> Result<Work, AnalysisError> {
        analyzer.complete(self.edit(), progress)
    }
}

impl Analysed {
    pub fn corpus(&self) -> &Corpus {
        &self.corpus
    }

    pub fn judge(&self) -> &Judge {
        &self.judge
    }

    /// The selected sides of all games, with the turns that count under `rules`.
    pub fn sides(&self, rules: &Rules) -> Vec<Side> {
        self.corpus.sides(rules)
    }

    /// Who plays each selected side, and at what rating. The sides have no turns.
    pub fn sides_without_turns(&self) -> Vec<Side> {
        side::seated(&self.corpus)
    }

    /// All of one player's selected sides, with the turns that count under `rules`. Turns take much memory, so a
    /// large field is best gone through a player at a time.
    pub fn with_turns(&self, sides: &[Side], rules: &Rules) -> Vec<Side> {
        side::with_turns(&self.corpus, sides.to_vec(), rules)
    }

    /// Hands each player's sides, with their turns, to `work`, and keeps only what that returns. A side without a
    /// name goes by itself.
    pub fn each_player<T: Send>(&self, rules: &Rules, work: impl Fn(Vec<Side>) -> T + Sync) -> Vec<T> {
        let mut players: IndexMap<Result<usize, SideIndex>, Vec<Side>> = IndexMap::new();
        for side in self.sides_without_turns() {
            players.entry(side.player_index.ok_or(side.index())).or_default().push(side);
        }
        players.into_values().par_map(|sides| work(side::with_turns(&self.corpus, sides, rules))).collect()
    }

    /// For each ply of a game, the legal moves and their values, if it is analysed.
    pub fn spreads(&self, game: usize) -> Vec<Option<(Vec<Move>, Spread)>> {
        let (Record { game, values, .. }, plan) = (&self.corpus.records[game], &self.judge.plan);
        let of_ply = |(ply, position)| {
            values
                .get(&ply)
                .filter(|values| plan.searches_owed(values) == 0)
                .map(|values| spread::of(values, position, plan))
        };
        game.positions()[..game.plies()].iter().enumerate().map(of_ply).collect()
    }

    /// In how many moves the engine sees a mate after this move, if it does. It is negative if the mover is mated.
    pub fn mate(&self, game: usize, ply: usize, chosen: Move) -> Option<i16> {
        let Record { game, values, .. } = &self.corpus.records[game];
        values.get(&ply)?.mate(chosen.to_uci(game.castling()))
    }

    /// A hash of all that these sides' turns and scores depend on, under one judge.
    pub fn hash_of(&self, sides: &[Side]) -> u64 {
        let mut hasher = FixedState::default().build_hasher();
        for Side { game, game_index, color, player, fide_id, rating, .. } in sides {
            let plies =
                self.corpus.records[*game_index].values.iter().filter(|(ply, _)| game.mover(**ply) == *color);
            plies.for_each(|(ply, values)| (ply, values.extent()).hash(&mut hasher));
            let facts = serde_json::to_vec(&(&game.tags, &game.clocks, &game.stated)).unwrap_or_default();
            (facts, &game.moves, &game.copy, &game.listings, color, player, fide_id).hash(&mut hasher);
            (&game.in_book, game.rating_steps).hash(&mut hasher);
            format!("{:?} {rating:?}", game.occasion).hash(&mut hasher);
        }
        hasher.finish()
    }

    /// Adds a second engine's moves, as [`second::consult`] describes.
    pub fn consult(
        &mut self,
        searcher: &mut Searcher,
        limit: Limit,
        rules: &Rules,
        work: &mut Work,
        progress: Progress<'_>,
    ) -> Result<String, AnalysisError> {
        second::consult(Arc::make_mut(&mut self.corpus), searcher, limit, rules, work, progress)
    }

    /// Adds moves that were found elsewhere, as those of the second engine with this name.
    pub fn add_second_moves(&mut self, name: &str, moves: impl IntoIterator<Item = Placed>) {
        let records = &mut Arc::make_mut(&mut self.corpus).records;
        for (game, ply, chosen) in moves {
            records[game].second_moves.entry(name.to_owned()).or_default().insert(ply, chosen);
        }
    }

    pub fn selected(&self) -> Selected {
        Selected(self.corpus.clone())
    }

    /// The corpus, ready to be written. A shard records how many turns `failed`, and any `second` engines.
    pub fn finish(self, failed: usize, second: &[String]) -> Corpus {
        let mut corpus = Arc::unwrap_or_clone(self.corpus);
        if let Some(shard) = &mut corpus.shard {
            shard.failed = failed;
            shard.source.extend(second.iter().map(|name| format!(" with {name}")));
        }
        corpus
    }
}

impl Corpus {
    /// Reads any mix of PGN files, analysis files, folders and `-` (standard input), plain or
    /// compressed. Games that cannot be read are listed in [`Corpus::notices`].
    ///
    /// # Errors
    /// If a file is missing, damaged or from a newer version.
    pub fn read(inputs: &[impl AsRef<Path>]) -> Result<Corpus, Problem> {
        let read = reading::read(inputs, &Corrections::default(), &[], &Cancel::default());
        read.map(|(corpus, _)| corpus).map_err(|error| error.problem())
    }

    /// The selected sides of all games, with the turns that count under `rules`.
    pub fn sides(&self, rules: &Rules) -> Vec<Side> {
        side::with_turns(self, side::seated(self), rules)
    }
}
