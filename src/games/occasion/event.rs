//! A game's event and round, from names such as `Quay Open - Round 3` and `Round 3: A - B`.

use std::ops::Range;

use crate::games::{Tags, name};

const ROUND_WORDS: &[&str] = &[
    "round", "rounds", "rnd", "rd", "r", "runde", "runda", "ronda", "rond", "ronde", "rodada", "turno",
    "kolo", "spieltag", "jornada", "tour", "тур",
];
/// Other words that number a part of an event.
const PART_WORDS: &[&str] = &["day", "game", "board", "chapter"];
/// Words before the boards that one part of a large event's relay covers.
const BOARDS_WORDS: &[&str] = &[
    "board",
    "boards",
    "bds",
    "tables",
    "matches",
    "brett",
    "bretter",
    "tisch",
    "tische",
    "tablero",
    "tableros",
    "mesa",
    "mesas",
    "tabuleiros",
    "échiquiers",
    "scacchiere",
    "tavoli",
    "bord",
    "borden",
    "szachownice",
    "доски",
    "столы",
];
/// The tags that name a section of an event.
const SECTION_TAGS: [&str; 3] = ["Section", "Group", "Division"];
/// A part of a broadcast's name that has only these words names a stage of the event.
const STAGE_WORDS: &str = "final finals semi semis semifinal semifinals quarter quarterfinal quarterfinals super grand \
    prelims preliminary preliminaries knockout knockouts stage day tie break breaks tiebreak tiebreaks tiebreaker playoff playoffs armageddon \
    four first second third last round of match and clone";
/// Lichess writes this between an event and its section, so many names come with it.
const BEFORE_SECTION: &str = " | ";
const SEPARATORS: [char; 6] = ['-', '–', '—', '|', ':', ','];

/// The `Event` tag without the pairing that a Lichess study adds to it.
pub(super) fn without_pairing(tags: &Tags) -> Option<&str> {
    let event = tags.known("Event")?;
    if !event.contains([':', '-', '–']) && !event.contains(" vs") {
        return Some(event);
    }
    let place = |tag| tags.known(tag).filter(|name| name.len() > 2).and_then(|name| event.find(name));
    let by_names = place("White").zip(place("Black")).map(|(white, black)| &event[..white.min(black)]);
    let by_chapter = || event.strip_suffix(tags.known("ChapterName")?)?.strip_suffix(": ");
    let by_form = || {
        let (head, pairing) = event.rsplit_once(": ").filter(|(_, pairing)| pairing.contains(" - "))?;
        (Some(head) == tags.known("StudyName") || marker(head).is_some() && marker(pairing).is_none())
            .then_some(head)
    };
    // A match may be named after its players, but a trailing `White - Black` is just this game's pairing.
    let by_names = by_names.filter(|head| match head.trim_end() {
        "" => tags.known("Black").is_some_and(|black| event.ends_with(black)),
        head => head.ends_with(SEPARATORS),
    });
    Some(by_chapter().or(by_names).or_else(by_form).unwrap_or(event))
}

/// The event's name, if any tag gives one. Each section is an event of its own, named as Lichess names them.
pub(super) fn name(tags: &Tags) -> Option<String> {
    match (whole_name(tags), section(tags)) {
        (Some(whole), Some(section)) if !names_section(&whole, &section) => {
            Some(format!("{whole}{BEFORE_SECTION}{section}"))
        }
        (whole, section) => whole.or(section),
    }
}

/// One name for these events, if any of them has a name. The sections of one event go by that event's.
pub(crate) fn name_of_events(events: &[String]) -> Option<String> {
    fn whole(section: &str) -> &str {
        section.rsplit_once(BEFORE_SECTION).map_or(section, |(event, _)| event)
    }
    match Vec::from_iter(events.iter().map(String::as_str).filter(|&event| event != "?"))[..] {
        [] => None,
        ref all @ [first, _, ..] if all.iter().all(|section| whole(section) == whole(first)) => {
            Some(whole(first).to_owned())
        }
        ref few @ ([_] | [_, _] | [_, _, _]) => Some(few.join("; ")),
        [first, ref others @ ..] => Some(format!("{first} and {} other events", others.len())),
    }
}

