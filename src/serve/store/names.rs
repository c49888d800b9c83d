//! The names under which a user's files are kept.

/// A name for a user's file that is one harmless part of a path on every system, and keeps its ending.
pub(in crate::serve) fn safe_name(name: &str) -> String {
    let name = name.rsplit(['/', '\\']).next().unwrap_or_default();
    let name = name.replace(|c: char| !c.is_alphanumeric() && !" .,-_+()".contains(c), "_");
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

#[cfg(test)]
mod tests {
    use super::safe_name;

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
}
