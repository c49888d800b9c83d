//! Reads `%clk`, `%emt` and chess.com's `%timestamp` from a comment.

use super::times::is_time;

/// What a move's comments say, in seconds.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::games) struct Reading {
    /// From `%clk`.
    pub left: Option<f32>,
    /// From `%emt` or `%timestamp`.
    pub spent: Option<f32>,
    pub is_unreadable: bool,
    /// Whether `left` was written in two parts, as in `1:30`, and so may be hours and minutes.
    pub is_short: bool,
}

impl Reading {
    /// Takes in the times in one comment.
    pub fn read(&mut self, comment: &str) {
        for (at, _) in comment.bytes().enumerate().filter(|(_, byte)| *byte == b'%') {
            let (field, time) = match &comment.as_bytes()[at + 1..] {
                [b'c', b'l', b'k', b' ' | b'\t', rest @ ..] => {
                    self.is_short =
                        rest.iter().take_while(|&&byte| byte != b']').filter(|&&byte| byte == b':').count()
                            == 1;
                    (&mut self.left, seconds(rest))
                }
                [b'e', b'm', b't', b' ' | b'\t', rest @ ..] => (&mut self.spent, seconds(rest)),
                // Despite its name, it is the time spent, in tenths of a second.
                other if other.starts_with(b"timestamp ") => {
                    (&mut self.spent, seconds(&other[b"timestamp ".len()..]).map(|tenths| tenths / 10.0))
                }
                _ => continue,
            };
            *field = time;
            self.is_unreadable |= field.is_none();
        }
    }

    pub fn is_empty(&self) -> bool {
        self.left.is_none() && self.spent.is_none() && !self.is_unreadable
    }
}

/// Reads the `1:30:05.2`, `30:05` or `5` that opens a text, up to its bracket.
fn seconds(text: &[u8]) -> Option<f32> {
    // `place` is the place value of the next digit, once the decimal point has been read.
    let (mut whole, mut part, mut place) = (0.0, None, None);
    for &byte in text.iter().take_while(|byte| !matches!(byte, b']' | b',')) {
        let digit = f64::from(byte.wrapping_sub(b'0'));
        match (byte, place) {
            (b'0'..=b'9', None) => part = Some(10.0 * part.unwrap_or(0.0) + digit),
            (b'0'..=b'9', Some(own)) => (part, place) = (Some(part? + own * digit), Some(own / 10.0)),
            (b':', None) => whole = 60.0 * (whole + part.take()?),
            (b'.', None) => place = Some(0.1),
            (b' ' | b'\t', _) => {}
            _ => return None,
        }
    }
    Some((whole + part?) as f32).filter(|&seconds| is_time(seconds))
}
