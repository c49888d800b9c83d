//! Whether a game was played on a server, or over the board and perhaps relayed by one.

use crate::games::pool::RatingPool;
use crate::games::{Tags, signs::Signs};

/// Sites that relay or collect games played over the board.
const RELAYS: [&str; 9] = [
    "chess24.com",
    "chess-results",
    "livechesscloud",
    "chessbomb",
    "followchess",
    "chessbase",
    "fide.com",
    "theweekinchess",
    "chessgames",
];
/// Signs in `Site` of a server other than Lichess and chess.com.
const SERVERS: [&str; 13] = [
    "freechess",
    "chessclub.com",
    "playchess",
    "play.chess24",
    "tornelo",
    "chessarena",
    "gameknot",
    "chesskid",
    "playok",
    "chesstempo",
    "redhotpawn",
    "internet",
    "online",
];
const SERVER_INITIALS: [&str; 4] = ["INT", "FICS", "ICC", "ICCF"];

/// Whether the game comes from a broadcast or a study, whose `UTCDate` and `UTCTime` tell when its
/// chapter was made.
pub(super) fn is_chapter(tags: &Tags) -> bool {
    let is_named = ["BroadcastName", "BroadcastURL", "GameURL", "StudyName", "ChapterURL"]
        .iter()
        .any(|tag| tags.get(tag).is_some());
    is_named || tags.known("Site").is_some_and(is_chapters_address)
}

pub(super) fn is_chapters_address(site: &str) -> bool {
    site.contains("/broadcast") || site.contains("/study")
}

/// The rating pool of the server on which the game was played. `None` if nothing says that it was online.
pub(super) fn server(tags: &Tags, signs: &Signs) -> Option<RatingPool> {
    let written = tags.known("Site").unwrap_or_default();
    let site = written.to_lowercase();
    let link = tags.known("Link").unwrap_or_default().to_lowercase();
    let is_online =
        signs.say_online() || written.split([' ', ',']).any(|word| SERVER_INITIALS.contains(&word));
    // Accounts have no FIDE ids, and chess.com's relays number their games as `08-03`.
    let is_relayed = || {
        tags.known("WhiteFideId").is_some() || tags.known("Round").is_some_and(|round| round.contains('-'))
    };
    let is_host =
        |host: &str| site.match_indices(host).any(|(at, _)| !site[..at].ends_with(char::is_alphanumeric));
    // A server can also sponsor an event that is played over the board.
    let named = || {
        let servers = [
            ("chess com", RatingPool::ChessCom),
            ("live chess", RatingPool::ChessCom),
            ("lichess", RatingPool::Lichess),
        ];
        servers
            .into_iter()
            .find(|(name, _)| signs.have(&[name]))
            .map_or(RatingPool::Unknown, |(_, pool)| pool)
    };
    if let Some((_, path)) = site.split_once("lichess.org") {
        let path = path.trim_matches('/');
        let (is_page, has_address) = (
            path.starts_with("broadcast") || path.starts_with("study"),
            path.starts_with(char::is_alphanumeric),
        );
        if is_page || has_address && is_imported(tags, signs) {
            // An imported game between accounts is from some server.
            let is_of_accounts = !is_page && !has_peoples_names(tags) && !has_round(tags);
            (is_online || is_of_accounts).then(named)
        } else {
            (is_online || has_address || !is_chapter(tags) && !is_relayed()).then_some(RatingPool::Lichess)
        }
    } else if is_host("chess.com") || link.contains("chess.com/") {
        let is_event = site.contains("/events") || link.contains("/events");
        let is_upload = link.contains("/pgn/") && has_peoples_names(tags);
        let is_played = is_online || !is_upload && (link.contains("game/") || !is_event && !is_relayed());
        is_played.then_some(RatingPool::ChessCom)
    } else if site.starts_with("lichess") {
        Some(RatingPool::Lichess)
    } else {
        // `Site` can also hold an organiser's website, but that has no URL for each game.
        let is_game = site.contains("/game") || site.contains("/play");
        let is_explained = || {
            RELAYS.iter().any(|relay| site.contains(relay))
                || is_chapter(tags)
                || tags.known("WhiteFideId").is_some()
        };
        let is_unknown_host = is_address(&site) && (is_game || !is_explained());
        (is_online || SERVERS.iter().any(|server| site.contains(server)) || is_unknown_host).then(named)
    }
}

/// Whether Lichess's address in `Site` is only that of a game imported from elsewhere. Lichess keeps such a game's
/// event, round and names, and gives it no time of day if it has a date. A broadcast can put people's names on a
/// game that was played there.
fn is_imported(tags: &Tags, signs: &Signs) -> bool {
    !is_servers_own(tags, signs)
        && tags.get("Event").is_some()
        && tags.known("BroadcastName").is_none()
        && (has_peoples_names(tags)
            || has_round(tags) && tags.known("UTCTime").is_none()
            || tags.known("Event") == Some("Import")
            || signs.have(&["live chess"]))
}

/// A broadcast of games on a server lists that server's ratings only where it leaves the games as they were exported.
pub(super) fn may_list_servers_ratings(tags: &Tags, signs: &Signs) -> bool {
    tags.known("BroadcastName").is_none() || is_servers_own(tags, signs) && !has_peoples_names(tags)
}

/// Whether a game has the marks of a server's own export.
fn is_servers_own(tags: &Tags, signs: &Signs) -> bool {
    tags.known("WhiteRatingDiff").is_some()
        || signs.open_with(&["rated", "casual"]) && signs.have(&["game", "tournament"])
}

/// Whether either player has a name that no account can have.
fn has_peoples_names(tags: &Tags) -> bool {
    let is_of_account = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-');
    let mut names = ["White", "Black"].into_iter().filter_map(|tag| tags.known(tag));
    names.any(|name| !name.chars().all(is_of_account) && !name.starts_with("lichess AI"))
}

fn has_round(tags: &Tags) -> bool {
    tags.known("Round").is_some_and(|round| round.starts_with(|c: char| c.is_ascii_digit()))
}

/// Whether a site is on the web, as `example.net` is and `St.Louis` is not.
fn is_address(site: &str) -> bool {
    let endings = [".com", ".org", ".net", ".io", ".app", ".ru", ".de", ".uk", ".fr", ".pl", ".gg", ".tv"];
    site.contains("://")
        || site.contains("www.")
        || site.split([' ', '/', ',', ':']).any(|word| endings.iter().any(|ending| word.ends_with(ending)))
}
