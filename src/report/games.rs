//! What was read from the inputs.

use std::cmp::Reverse;

use serde::Serialize;

use super::text::{self, count};
use crate::analysis::{Corpus, Notice, NoticeKind};

#[derive(Serialize)]
pub(crate) struct Inventory<'a> {
    games: usize,
    plies: usize,
    analysed_turns: usize,
    skipped: Vec<&'a Notice>,
    notes: Vec<&'a Notice>,
    players: Vec<PlayerRow>,
}

#[derive(Serialize)]
struct PlayerRow {
    name: String,
    fide_id: Option<u64>,
    games: usize,
    rating: Option<u16>,
}

impl<'a> Inventory<'a> {
    pub fn of(corpus: &'a Corpus) -> Self {
        let is_skipped = |notice: &&Notice| matches!(notice.kind, NoticeKind::Broken | NoticeKind::Duplicate);
        let (skipped, notes) = corpus.notices().iter().partition(is_skipped);
        let mut players: Vec<PlayerRow> = corpus
            .players()
            .all()
            .iter()
            .map(|player| PlayerRow {
                name: player.name().to_owned(),
                fide_id: player.fide_id(),
                games: player.seats().len(),
                rating: player.rating(),
            })
            .collect();
        players.sort_by_cached_key(|player| (Reverse(player.games), player.name.clone()));
        let plies = corpus.games().map(|game| game.plies()).sum();
        Inventory {
            games: corpus.games().len(),
            plies,
            analysed_turns: corpus.analysed_turns(),
            skipped,
            notes,
            players,
        }
    }

    /// The summary, with each list cut to `most` rows.
    pub fn text(&self, most: usize) -> String {
        let mut out =
            format!("Read {} by {}", count(self.games, "game"), count(self.players.len(), "player"));
        if self.analysed_turns > 0 {
            out += &format!(", with {}", count(self.analysed_turns, "analysed turn"));
        }
        out += ".\n";
        let rest = |length: usize| {
            if length > most {
                format!("and {} more (--all lists them)\n", length - most)
            } else {
                String::new()
            }
        };
        if !self.players.is_empty() {
            let rows = self.players.iter().take(most).map(|player| {
                let id = player.fide_id.map_or_else(|| "-".to_owned(), |id| id.to_string());
                vec![
                    player.name.clone(),
                    id,
                    text::optional(player.rating.map(f64::from), 0),
                    player.games.to_string(),
                ]
            });
            out += &format!(
                "\n{}{}",
                text::table(&["player", "FIDE id", "rating", "games"], "lrrr", rows),
                rest(self.players.len())
            );
        }
        let headings = [
            (NoticeKind::Broken, "Skipped, because they cannot be read"),
            (NoticeKind::Incomplete, "Incomplete files"),
            (NoticeKind::Duplicate, "Listed twice"),
            (NoticeKind::Oddity, "Read, but worth a look"),
            (NoticeKind::Ignored, "Files passed over"),
        ];
        for (kind, heading) in headings {
            let notices: Vec<_> =
                self.skipped.iter().chain(&self.notes).filter(|notice| notice.kind == kind).collect();
            if !notices.is_empty() {
                out += &format!("\n{heading} ({}):\n", notices.len());
                out.extend(notices.iter().take(most).map(|notice| format!("- {notice}\n")));
                out += &rest(notices.len());
            }
        }
        out
    }
}
