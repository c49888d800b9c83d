//! Ponder hits: how often one engine played the move that its opponent had predicted.

use shakmaty::Position;

use super::chooser::{Chooser, Share, Table};
use crate::analysis::Corpus;
use crate::games::Player;
use crate::stats::{bootstrap::intervals, bootstrap::resample};

const LEAST_GAMES: usize = 8;

/// The ponder-hit rate of each pair of engines, pooling both engines' predictions and ignoring forced moves.
/// `None` unless at least two players have games that record predictions.
pub(crate) fn hits(corpus: &Corpus) -> Option<Table> {
    let (players, games): (_, Vec<_>) = (corpus.players(), corpus.games().collect());
    let predicts =
        |player: &&Player| player.seats().iter().any(|(game, _)| !games[*game].predictions.is_empty());
    let engines: Vec<_> = players.all().iter().filter(predicts).collect();
    let seated = Player::seating(engines.iter().copied(), games.len());
    // For each pair and game, the hits and the predictions.
    let mut tallies = vec![vec![Vec::new(); engines.len()]; engines.len()];
    for (game, seats) in games.iter().zip(seated) {
        let ([Some(white), Some(black)], positions) = (seats, game.positions()) else { continue };
        let made = game
            .predictions
            .iter()
            .filter(|(ply, _)| *ply < game.plies() && positions[*ply].legal_moves().len() > 1);
        let tally =
            (made.clone().filter(|(ply, predicted)| game.moves[*ply] == *predicted).count(), made.count());
        if white != black && tally.1 > 0 {
            [(white, black), (black, white)].into_iter().for_each(|(a, b)| tallies[a][b].push(tally));
        }
    }
    let shares = tallies.iter().map(|row| row.iter().map(|games| share(games)).collect());
    let choosers = engines.iter().map(|player| Chooser::named(player.name())).collect();
    (engines.len() > 1).then(|| Table {
        positions: None,
        are_ponder_hits: true,
        choosers,
        shares: shares.collect(),
    })
}

/// One pair's hit rate, from each game's hits and predictions. Hits come in runs within a game, so the
/// bootstrap resamples whole games.
fn share(games: &[(usize, usize)]) -> Option<Share> {
    let predictions = |games: &[(usize, usize)]| games.iter().map(|game| game.1).sum::<usize>();
    let share = |games: &[(usize, usize)]| {
        games.iter().map(|game| game.0).sum::<usize>() as f64 / predictions(games) as f64
    };
    let interval =
        (games.len() >= LEAST_GAMES).then(|| intervals(|random| [share(&resample(games, random))])[0]);
    (!games.is_empty()).then(|| Share {
        share: share(games),
        positions: Some(predictions(games)),
        interval: interval.flatten(),
    })
}