/// The section, unless its tag holds only a range of boards or a stage.
fn section(tags: &Tags) -> Option<String> {
    let section = without_markers(SECTION_TAGS.iter().find_map(|tag| tags.known(tag))?);
    // These can be words of a stage, but alone they name a section.
    let is_rank = |word: &String| {
        ["first", "second", "third", "super", "four"].contains(&word.as_str()) || word.parse::<u8>().is_ok()
    };
    let is_stage = is_stage(&section) && !name::words(&section).iter().all(is_rank);
    (!section.is_empty() && !is_some_boards(&section) && !is_stage).then_some(section)
}

/// Whether an event's name ends with this section's. The `Open` of `Quay Open` is no section.
fn names_section(event: &str, section: &str) -> bool {
    let (words, own) = (name::words(event), name::words(section));
    let last_part = || name::words(event.rsplit(SEPARATORS).next().unwrap_or(event));
    !own.is_empty() && words.ends_with(&own) && (own != ["open"] || last_part() == own)
}

/// The name of the event with all its sections. `BroadcastName` is preferred, since relays put all
/// sorts of text in `Event`.
fn whole_name(tags: &Tags) -> Option<String> {
    let named = |name: String| Some(name).filter(|name| !name.is_empty());
    let slug = || {
        let mut addresses =
            ["BroadcastURL", "GameURL", "Site", "Link"].iter().filter_map(|tag| tags.known(tag));
        let path = addresses.find_map(|url| url.split_once("/broadcast/").or(url.split_once("/events/")))?.1;
        named(without_markers(path.split('/').next()?.replace('-', " ").trim()))
    };
    (tags.known("BroadcastName").and_then(|name| named(without_stages(&without_markers(name)))))
        .or_else(|| own_name(tags))
        .or_else(|| named(without_markers(tags.known("StudyName")?)).filter(|name| !is_stage(name)))
        .or_else(slug)
}

/// What the `Event` tag alone calls the event.
pub(super) fn own_name(tags: &Tags) -> Option<String> {
    let (whole, event) = (tags.known("Event")?, without_pairing(tags)?);
    let name = without_markers(if event == whole { event } else { trimmed(event) });
    (!name.is_empty() && (name == whole || !is_stage(&name))).then_some(name)
}

/// The round: the number that opens the `Round` tag, as in `3.12` and `08-03`, or else one found
/// in the event's names or URLs.
pub(super) fn round(tags: &Tags) -> Option<u32> {
    let tagged =
        tags.known("Round").and_then(|round| round.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok());
    let named = |text: &str| {
        let mut rest = text;
        while let Some((span, round)) = marker(rest) {
            if round.is_some() {
                return round;
            }
            rest = &rest[span.end..];
        }
        None
    };
    let in_address =
        |tag| named(&tags.known(tag)?.split_once("/broadcast/")?.1.split('/').nth(1)?.replace('-', " "));
    tagged
        .or_else(|| ["Round", "StudyName", "BroadcastName"].iter().find_map(|tag| named(tags.known(tag)?)))
        .or_else(|| named(without_pairing(tags)?))
        .or_else(|| ["BroadcastURL", "GameURL", "Site"].into_iter().find_map(in_address))
}

