//! Narrowing a corpus to the games and sides that the user asked for.

mod aside;

use std::collections::{BTreeSet, HashMap};

use indexmap::IndexSet;

use super::{AnalysisError, Corpus, record::Record};
use crate::games::correction::{Correction, Effect};
use crate::games::{Color, Game, InFull, Selection, Speed};
use crate::problem::{Kind, Problem, Remedy};

/// Keeps only what `selection` asks for. Returns warnings about games that it may have missed, and notes.
pub(super) fn select(corpus: &mut Corpus, selection: &Selection) -> Result<Vec<Problem>, AnalysisError> {
    if corpus.records.is_empty() {
        return Err(AnalysisError::NoGames("the input holds no game that could be read".to_owned()));
    }
    // Events first, so that a name need only be unique within the chosen event.
    let mut warnings =
        Vec::from_iter(filter(corpus, selection)?.map(|vague| Problem::new(Kind::LeftOut, vague)));

    require(corpus, &selection.in_full)?;
    let own = seats(corpus, selection.player.as_deref(), &mut warnings)?;
    if own.is_none() {
        warnings.extend(corpus.players().doubts(None));
    }
    let opposing = seats(corpus, selection.opponent.as_deref(), &mut warnings)?;
    if own.is_some() || opposing.is_some() || selection.color.is_some() {
        corpus.retain(|index, wanted| {
            if let Some(own) = &own {
                *wanted = own.get(&index).copied().into_iter().collect();
            }
            wanted.retain(|&color| {
                selection.color.is_none_or(|chosen| chosen == color)
                    && opposing.as_ref().is_none_or(|seats| seats.get(&index) == Some(&color.other()))
            });
            !wanted.is_empty()
        });
    }
    if !selection.speeds.is_empty() {
        corpus.records.retain_mut(|Record { game, wanted, .. }| {
            wanted.retain(|&color| selection.admits_speed(game, color));
            !wanted.is_empty()
        });
    }
    let is_everyone = own.is_none() && opposing.is_none() && selection.color.is_none();
    let note = is_everyone.then(|| keep_analysed_sides(corpus)).flatten();
    if corpus.records.is_empty() {
        return Err(AnalysisError::NoGames(
            "no game matches the player, opponent, colour and speed asked for".to_owned(),
        ));
    }
    corpus.events.clone_from(&selection.events);
    corpus.doubts.extend(warnings.iter().cloned());
    warnings.extend(note.map(|note| Problem::new(Kind::Remark, note)));
    Ok(warnings)
}

/// Selects these players' sides of all their games, unless a correction has chosen one player.
fn require(corpus: &mut Corpus, whose: &InFull) -> Result<(), AnalysisError> {
    let is_narrowed = (corpus.effects.iter())
        .any(|(made, effect)| matches!(made, Correction::OnlyPlayer { .. }) && *effect == Effect::Applied);
    let sides = match whose {
        InFull::Player(name) if !is_narrowed => corpus.players().find(name)?.seats().to_vec(),
        InFull::Everyone if !is_narrowed => {
            (0..corpus.records.len()).flat_map(|index| Color::BOTH.map(|color| (index, color))).collect()
        }
        _ => Vec::new(),
    };
    for (index, color) in sides {
        let Record { wanted, required, .. } = &mut corpus.records[index];
        required.push(color);
        *wanted = Color::BOTH.into_iter().filter(|own| *own == color || wanted.contains(own)).collect();
    }
    Ok(())
}

/// Deselects the sides that an analysis file leaves out, if it covers all the games: PGN given beside it then
/// only adds clocks and tags. A side that is required stays, and makes no need for an engine. Returns a note if any
/// side was deselected.
fn keep_analysed_sides(corpus: &mut Corpus) -> Option<String> {
    let is_covered =
        |record: &Record| record.is_in_analysis || record.missing(&record.game.positions()).next().is_none();
    if !corpus.records.iter().any(|record| record.is_in_analysis) || !corpus.records.iter().all(is_covered) {
        return None;
    }
    let mut left_out = 0;
    for record in corpus.records.iter_mut().filter(|record| !record.stored) {
        let (analysed, selected) = (record.analysed_sides(), record.wanted.len());
        record.wanted.retain(|color| analysed.contains(color) || record.required.contains(color));
        left_out += selected - record.wanted.len();
        let is_of_analysed_side = |ply| analysed.contains(&record.game.mover(ply));
        record.stored = analysed.len() < record.wanted.len()
            && !record.missing(&record.game.positions()).any(is_of_analysed_side);
    }
    (left_out > 0).then(|| {
        format!("the analysis has only one side of {left_out} of the games; to analyse the other too, give the PGN alone") })
}

/// Filters by event, date, round and speed. If players are named, the warning and the error concern
/// only their games.
fn filter(corpus: &mut Corpus, selection: &Selection) -> Result<Option<String>, AnalysisError> {
    let games: Vec<&Game> = corpus.games().collect();
    let admitted = selection.admits(&games);
    if admitted.iter().all(|&admitted| admitted == Some(true)) {
        return Ok(None);
    }
    let mut concerned = BTreeSet::from_iter(0..games.len());
    for name in selection.player.iter().chain(&selection.opponent) {
        concerned = &concerned & &corpus.players().games_of_any(name)?;
    }
    let unsure = concerned.iter().filter(|&&index| admitted[index].is_none()).count();
    let warning = (unsure > 0).then(|| {
        format!("{unsure} games are left out because their Date or Round tag is too vague for the filter")
    });
    if !concerned.is_empty() && !concerned.iter().any(|&index| admitted[index] == Some(true)) {
        let events: IndexSet<&str> = concerned.iter().map(|&index| games[index].event()).collect();
        let shown: Vec<&str> = events.iter().take(20).copied().collect();
        let more = if events.len() > shown.len() { "; and more" } else { "" };
        let whose = selection
            .player
            .as_ref()
            .or(selection.opponent.as_ref())
            .map(|name| format!(" of {name}"))
            .unwrap_or_default();
        let speeds: BTreeSet<Speed> = concerned.iter().map(|&index| games[index].occasion.speed).collect();
        if !selection.speeds.is_empty() && !selection.speeds.iter().any(|speed| speeds.contains(speed)) {
            let speeds = Vec::from_iter(speeds.iter().map(Speed::to_string)).join(", ");
            let message = format!("no game{whose} has the speed asked for; their speeds are: {speeds}");
            return Err(Problem::failure(message, Remedy::SetSpeed).into());
        }
        let advice = warning
            .unwrap_or_else(|| format!("the events{whose} in the input are: {}{more}", shown.join("; ")));
        return Err(AnalysisError::NoGames(format!(
            "no game{whose} matches the event, date, round and speed asked for; {advice}"
        )));
    }
    corpus.retain(|index, _| admitted[index] == Some(true));
    Ok(warning)
}

/// The named player's colour in each of their games, by game index.
fn seats(
    corpus: &Corpus,
    name: Option<&str>,
    warnings: &mut Vec<Problem>,
) -> Result<Option<HashMap<usize, Color>>, AnalysisError> {
    let Some(name) = name else { return Ok(None) };
    let players = corpus.players();
    let player = players.find(name)?;
    warnings.extend(players.doubts(Some(player)));
    Ok(Some(player.seats().iter().copied().collect()))
}
