//! Numbered lines of text, whatever their line ends and encoding.

use std::io::{self, BufRead, Cursor, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

const MAX_LINE_BYTES: usize = 8 << 20;
/// The encoding is guessed from so much text, starting with the first line that is not ASCII.
const GUESSED_FROM: u64 = 4 << 20;

pub(crate) struct Lines<R> {
    /// What was read ahead for the guess.
    ahead: Cursor<Vec<u8>>,
    reader: R,
    /// An error that was met while reading ahead, and is due after that text.
    failure: Option<io::Error>,
    bytes: Vec<u8>,
    after_return: bool,
    /// The format that is expected, for messages.
    format: &'static str,
    /// What the user says that a file is in, unless it is UTF-8.
    stated: Option<&'static Encoding>,
    encoding: Option<&'static Encoding>,
    /// The first whole line that is not in that encoding.
    garbled: Option<usize>,
    /// The number of the line last read, from 1.
    pub number: usize,
    /// Whether the input ended in the middle of the last line that had any text.
    pub is_cut: bool,
}

impl<R: BufRead> Lines<R> {
    pub fn new(reader: R, format: &'static str, stated: Option<&'static Encoding>) -> Self {
        let (failure, bytes, after_return, encoding, garbled, number, is_cut) = Default::default();
        Lines {
            ahead: Cursor::default(),
            reader,
            failure,
            bytes,
            after_return,
            format,
            stated,
            encoding,
            garbled,
            number,
            is_cut,
        }
    }

    /// A note for the user, if the text was not UTF-8 and its encoding had to be guessed.
    pub fn guess_note(&self) -> Option<String> {
        let guess = self.encoding.filter(|&encoding| encoding != UTF_8 && self.stated.is_none())?;
        Some(format!(
            "it is not UTF-8, and was read as {}; if names look wrong, give the right --encoding",
            guess.name()
        ))
    }

    pub fn garbled_note(&self) -> Option<String> {
        let (line, encoding) = self.garbled.zip(self.encoding)?;
        Some(format!(
            "line {line} is not in {}, as the rest is, so names may be garbled; split the file there, or save it all in UTF-8",
            encoding.name()
        ))
    }

    /// Replaces `line` by the next line. Returns false at the end of the input.
    pub fn read(&mut self, line: &mut String) -> io::Result<bool> {
        line.clear();
        self.number += 1;
        let found = self.read_bytes()?;
        if let Some(zero) = memchr::memchr(0, &self.bytes) {
            // A program that is still writing a file can have reserved the rest of it.
            if !self.is_cut || self.number == 1 || self.bytes[zero..].iter().any(|&byte| byte != 0) {
                return Err(self.invalid("is not text"));
            }
            self.bytes.truncate(zero);
        }
        let encoding =
            if self.bytes.is_ascii() { UTF_8 } else { self.encoding.unwrap_or_else(|| self.guess()) };
        let (text, is_garbled) = encoding.decode_without_bom_handling(&self.bytes);
        self.garbled = self.garbled.or((is_garbled && !self.is_cut).then_some(self.number));
        line.push_str(&text);
        Ok(found)
    }

    fn guess(&mut self) -> &'static Encoding {
        let mut ahead = Vec::new();
        self.failure = self.reader.by_ref().take(GUESSED_FROM).read_to_end(&mut ahead).err();
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        // ASCII lines tell the detector nothing, and it is slow.
        let lines = [&self.bytes[..]].into_iter().chain(ahead.split(|&byte| byte == b'\n'));
        for line in lines.filter(|line| !line.is_ascii()) {
            detector.feed(b"\n", false);
            detector.feed(line, false);
        }
        // The domain makes Windows-1252 the detector's first choice after UTF-8.
        let guess = detector.guess(Some(b"de"), Utf8Detection::Allow);
        self.ahead = Cursor::new(ahead);
        let encoding = self.stated.filter(|_| guess != UTF_8).unwrap_or(guess);
        self.encoding = Some(encoding);
        encoding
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