/// Finds the first marker such as `Round 3.1`, `Rd3`, `3. Runde` or `Day 2`. Returns its span, and its
/// number if it marks a round.
fn marker(text: &str) -> Option<(Range<usize>, Option<u32>)> {
    let is_among = |word: &str, words: &[&str]| words.contains(&word.to_lowercase().as_str());
    let mut from = 0;
    while let Some(start) = text[from..].find(|c: char| c.is_ascii_digit()).map(|at| from + at) {
        let after = text[start..].trim_start_matches(|c: char| c.is_ascii_digit());
        from = text.len() - after.len();
        let Some(number) = text[start..from].parse().ok().filter(|_| from - start <= 3) else { continue };
        let before = text[..start].trim_end_matches([' ', '\u{a0}', '.', '#', '-', ':', '_']);
        let word_start = before.trim_end_matches(char::is_alphanumeric).len();
        let word = &before[word_start..];
        let is_round =
            is_among(word, ROUND_WORDS) && (word.len() > 1 || !text[before.len()..start].contains(' '));
        if let Some(rest) = after_range(after).filter(|_| is_among(word, BOARDS_WORDS)) {
            return Some((word_start..text.len() - rest.len(), None));
        }
        if (is_round || is_among(word, PART_WORDS)) && !after.starts_with(char::is_alphabetic) {
            let more = after
                .strip_prefix(['.', '-', '/'])
                .filter(|more| more.starts_with(|c: char| c.is_ascii_digit()));
            let end =
                text.len() - more.unwrap_or(after).trim_start_matches(|c: char| c.is_ascii_digit()).len();
            return Some((word_start..end, is_round.then_some(number)));
        }
        let ordinal = [". ", ".", "st ", "nd ", "rd ", "th ", "ª ", "º ", "a ", "e ", "-й ", " "]
            .iter()
            .find_map(|ending| after.strip_prefix(ending));
        let Some(ordinal) = ordinal else { continue };
        let rest = ordinal.trim_start_matches(char::is_alphabetic);
        // The `5th Round Robin` is an event, and in `Open 2 Round 3` the round is 3.
        let is_numbered_after = rest.trim_start().starts_with(|c: char| c.is_ascii_digit());
        if is_among(&ordinal[..ordinal.len() - rest.len()], ROUND_WORDS)
            && !is_numbered_after
            && ordinal.len() > rest.len() + 2
            && !rest.to_lowercase().contains("robin")
        {
            return Some((start..text.len() - rest.len(), Some(number)));
        }
    }
    None
}

/// What follows a range of boards, given what follows its first number: `-32`, ` to 32`, `+` or ` onwards`.
fn after_range(after: &str) -> Option<&str> {
    let after = after.trim_start();
    let joined = ["-", "–", "—", "..", "to", "bis", "al", "a", "à", "t/m"]
        .iter()
        .filter_map(|word| after.strip_prefix(word));
    let closed = joined.map(str::trim_start).find(|last| last.starts_with(|c: char| c.is_ascii_digit()));
    (closed.map(|last| last.trim_start_matches(|c: char| c.is_ascii_digit()))).or_else(|| {
        ["+", "-end", "onwards", "and up", "and above"].iter().find_map(|word| after.strip_prefix(word))
    })
}

/// Whether a part of a name is one like `Top boards` or `Lower 20 boards`.
fn is_some_boards(part: &str) -> bool {
    let words = ["top", "upper", "lower", "other", "remaining", "first", "more"];
    let Some((first, rest)) = trimmed(part).split_once(' ') else { return false };
    words.iter().any(|word| first.eq_ignore_ascii_case(word))
        && rest.trim_matches(|c: char| !c.is_alphabetic()).eq_ignore_ascii_case("boards")
}

fn trimmed(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || SEPARATORS.contains(&c))
}

fn without_markers(name: &str) -> String {
    let (mut kept, mut rest) = (Vec::new(), name);
    while let Some((span, _)) = marker(rest) {
        let (before, after) = (&rest[..span.start], &rest[span.end..]);
        let (before, after) =
            before.strip_suffix('(').zip(after.strip_prefix(')')).unwrap_or((before, after));
        kept.push(trimmed(before));
        rest = trimmed(after);
    }
    let last_part = rest.rsplit_once(['|', '-', '–', '(', ',', ':']);
    kept.push(last_part.filter(|(_, last)| is_some_boards(last)).map_or(rest, |(head, _)| trimmed(head)));
    kept.retain(|part| !part.is_empty());
    kept.join(" - ")
}

fn is_stage(part: &str) -> bool {
    let is_of_stage =
        |word: &String| STAGE_WORDS.split(' ').any(|stage| stage == word) || word.parse::<u8>().is_ok();
    name::words(part).iter().all(is_of_stage)
}

