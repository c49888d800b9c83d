//! Reads PGN one game at a time, and says what is wrong with the games that it cannot read.

use std::io::{self, BufRead};

use encoding_rs::Encoding;

use super::Entry;
use super::draft::{Draft, excerpt};
use super::lexer::{Lexer, Token};
use crate::problem::Problem;

/// An iterator over the games of a PGN text. A broken game does not stop it; an I/O error does.
pub(crate) struct PgnReader<R> {
    lexer: Lexer<R>,
    /// The token that ended the last game by beginning the next.
    pending: Option<Token>,
    finished: bool,
    skips_moves: bool,
    /// Whether the previous game ended with a result. If so, a last game without one may be truncated.
    has_met_result: bool,
}

impl<R: BufRead> PgnReader<R> {
    /// Reads uncompressed PGN, in UTF-8 or in a legacy encoding such as Windows-1252, which it guesses.
    pub fn new(reader: R) -> Self {
        PgnReader::in_encoding(reader, None)
    }

    /// `encoding` takes the place of the guess, if the text is not UTF-8.
    pub(crate) fn in_encoding(reader: R, encoding: Option<&'static Encoding>) -> Self {
        let (pending, finished, skips_moves, has_met_result) = Default::default();
        PgnReader { lexer: Lexer::new(reader, encoding), pending, finished, skips_moves, has_met_result }
    }

    /// Makes the reader parse tags only. That is quicker, but illegal moves go unnoticed.
    pub(crate) fn without_moves(self) -> Self {
        PgnReader { skips_moves: true, ..self }
    }

    /// Each entry with the text that it was read from, and whether a result ends that text.
    pub(crate) fn with_texts(mut self) -> impl Iterator<Item = io::Result<(Entry, String, bool)>> {
        self.lexer.transcript = Some(String::new());
        std::iter::from_fn(move || {
            let entry = self.next()?;
            let text = self.lexer.take_transcript(self.pending.is_none());
            Some(entry.map(|entry| (entry, text, self.has_met_result)))
        })
    }

    /// A note for the user, if an encoding had to be guessed.
    pub(crate) fn guess_note(&self) -> Option<Problem> {
        self.lexer.lines.guess_note()
    }

    fn read(&mut self) -> io::Result<Option<Entry>> {
        let mut draft = Draft::new(self.skips_moves);
        let (mut was_blank, mut after_blank) = (false, false);
        loop {
            let token = self.pending.take().map_or_else(|| self.lexer.next(), Ok)?;
            draft.remarks(self.lexer.take_remarks());
            let line = self.lexer.line_number();
            if draft.is_empty() {
                draft.line = line;
            }
            let starts_over = after_blank && token == Token::Word && draft.is_restarted_by(self.lexer.word());
            if starts_over || draft.ends_before(&token, after_blank) {
                self.pending = Some(token);
                break;
            }
            (was_blank, after_blank) = (after_blank, token == Token::BlankLine);
            match token {
                Token::Tag { name, value } => {
                    draft.tags.add(&name, &value).unwrap_or_else(|fault| draft.fail(line, fault))
                }
                Token::BrokenTag(text) => {
                    draft.fail(
                        line,
                        format!("the tag {} should have the form [Name \"value\"]", excerpt(&text)),
                    );
                }
                Token::OpenComment(opened) => {
                    draft.fail(opened, "a comment opens with { and never closes".to_owned());
                    break;
                }
                Token::Open => draft.open_variation(line),
                Token::Close => draft.close_variation(line),
                Token::Word => draft.word(self.lexer.word(), line),
                Token::BlankLine => {}
                Token::End => {
                    self.finished = true;
                    break;
                }
            }
            if draft.result.is_some() {
                break;
            }
        }
        let is_cut = self.pending.is_none() && self.lexer.lines.is_cut
            || self.finished && !draft.in_movetext && !was_blank;
        if is_cut
            && self.has_met_result
            && draft.result.is_none()
            && !draft.is_empty()
            && !draft.ends_in_forfeit()
        {
            draft.abandon("the file ends in the middle of it, and may still be being written; if it is whole, end it with its result");
        }
        self.has_met_result = draft.result.is_some();
        Ok((!draft.is_empty()).then(|| draft.finish()))
    }
}

impl<R: BufRead> Iterator for PgnReader<R> {
    type Item = io::Result<Entry>;

    fn next(&mut self) -> Option<Self::Item> {
        while !self.finished {
            let entry = self.read().inspect_err(|_| self.finished = true).transpose();
            if entry.is_some() {
                return entry;
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::games::Color;

    const MOVES: &str = "1. d4 d5 2. Nc3 Nf6 3. Bf4 e6 4. Qd2 Be7 5. a3 a6 6. h3 h6 7. e3 b6 8. Nf3 Bb7 \
    9. O-O-O O-O 10. Kb1 Kh8 11. Kc1 Kg8 12. Kb1 Nc6 13. Bd3 Kh8 14. Ne5 Ne8 15. Ng6+ fxg6 16. Bxg6 Rf7 \
    17. Bxh6 gxh6 18. e4 Bd6 19. Qxh6+ Rh7 20. Qxh7#";

    #[test]
    fn a_file_that_ends_anywhere_in_a_game_gives_only_the_finished_ones() {
        let finished = format!("[Event \"Cup\"]\n[White \"Grünholt\"]\n[Black \"B\"]\n\n{MOVES} *\n\n");
        let whole = finished.clone()
            + "[White \"Müller\"]\n[Black \"D\"]\n\n1. e4 {[%clk 1:30:00]} e5 {[%clk 1:30:00]} 2. Nf3 {[%clk 1:29:59]} *";
        for end in finished.len() + 1..whole.len() - 1 {
            let games = PgnReader::new(&whole.as_bytes()[..end]).filter_map(|entry| match entry.unwrap() {
                Entry::Game { game, .. } if game.plies() > 0 => Some(game.name(Color::White).to_owned()),
                _ => None,
            });
            assert_eq!(games.collect::<Vec<_>>(), ["Grünholt"], "{end}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn damage_to_one_game_never_panics_or_hides_the_next(edits in prop::collection::vec((any::<prop::sample::Index>(), 1..=255u8), 1..6)) {
            let mut bytes = format!("[Event \"A\"]\n[White \"A\"]\n[Black \"B\"]\n\n{MOVES} {{c}} (1. e4 $1) *\n\n").into_bytes();
            for (place, byte) in edits {
                *place.get_mut(&mut bytes) = byte;
            }
            bytes.extend(b"\n\n[Event \"Last\"]\n\n1. e4 *");
            let last = format!("{:?}", PgnReader::new(&bytes[..]).last().unwrap().unwrap());
            prop_assert!(last.starts_with("Game") && last.contains("Last"), "{last}");
        }
    }
}
