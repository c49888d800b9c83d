//! Messages for readers who have no command line.

use crate::assess::Warning;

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

/// A warning in a few words, for a table.
pub(crate) fn label(warning: &Warning) -> String {
    let words = match warning {
        Warning::NoFit(..) => "engine not measured",
        Warning::RatingOutsideFit(..) => "rating out of range",
        Warning::FewTurns(..) => "too few moves",
        Warning::OtherPace(..) => "other speed",
        Warning::OtherPool => "other kind of rating",
        Warning::OtherStart(_) => "other starting position",
        Warning::Unanalysed(_) => "not all analysed",
        Warning::FarBelow(_) => "far below the rating",
        Warning::Deflated(_) | Warning::RatingsRescaled => "rating scale changed",
        Warning::Seen | Warning::SeenGames(_) => "known to the model",
        Warning::Undated(_) => "no date",
        other => return other.code().replace('-', " "),
    };
    words.to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::Speed;

    #[test]
    fn the_fact_stays_and_the_flags_go() {
        let cases = [
            (Warning::NoRating, "no expected count and no z."),
            (Warning::OtherPace(3, Speed::Rapid, Speed::Classical), "so there is no z."),
            (Warning::Unanalysed(4), "which are left out."),
            (Warning::OtherPool, "so there is no z."),
            (Warning::FewTurns(4, 50), "Add more of the player's games."),
            (
                Warning::Input("Lee, J. and Lee are two; if not, give a --roster.".to_owned()),
                "Lee, J. and Lee are two.",
            ),
        ];
        for (warning, end) in cases {
            let plain = without_flags(&warning.to_string());
            assert!(plain.ends_with(end) && !plain.contains(['`']) && !plain.contains("--"), "{plain}");
        }
    }
}
