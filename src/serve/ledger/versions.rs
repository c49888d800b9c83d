//! Which listings are versions of one game, and which version stands.

use std::hash::BuildHasher;

use foldhash::HashMap;

use super::listing::Listing;
use crate::games::Game;
use crate::games::duplicates::Duplicates;

/// The most plies that a later version may take back. Boards and their operators get a few moves wrong, but a version
/// that lacks more than this is cut short.
pub(super) const TAKE_BACK: usize = 10;
/// Two games of one player seldom share so many plies.
const DISTINCTIVE: usize = 30;
/// A version is sought among this many of the latest listings with the same player, so that time stays linear.
const MOST_RIVALS: usize = 200;
/// The tags that enter a score.
const FACTS: [&str; 6] = ["WhiteElo", "BlackElo", "WhiteFideId", "BlackFideId", "TimeControl", "Date"];

/// Where two listings stand to each other.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kinship {
    /// In one round of a broadcast, which vouches for each version that it sends.
    Relayed,
    /// In two versions of one file.
    SameFile,
    OtherFile,
}

/// Finds the listings that may be versions of a given one.
#[derive(Default)]
pub(super) struct Rivals {
    places: HashMap<u64, Vec<usize>>,
    count: usize,
}

impl Rivals {
    pub fn among<'a>(listings: impl Iterator<Item = &'a Listing>) -> Rivals {
        let mut rivals = Rivals::default();
        for listing in listings {
            for key in rivals.keys(listing) {
                rivals.places.entry(key).or_default().push(rivals.count);
            }
            rivals.count += 1;
        }
        rivals
    }

    fn keys(&self, Listing { text, game, heading, .. }: &Listing) -> Vec<u64> {
        let hasher = self.places.hasher();
        let names = heading.names.iter().flatten().map(|name| hasher.hash_one(name));
        let opening = game.as_ref().and_then(|game| game.moves.get(..20)).map(|moves| hasher.hash_one(moves));
        [hasher.hash_one(text.trim()), hasher.hash_one(heading)]
            .into_iter()
            .chain(names)
            .chain(opening)
            .collect()
    }

    /// Their places, in order.
    pub fn of(&self, listing: &Listing) -> Vec<usize> {
        if listing.game.is_none() && listing.is_stub() {
            return (0..self.count).collect();
        }
        let lists = self.keys(listing).into_iter().filter_map(|key| self.places.get(&key));
        let mut places =
            Vec::from_iter(lists.flat_map(|places| places.iter().rev().take(MOST_RIVALS)).copied());
        places.sort_unstable();
        places.dedup();
        places
    }
}

fn is_duplicate(one: &Game, other: &Game) -> bool {
    let mut duplicates = Duplicates::default();
    duplicates.find_or_note(one, 0, |_| one);
    duplicates.find_or_note(other, 1, |_| one).is_some()
}

impl Listing {
    pub fn has_text_of(&self, other: &Listing) -> bool {
        self.text.trim() == other.text.trim()
    }

    pub fn is_version_of(&self, other: &Listing, kinship: Kinship) -> bool {
        let (Some(own), Some(game)) = (&self.game, &other.game) else { return self.reads_like(other) };
        let Some(shared) = own.shared_plies(game) else { return false };
        let (rounds, is_one_file) =
            (own.occasion.round.zip(game.occasion.round), kinship != Kinship::OtherFile);
        if rounds.is_some_and(|(a, b)| a != b) {
            // The round can be corrected in play. Two players can also repeat a whole game in another round.
            let is_start = |listing: &Listing| !listing.is_finished() && listing.plies() == shared;
            let is_continued = own.plies() != game.plies() && (is_start(self) || is_start(other));
            return is_one_file
                && self.heading.names == other.heading.names
                && shared >= DISTINCTIVE
                && is_continued;
        }
        let differs = |tag| own.tag(tag).zip(game.tag(tag)).is_some_and(|(a, b)| a != b);
        let is_one_occasion = own.event() == game.event()
            && own.date().zip(game.date()).is_none_or(|(a, b)| a.overlaps(b))
            && (rounds.is_some() || !differs("UTCTime") && !differs("Link"));
        // Nobody has two games in a round, so there a new opponent or colour is a correction.
        let is_one_pairing = self.heading == other.heading
            || is_one_file && rounds.is_some() && self.heading.shares_a_player(&other.heading);
        let is_one_board = own.tag("GameURL").is_some() && own.tag("GameURL") == game.tag("GameURL");
        // Without a round, what follows a finished game may be the next of a match.
        let may_be_next = rounds.is_none() && !is_one_board && (self.is_finished() || other.is_finished());
        let most_wrong = if may_be_next { TAKE_BACK.min(shared / 2) } else { TAKE_BACK };
        let goes_on = |listing: &Listing| !listing.is_finished() && listing.plies() - shared <= most_wrong;
        let is_continued = goes_on(self) || goes_on(other) || shared > 0 && own.moves == game.moves;
        (is_one_board || is_one_occasion && is_one_pairing) && is_continued || is_duplicate(game, own)
    }

