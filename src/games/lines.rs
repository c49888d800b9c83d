//! Numbered lines of text, whatever their line ends and encoding.

use std::io::{self, BufRead};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

const MAX_LINE_BYTES: usize = 8 << 20;

pub(crate) struct Lines<R> {
    reader: R,
    bytes: Vec<u8>,
    after_return: bool,
    /// The format that is expected, for messages.
    format: &'static str,
    /// The number of the line last read, from 1.
    pub number: usize,
}

impl<R: BufRead> Lines<R> {
    pub fn new(reader: R, format: &'static str) -> Self {
        Lines { reader, bytes: Vec::new(), after_return: false, format, number: 0 }
    }

    /// Replaces `line` by the next line. Returns false at the end of the input.
    pub fn read(&mut self, line: &mut String) -> io::Result<bool> {
        line.clear();
        self.number += 1;
        let found = self.read_bytes()?;
        if self.bytes.contains(&0) {
            return Err(self.invalid("is not text"));
        }
        if let Some(ascii) = str::from_utf8(&self.bytes).ok().filter(|text| text.is_ascii()) {
            line.push_str(ascii);
        } else {
            // Line by line, because collections are often joined from files in different
            // encodings. The domain makes Windows-1252 the detector's first choice after UTF-8.
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(&self.bytes, true);
            let encoding = detector.guess(Some(b"de"), Utf8Detection::Allow);
            line.push_str(&encoding.decode_without_bom_handling(&self.bytes).0);
        }
        Ok(found)
    }

    fn read_bytes(&mut self) -> io::Result<bool> {
        self.bytes.clear();
        loop {
            let buffer = self.reader.fill_buf()?;
            if buffer.is_empty() {
                return Ok(!self.bytes.is_empty());
            }
            if std::mem::take(&mut self.after_return) && buffer[0] == b'\n' {
                self.reader.consume(1);
                continue;
            }
            let end = buffer.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            self.bytes.extend_from_slice(&buffer[..end.unwrap_or(buffer.len())]);
            self.after_return = end.is_some_and(|end| buffer[end] == b'\r');
            let used = end.map_or(buffer.len(), |end| end + 1);
            self.reader.consume(used);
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
