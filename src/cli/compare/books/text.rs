//! Two opening books, as text.

use super::comparison::{Comparison, Described, Row};
use crate::cli::compare::text::{joined, mean_and_sd, points};
use crate::report::text::{count, optional, paragraph, range, table};

const MOST_ROWS: usize = 30;

fn book(book: &Described) -> Vec<String> {
    vec![
        book.name.clone(),
        book.games.map_or_else(|| "-".to_owned(), |games| games.to_string()),
        book.positions.to_string(),
        format!("{} ({})", points(book.expected_score.mean), points(book.expected_score.sd)),
        optional(book.popularity.map(|fit| fit.rate), 3),
        optional(book.popularity.map(|fit| fit.r_squared), 3),
    ]
}

fn position(row: &Row) -> Vec<String> {
    let favourites = row.moves.each_ref().map(|moves| moves.keys().next().cloned().unwrap_or_default());
    let measures = [Some(row.overlap), Some(row.m), row.jsd].map(|value| optional(value, 3));
    let both = [row.games.map(|games| games.to_string()), favourites, row.expected_score.map(points)]
        .map(|pair| pair.join(" / "));
    [row.name.clone()].into_iter().chain(both).chain(measures).collect()
}

pub(super) fn of(found: &Comparison) -> String {
    let mut summary = format!(
        "Means over {}, with deviations: overlap {}, M {}, Jensen-Shannon similarity {}. The correlation of the last two is {} (95% \
         interval {}). The similarity and the scores leave out moves with fewer than {} games. The fall of popularity is a line through \
         the logarithm of each move's share by its rank, at: {}.",
        count(found.positions.len(), "position"),
        mean_and_sd(&found.overlap, 3),
        mean_and_sd(&found.m, 3),
        mean_and_sd(&found.jsd, 3),
        optional(found.correlation, 3),
        range(found.correlation_interval, 3),
        found.least_games,
        found.positions[found.commonest].name
    );
    if !found.missing.is_empty() {
        summary += &format!(
            " A book has too few games in {} of the positions given; --json names them.",
            found.missing.len()
        );
    }
    if found.books.iter().any(|book| book.games.is_none()) {
        summary += " A Polyglot book has weights in place of games, and no scores.";
    }
    let more = (found.positions.len() > MOST_ROWS)
        .then(|| format!("These are the first {MOST_ROWS} positions; --json has all.\n"));
    joined([
        table(
            &["book", "games", "positions", "White's score, %", "fall of popularity", "its r²"],
            "lrrrrr",
            found.books.iter().map(book),
        ),
        paragraph(&summary),
        table(
            &["position", "games", "favourite", "White's score", "overlap", "M", "similarity"],
            "lrrrrrr",
            found.positions.iter().take(MOST_ROWS).map(position),
        ) + &more.unwrap_or_default(),
    ])
}
