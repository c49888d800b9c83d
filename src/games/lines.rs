//! Numbered lines of text, whatever their line ends and encoding.

use std::io::{self, BufRead, Cursor, Read};

use crate::problem::{Kind, Problem, Remedy};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

const MAX_LINE_BYTES: usize = 8 << 20;
/// The encoding is guessed from this many bytes, starting with the first line that is not UTF-8.
const GUESSED_FROM: u64 = 4 << 20;

pub(crate) struct Lines<R> {
    /// What was read ahead for the guess.
    ahead: Cursor<Vec<u8>>,
    reader: R,
    /// An error met while reading ahead, to be returned once `ahead` is used up.
    failure: Option<io::Error>,
    bytes: Vec<u8>,
    after_return: bool,
    /// The format that is expected, for messages.
    format: &'static str,
    /// The encoding that the user gave for text that is not UTF-8.
    stated: Option<&'static Encoding>,
    /// The guessed encoding. It is guessed once, and used for all text that is not UTF-8.
    encoding: Option<&'static Encoding>,
    /// The number of the line last read, from 1.
    pub number: usize,
    /// Whether the input ended in the middle of the last line that had any text.
    pub is_cut: bool,
}

impl<R: BufRead> Lines<R> {
    pub fn new(reader: R, format: &'static str, stated: Option<&'static Encoding>) -> Self {
        let (failure, bytes, after_return, encoding, number, is_cut) = Default::default();
        Lines {
            ahead: Cursor::default(),
            reader,
            failure,
            bytes,
            after_return,
            format,
            stated,
            encoding,
            number,
            is_cut,
        }
    }

    /// A note for the user, if the text was not UTF-8 and its encoding had to be guessed.
    pub fn guess_note(&self) -> Option<Problem> {
        let message = format!("its text that is not UTF-8 was read as {}", self.encoding?.name());
        Some(Problem::new(Kind::Remark, message).with(Remedy::SetEncoding))
    }

    /// Replaces `line` by the next line. Returns false at the end of the input.
    pub fn read(&mut self, line: &mut String) -> io::Result<bool> {
        line.clear();
        self.number += 1;
        let found = self.read_bytes()?;
        if let Some(zero) = memchr::memchr(0, &self.bytes) {
            // Trailing NUL bytes are allowed: a program still writing the file may have preallocated it.
            if !self.is_cut || self.number == 1 || self.bytes[zero..].iter().any(|&byte| byte != 0) {
                return Err(self.invalid("is not text"));
            }
            self.bytes.truncate(zero);
        }
        match str::from_utf8(&self.bytes) {
            Ok(text) => line.push_str(text),
            Err(error)
                if self.is_cut
                    && error.error_len().is_none()
                    && self.encoding.is_none()
                    && self.number > 1 =>
            {
                line.push_str(&String::from_utf8_lossy(&self.bytes));
            }
            Err(_) => {
                let encoding = self.stated.or(self.encoding).unwrap_or_else(|| self.guess());
                line.push_str(&encoding.decode_without_bom_handling(&self.bytes).0);
            }
        }
        Ok(found)
    }

    fn guess(&mut self) -> &'static Encoding {
        let mut ahead = Vec::new();
        self.failure = self.reader.by_ref().take(GUESSED_FROM).read_to_end(&mut ahead).err();
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        let lines = [&self.bytes[..]].into_iter().chain(ahead.split(|&byte| byte == b'\n'));
        for line in lines.filter(|line| str::from_utf8(line).is_err()) {
            detector.feed(line, false);
            detector.feed(b"\n", false);
        }
        // Passing `de` as the top-level domain makes Windows-1252 the detector's first choice.
        let guess = detector.guess(Some(b"de"), Utf8Detection::Deny);
        (self.ahead, self.encoding) = (Cursor::new(ahead), Some(guess));
        guess
    }

    fn read_bytes(&mut self) -> io::Result<bool> {
        self.bytes.clear();
        loop {
            let source: &mut dyn BufRead = if self.ahead.position() < self.ahead.get_ref().len() as u64 {
                &mut self.ahead
            } else if let Some(failure) = self.failure.take() {
                return Err(failure);
            } else {
                &mut self.reader
            };
            let buffer = source.fill_buf()?;
            if buffer.is_empty() {
                self.is_cut |= !self.bytes.is_empty();
                return Ok(!self.bytes.is_empty());
            }
            if std::mem::take(&mut self.after_return) && buffer[0] == b'\n' {
                source.consume(1);
                continue;
            }
            let end = memchr::memchr2(b'\n', b'\r', buffer);
            self.bytes.extend_from_slice(&buffer[..end.unwrap_or(buffer.len())]);
            self.after_return = end.is_some_and(|end| buffer[end] == b'\r');
            let used = end.map_or(buffer.len(), |end| end + 1);
            source.consume(used);
            if self.bytes.len() > MAX_LINE_BYTES {
                return Err(self.invalid("is longer than the limit of 8 MiB"));
            }
            if end.is_some() {
                return Ok(true);
            }
        }
    }

    fn invalid(&self, cause: &str) -> io::Error {
        io::Error::new(
            io::ErrorKind::InvalidData,
            format!("line {} {cause}; save the file as {}, in UTF-8", self.number, self.format),
        )
    }
}
