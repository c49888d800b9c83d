//! Comparing names whatever their case, accents or spacing.

/// A name without case, accents, spaces, commas or full stops: `Lékó, P.` gives `lekop`.
///
/// Hyphens and underscores stay, because they tell online accounts apart.
pub(crate) fn key(name: &str) -> String {
    let mut key = fold(name);
    key.retain(|c| !c.is_whitespace() && !matches!(c, ',' | '.' | '\''));
    key
}

/// The words of a name, without case or accents.
pub(crate) fn words(name: &str) -> Vec<String> {
    let folded = fold(name).replace('\'', "");
    folded.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// What stands before the comma or, without one, the last word that is no initial.
pub(crate) fn surname(name: &str) -> String {
    match name.split_once(',') {
        Some((surname, _)) => words(surname).concat(),
        None => words(name).into_iter().max_by_key(|word| word.len() > 1).unwrap_or_default(),
    }
}

/// Whether two spellings could be one person, as `Carlsen,M` and `Magnus Carlsen` could.
pub(crate) fn compatible(a: &str, b: &str) -> bool {
    let (mut few, mut many) = (words(a), words(b));
    if few.concat() == many.concat() {
        return true;
    }
    if few.len() > many.len() {
        std::mem::swap(&mut few, &mut many);
    }
    let shortens = |short: &str, long: &str| long.starts_with(short) && long.chars().all(char::is_alphabetic);
    surname(a) == surname(b)
        && few.iter().all(|x| many.iter().any(|y| x == y || shortens(x, y) || shortens(y, x)))
}

/// Whether two spellings have too little in common for one to be a variant of the other.
pub(crate) fn unrelated(a: &str, b: &str) -> bool {
    let (ours, theirs) = (words(a), words(b));
    let alike = |x: &String, y: &String| x.len().min(y.len()) > 1 && strsim::jaro_winkler(x, y) > 0.8;
    !compatible(a, b) && !ours.iter().any(|x| theirs.iter().any(|y| alike(x, y)))
}

fn fold(name: &str) -> String {
    deunicode::deunicode(name).to_lowercase()
}