    /// For listings of which one cannot be read, so that only their texts can be compared.
    fn reads_like(&self, other: &Listing) -> bool {
        let begins =
            |cut: &Listing, whole: &Listing| !cut.is_ended && whole.text.trim().starts_with(cut.text.trim());
        let is_placed = self.heading.is_named() && self.heading.round.is_some();
        if begins(self, other) || begins(other, self) || is_placed && self.heading == other.heading {
            return true;
        }
        let are_alike = |(a, b): &(&str, &str)| a == b;
        let alike = self.words().zip(other.words()).take_while(are_alike).count()
            + self.words().rev().zip(other.words().rev()).take_while(are_alike).count();
        let fewer = self.words().count().min(other.words().count());
        let least = if self.heading == other.heading { 1 } else { DISTINCTIVE };
        self.heading.shares_a_player(&other.heading) && fewer >= least && 5 * (alike + 1) >= 4 * fewer
    }

    /// Whether nothing that was played is lost if this version takes the place of an `old` one.
    pub fn may_replace(&self, old: &Listing, kinship: Kinship) -> bool {
        match (&self.game, &old.game) {
            (_, None) => self.is_ended || self.text.len() >= old.text.len(),
            (None, Some(_)) => false,
            _ if old.is_finished() && !self.is_finished() => false,
            (Some(own), Some(game)) if own.plies() < game.plies() => {
                let is_meant =
                    kinship == Kinship::Relayed || self.is_finished() || !game.moves.starts_with(&own.moves);
                self.is_ended && is_meant && game.plies() - own.plies() <= TAKE_BACK
            }
            (Some(own), Some(game)) => self.is_ended || !old.is_ended || own.plies() > game.plies(),
        }
    }

    /// Whether this listing makes `other`, which is in another file, needless. If not, both are read and merged.
    pub fn supersedes(&self, other: &Listing, kinship: Kinship, is_later: bool) -> bool {
        if self.has_text_of(other) {
            return is_later;
        }
        let is_better = match (&self.game, &other.game) {
            (None, Some(_)) => false,
            (None, None) => is_later,
            // An old version of a game in play must not hide that the latest is broken.
            (Some(_), None) => is_later || self.is_finished() || self.text.len() >= other.text.len(),
            (Some(own), Some(game)) => {
                let has = |tag: &str| game.tag(tag).is_none() || own.tag(tag).is_some();
                let agrees = |tag: &str| game.tag(tag).is_none_or(|value| own.tag(tag) == Some(value));
                let mends =
                    self.faults.len() < other.faults.len() || is_later && kinship != Kinship::OtherFile;
                let goes_further = own.plies() > game.plies() || self.is_finished() && !other.is_finished();
                (game.clocks.is_empty() || !own.clocks.is_empty())
                    && (mends && FACTS.into_iter().all(has)
                        || goes_further
                            && FACTS.into_iter().all(agrees)
                            && game.tags.iter().all(|(tag, _)| has(tag)))
            }
        };
        is_better && self.may_replace(other, kinship) && self.is_version_of(other, kinship)
    }
}
