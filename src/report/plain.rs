//! Messages for readers who have no command line.

/// The text without the sentences, and the clauses after a semicolon, that advise a flag or a command.
pub(crate) fn without_flags(text: &str) -> String {
    let is_plain = |part: &&str| {
        !part.contains(" --")
            && !part.starts_with("--")
            && !part.contains("`touchstone")
            && !part.contains("`screen")
    };
    let sentence = |sentence: &str| {
        let clauses = Vec::from_iter(sentence.split("; ").take_while(is_plain)).join("; ");
        Some(clauses).filter(|kept| !kept.is_empty()).map(|kept| kept.trim_end_matches('.').to_owned() + ".")
    };
    let kept = Vec::from_iter(text.split(". ").filter_map(sentence)).join(" ");
    if kept.is_empty() { text.to_owned() } else { kept }
}

/// An error's message as a plain sentence. One that opens with a file's name keeps its case.
pub(crate) fn sentence(message: &str) -> String {
    let mut text = without_flags(message);
    let is_word =
        text.split(' ').next().is_some_and(|word| word.bytes().all(|byte| byte.is_ascii_lowercase()));
    text.get_mut(..1).filter(|_| is_word).into_iter().for_each(|first| first.make_ascii_uppercase());
    text
}