/// Drops the last parts of a name as long as they are stages, or the players of one match.
fn without_stages(mut name: &str) -> String {
    loop {
        let cuts = [" - ", "–", "|", ":", ",", "("].into_iter().filter_map(|separator| name.rfind(separator));
        match cuts.max().map(|cut| name.split_at(cut)) {
            Some((head, last)) if is_stage(last) || last.contains(" vs") => {
                // A match's name can put the stage before its players.
                name =
                    trimmed(head).strip_suffix(" Final").filter(|_| !is_stage(last)).unwrap_or(trimmed(head));
            }
            _ => break,
        }
    }
    let mut words: Vec<&str> = name.split_whitespace().collect();
    // A championship's `Final` is often an event of its own, but these words always name a stage.
    let stages = [
        "finals",
        "semifinals",
        "semi-finals",
        "quarterfinals",
        "quarter-finals",
        "prelims",
        "preliminaries",
    ];
    if words.len() > 2 {
        words.pop_if(|last| stages.contains(&trimmed(last).to_lowercase().as_str()));
    }
    words.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(tag: &str, value: &str) -> (Option<String>, Option<u32>) {
        let tags: Tags = [(tag, value), ("White", "Aa, Bo"), ("Black", "Cc, Di")].into_iter().collect();
        (name(&tags), round(&tags))
    }

    #[test]
    fn rounds_and_pairings_are_no_part_of_an_events_name() {
        for event in [
            "Quay Open - Round 3",
            "Quay Open | Rd3",
            "Quay Open R3",
            "Quay Open Round-3",
            "Quay Open 3ª Ronda",
            "Quay Open, 3 тур",
            "Quay Open 3.Spieltag",
            "Quay Open (round 3.12)",
            "Quay Open, 3. Runde",
            "Quay Open 3rd round",
            "Round 3 | Quay Open: Aa, Bo - Cc, Di",
            "Quay Open Ronda 3: B. Aa - D. Cc",
            "Quay Open - Day 2 - Round 3 - Board 1",
        ] {
            assert_eq!(read("Event", event), (Some("Quay Open".to_owned()), Some(3)), "{event}");
        }
        assert_eq!(read("Event", "Round 3: Aa, Bo - Cc, Di"), (None, Some(3)));
        assert_eq!(read("BroadcastName", "Quay Cup - Tiebreaks, Final - Game 2").0.unwrap(), "Quay Cup");
        assert_eq!(
            read("Site", "https://lichess.org/broadcast/quay-cup/round-3/a"),
            (Some("quay cup".to_owned()), Some(3))
        );
    }

    #[test]
    fn a_range_of_boards_is_no_part_of_an_events_name() {
        for boards in [
            "| Boards 1-32",
            "(boards 33 – 64)",
            "Boards 65+",
            "- Board 1 to 20",
            ", Bretter 21 bis 40",
            "Mesas 1 a 10",
            "| Matches 1-12",
            "| Top boards",
            "(Lower 20 boards)",
        ] {
            for tag in ["Event", "BroadcastName"] {
                assert_eq!(
                    read(tag, &format!("Quay Open | B {boards}")).0.unwrap(),
                    "Quay Open | B",
                    "{boards}"
                );
            }
        }
    }

    #[test]
    fn an_event_is_named_with_its_section() {
        for (event, tag, section, named) in [
            ("Quay Open", "Section", "U1800", "Quay Open | U1800"),
            ("Quay Open", "Section", "Open", "Quay Open | Open"),
            ("Quay Cup | Open", "Section", "Open", "Quay Cup | Open"),
            ("Quay Open U1800", "Section", "u1800", "Quay Open U1800"),
            ("Quay Open - Round 2", "Group", "B, boards 1-10", "Quay Open | B"),
            ("Quay League", "Division", "2", "Quay League | 2"),
            ("Quay Open", "Section", "Boards 1-32", "Quay Open"),
            ("Quay Open", "Section", "Tiebreaks", "Quay Open"),
            ("Quay League", "Division", "First", "Quay League | First"),
            ("?", "Section", "Masters", "Masters"),
        ] {
            assert_eq!(name(&[("Event", event), (tag, section)].into_iter().collect()).unwrap(), named);
        }
    }

    #[test]
    fn other_names_stay_as_they_are() {
        for event in [
            "Event 1",
            "5th Round Robin",
            "Tour 2021",
            "WCh Final",
            "Aa - Cc match",
            "ch-GER U12",
            "Group R 2",
            "Mesa 2021-22",
            "Final",
        ] {
            assert_eq!(read("Event", event), (Some(event.to_owned()), None));
        }
    }
}
