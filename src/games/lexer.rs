//! Splits PGN text into tags, words and brackets, and drops comments but for clocks and predicted moves.
//!
//! General PGN readers pass over what they do not know, so `2. Sf3` becomes the pawn move `f3`
//! or nothing at all. Here every word reaches the parser, which must account for it.

use std::borrow::Cow;
use std::io::{self, BufRead};

use encoding_rs::Encoding;

use super::clocks::Reading;
use super::lines::Lines;

/// In a comment longer than this, the middle lines are not searched for clocks.
const MOST_REMARK_BYTES: usize = 1 << 16;

#[derive(Debug, PartialEq)]
pub(super) enum Token {
    Tag {
        name: String,
        value: String,
    },
    BrokenTag(String),
    /// A move, move number, result or annotation; its text is in [`Lexer::word`].
    Word,
    Open,
    Close,
    BlankLine,
    /// A comment, opened on this line, that ran into the next game or the end of the input.
    OpenComment(usize),
    End,
}

pub(super) struct Lexer<R> {
    pub lines: Lines<R>,
    line: String,
    at: usize,
    word_start: usize,
    remarks: Remarks,
    /// Where in the line the last token starts.
    token_start: usize,
    /// If the text is kept: all that has been read and not taken, to the end of this line.
    pub transcript: Option<String>,
}

/// What the comments between two tokens say.
#[derive(Default)]
pub(super) struct Remarks {
    pub clock: Reading,
    /// The move after `pd=`, as TCEC writes it.
    pub prediction: Option<String>,
}

impl Remarks {
    fn read(&mut self, comment: &str) {
        self.clock.read(comment);
        if comment.bytes().any(|byte| byte == b'=')
            && let Some((_, after)) = comment.split_once("pd=")
        {
            self.prediction = after.split([',', ' ']).next().map(str::to_owned);
        }
    }
}

impl<R: BufRead> Lexer<R> {
    pub fn new(reader: R, encoding: Option<&'static Encoding>) -> Self {
        Lexer {
            lines: Lines::new(reader, "PGN", encoding),
            line: String::new(),
            at: 0,
            word_start: 0,
            remarks: Remarks::default(),
            token_start: 0,
            transcript: None,
        }
    }

    pub fn line_number(&self) -> usize {
        self.lines.number
    }

    pub fn word(&self) -> &str {
        &self.line[self.word_start..self.at]
    }

    /// Takes the remarks from the comments that preceded the last token.
    pub fn take_remarks(&mut self) -> Remarks {
        std::mem::take(&mut self.remarks)
    }

    pub fn next(&mut self) -> io::Result<Token> {
        loop {
            let rest = self.line[self.at..].trim_start_matches(is_space);
            self.at = self.line.len() - rest.len();
            self.token_start = self.at;
            match rest.as_bytes().first() {
                None | Some(b';') => {
                    if !self.next_line()? {
                        return Ok(Token::End);
                    } else if self.line.starts_with('%') {
                        self.at = self.line.len();
                    } else if self.line.chars().all(is_space) {
                        return Ok(Token::BlankLine);
                    }
                }
                Some(b'{') => {
                    let opened = self.line_number();
                    if !self.skip_comment()? {
                        return Ok(Token::OpenComment(opened));
                    }
                }
                Some(&bracket @ (b'(' | b')')) => {
                    self.at += 1;
                    return Ok(if bracket == b'(' { Token::Open } else { Token::Close });
                }
                Some(b'[') if rest[1..].trim_start().starts_with(char::is_alphabetic) => {
                    let (token, length) =
                        tag(rest).unwrap_or_else(|| (Token::BrokenTag(rest.to_owned()), rest.len()));
                    self.at += length;
                    return Ok(token);
                }
                Some(_) => {
                    let ends = |c| is_space(c) || matches!(c, '{' | '(' | ')' | '[' | ';' | '$' | '*');
                    let end = rest.char_indices().skip(1).find(|&(_, c)| ends(c));
                    self.word_start = self.at;
                    self.at += end.map_or(rest.len(), |(index, _)| index);
                    return Ok(Token::Word);
                }
            }
        }
    }

    fn next_line(&mut self) -> io::Result<bool> {
        self.at = 0;
        let is_line = self.lines.read(&mut self.line)?;
        if let Some(transcript) = self.transcript.as_mut().filter(|_| is_line) {
            transcript.extend([self.line.as_str(), if self.lines.is_cut { "" } else { "\n" }]);
        }
        Ok(is_line)
    }

    /// Takes the transcript up to the last token, or through it.
    pub fn take_transcript(&mut self, with_last_token: bool) -> String {
        let rest = &self.line[if with_last_token { self.at } else { self.token_start }..];
        let transcript = self.transcript.get_or_insert_default();
        let kept = if rest.chars().all(is_space) { 0 } else { rest.len() + usize::from(!self.lines.is_cut) };
        let kept = transcript.split_off(transcript.len().saturating_sub(kept));
        std::mem::replace(transcript, kept)
    }

    /// Skips a comment, noting its remarks. Returns false if the comment is still open at the end of the
    /// input or at an `Event` tag, so that one missing brace cannot swallow the next game.
    fn skip_comment(&mut self) -> io::Result<bool> {
        // The comment's earlier lines, kept since a command such as `[%clk 1:30:00]` can be wrapped anywhere.
        let mut wrapped = String::new();
        loop {
            let rest = &self.line[self.at..];
            if let Some(end) = memchr::memchr(b'}', rest.as_bytes()) {
                self.remarks.read(&if wrapped.is_empty() {
                    Cow::Borrowed(&rest[..end])
                } else {
                    (wrapped + &rest[..end]).into()
                });
                self.at += end + 1;
                return Ok(true);
            }
            if wrapped.len() < MOST_REMARK_BYTES {
                wrapped.extend([rest, " "]);
            }
            if !self.next_line()? || self.line.trim_start_matches(is_space).starts_with("[Event \"") {
                return Ok(false);
            }
        }
    }
}

/// Whitespace, including the byte-order marks and DOS end-of-file marks found inside concatenated files.
#[inline]
fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}')
}

fn is_quote(c: char) -> bool {
    matches!(c, '"' | '“' | '”' | '„')
}

/// Reads the tag that opens `text`, and says how many bytes it takes.
///
/// The value ends at a quote followed by `]`, since exporters often leave inner quotes and a
/// final backslash unescaped.
fn tag(text: &str) -> Option<(Token, usize)> {
    let (name, rest) = text[1..].split_once(is_quote)?;
    let name = name.trim();
    if name.contains(|c: char| c.is_whitespace() || c == ']') {
        return None;
    }
    let mut value = String::with_capacity(rest.len().min(64));
    let mut ending_in_backslash = None;
    let mut chars = rest.chars();
    let length_if_closed = |after: &str| Some(text.len() - after.trim_start().strip_prefix(']')?.len());
    let (value, length) = loop {
        match chars.next() {
            None => break ending_in_backslash?,
            Some('\\') if chars.as_str().starts_with(['"', '\\']) => {
                let escaped = chars.next()?;
                if let ('"', None, Some(length)) =
                    (escaped, &ending_in_backslash, length_if_closed(chars.as_str()))
                {
                    ending_in_backslash = Some((format!("{value}\\"), length));
                }
                value.push(escaped);
            }
            Some(c) => match is_quote(c).then(|| length_if_closed(chars.as_str())).flatten() {
                Some(length) => break (value, length),
                None => value.push(c),
            },
        }
    };
    Some((Token::Tag { name: name.to_owned(), value: value.trim().to_owned() }, length))
}
