//! The names under which a user's files are kept.

/// A name for a user's file that is one harmless part of a path on every system, and keeps its ending.
pub(crate) fn safe_name(name: &str) -> String {
    let name = name.rsplit(['/', '\\']).next().unwrap_or_default();
    let name = name.replace(|c: char| !c.is_alphanumeric() && !" .,-_+()[]{}&#".contains(c), "_");
    let last = name.char_indices().map(|(index, _)| index).find(|index| name.len() - index <= 120);
    let name = name[last.unwrap_or_default()..].trim_matches([' ', '.']);
    let stem = name
        .split('.')
        .next()
        .unwrap_or_default()
        .trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ')
        .to_lowercase();
    let is_reserved = name.is_empty() || ["con", "prn", "aux", "nul", "com", "lpt"].contains(&stem.as_str());
    format!("{}{name}", if is_reserved { "_" } else { "" })
}

/// Whether this can be the name of an event's folder.
pub(crate) fn is_event_id(name: &str) -> bool {
    (1..=100).contains(&name.len()) && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
}

/// A path of harmless parts. A part that has to change gets a mark of what it was, so that no two become one.
pub(crate) fn kept_path(path: &str) -> String {
    let keep = |part: &str| {
        let safe = safe_name(part);
        if safe == part { safe } else { marked(&safe, part) }
    };
    Vec::from_iter(path.split(['/', '\\']).filter(|part| !part.is_empty()).map(keep)).join("/")
}

/// The folder for the members of an archive, which cannot have the archive's own name.
pub(crate) fn unpacked(archive: &str) -> String {
    format!("{}-zip", archive.rsplit_once('.').map_or(archive, |(stem, _)| stem))
}

/// A safe name with a short hash of `mark` before its endings.
pub(super) fn marked(name: &str, mark: &str) -> String {
    let (stem, endings) = name.split_at(name.find('.').unwrap_or(name.len()));
    safe_name(&format!("{stem}-{}{endings}", &blake3::hash(mark.as_bytes()).to_hex()[..6]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_name_is_one_harmless_part_of_a_path() {
        let long = "é".repeat(200) + ".pgn.zst";
        let cases = [
            ("Runde 1 (Köln).pgn", "Runde 1 (Köln).pgn"),
            ("../../x.pgn", "x.pgn"),
            ("C:a<b>.pgn", "C_a_b_.pgn"),
            ("..", "_"),
            ("COM1.pgn", "_COM1.pgn"),
            (".hidden.pgn", "hidden.pgn"),
            (&long, &long[long.len() - 120..]),
        ];
        for (given, kept) in cases {
            assert_eq!([safe_name(given), safe_name(kept)], [kept; 2]);
        }
    }

    #[test]
    fn paths_stay_distinct_and_are_kept_as_they_are_a_second_time() {
        let given = [
            "a/R1 <A>.pgn",
            "a/R1 |A|.pgn",
            "a/R1 _A_.pgn",
            "a\\..\\R1 [A].pgn",
            "a/R1 [A].pgn",
            "a/R1 {A}.pgn",
        ];
        let kept = given.map(kept_path);
        assert_eq!(std::collections::HashSet::<&String>::from_iter(&kept).len(), given.len());
        assert!(
            kept.iter()
                .all(|path| *path == kept_path(path) && path.ends_with(".pgn") && !path.contains(".."))
        );
    }
}
