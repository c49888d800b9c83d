//! Sets aside the play that is no part of a field or of a person's z.
//!
//! The games stay in the corpus, where they are listed and can be corrected. Only their sides are deselected.

use std::collections::{BTreeSet, HashSet};

use crate::analysis::{AnalysisError, Corpus, Selected, SideIndex};

use crate::games::{Color, Game, Selection, tiebreaks};
use crate::plural::count;
use crate::problem::{Kind, Problem, Remedy, Subject};

impl Selected {
    /// Deselects what is not one person's ordinary play. A game's own problems say why it is left out.
    pub fn keep_ordinary_play(&mut self, selection: &Selection) {
        let corpus = self.edit();
        let problems: Vec<(usize, Kind)> = corpus
            .games()
            .enumerate()
            .flat_map(|(index, game)| {
                game.problems_of_players().into_iter().map(move |own| (index, own.kind))
            })
            .collect();
        let has_engine = problems.iter().any(|(_, kind)| *kind == Kind::DeclaredEngine);
        let by_name = if has_engine { engine_by_name(corpus, selection) } else { HashSet::new() };
        for &(index, kind) in &problems {
            let record = &mut corpus.records[index];
            record.wanted.retain(|&color| match kind {
                Kind::Simul | Kind::Consultation | Kind::SelfPlay | Kind::AgainstComputer => false,
                Kind::DeclaredEngine => by_name.contains(&(index, color)),
                Kind::Anonymous => !record.game.is_anonymous(color),
                _ => true,
            });
        }
    }

    /// The same, and also deselects play at another speed than its event's, unless `selection` asks for it. The
    /// warning speaks for the tiebreaks.
    pub fn set_aside(&mut self, selection: &Selection) -> Option<Problem> {
        self.keep_ordinary_play(selection);
        let corpus = self.edit();
        if !selection.speeds.is_empty() {
            return None;
        }
        // With nothing slower to go by, they stay, and the result says that their speed has no fit.
        if sides(corpus).any(|(game, color)| game.speed_of(color) == game.occasion.speed) {
            for record in &mut corpus.records {
                record.wanted.retain(|&color| record.game.speed_of(color) == record.game.occasion.speed);
            }
        }
        let is_asked = selection.with_tiebreaks || corpus.with_tiebreaks;
        let warning = (!is_asked).then(|| without_tiebreaks(corpus)).flatten();
        corpus.doubts.extend(warning.clone());
        warning
    }

    /// Fails, with the reason, if everything was set aside.
    pub fn require_sides(&self) -> Result<(), AnalysisError> {
        if sides(&self.0).next().is_some() {
            return Ok(());
        }
        let reason = |game: &Game| {
            let problems = Vec::from_iter(game.problems_of_players().iter().map(ToString::to_string));
            (!problems.is_empty()).then(|| format!(". In {}: {}", game.title(), problems.join(". And ")))
        };
        let reason = self.0.games().find_map(reason).unwrap_or_default();
        Err(AnalysisError::NoGames(format!("none of these games can be scored{reason}")))
    }
}

fn sides(corpus: &Corpus) -> impl Iterator<Item = (&Game, Color)> {
    corpus.selected().flat_map(|(game, colors)| colors.iter().map(move |&color| (game, color)))
}

/// The sides of the declared engine that the selection names, or to which a correction has narrowed the games.
fn engine_by_name(corpus: &Corpus, selection: &Selection) -> HashSet<SideIndex> {
    let (players, selected) = (corpus.players(), sides(corpus).count());
    let asked = match &selection.player {
        Some(name) => players.find(name).ok(),
        None => players.all().iter().find(|player| {
            player.seats().iter().filter(|&&side| corpus.is_selected(side)).count() == selected
        }),
    };
    asked
        .into_iter()
        .flat_map(|player| player.seats())
        .copied()
        .filter(|&(index, color)| corpus.game(index).is_engine(color))
        .collect()
}

/// Deselects the tiebreaks. Returns a warning if there were any.
fn without_tiebreaks(corpus: &mut Corpus) -> Option<Problem> {
    let mut found = tiebreaks::find(corpus.games());
    found.retain(|&index| !std::mem::take(&mut corpus.records[index].wanted).is_empty());
    corpus.tiebreaks_left_out = found.len();
    let speeds: BTreeSet<_> = found.iter().map(|&index| corpus.game(index).occasion.speed).collect();
    let message = format!(
        "Left out as tiebreaks at another speed than their event's: {} ({}), such as {}",
        count(corpus.tiebreaks_left_out, "game"),
        Vec::from_iter(speeds.iter().map(ToString::to_string)).join(", "),
        corpus.game(*found.first()?).title()
    );
    Some(
        Problem::new(Kind::LeftOut, message)
            .with(Remedy::TakeTiebreaks)
            .about(Subject::Games(Vec::from_iter(found))),
    )
}
