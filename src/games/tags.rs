//! A game's tags, packed into one string: a large collection has tens of millions of them.

use indexmap::IndexMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

const MAX_TAGS: usize = 256;
/// The limit in analysis files is higher, since a game may have gained a result and a roster's corrections.
const MAX_STORED_TAGS: usize = 2 * MAX_TAGS;
const MAX_TAG_BYTES: usize = 16 << 10;

/// Names and values, in the order in which they were given.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tags {
    text: String,
    /// Where each tag's name starts, where its value starts, where that ends, and the name's [`outline`].
    bounds: Vec<[u32; 4]>,
}

/// A name's length and three of its letters, whatever their case. Every game is asked for dozens of
/// tags, and this tells nearly all names apart in one comparison.
#[inline]
fn outline(name: &str) -> u32 {
    let letter = |index: usize| name.as_bytes().get(index).map_or(0, u8::to_ascii_lowercase);
    u32::from_le_bytes([
        name.len() as u8,
        letter(0),
        letter(name.len() / 2),
        letter(name.len().wrapping_sub(1)),
    ])
}

impl Tags {
    /// No tags yet, but with capacity for those of a typical game.
    pub fn roomy() -> Tags {
        Tags { text: String::with_capacity(320), bounds: Vec::with_capacity(18) }
    }

    pub fn is_empty(&self) -> bool {
        self.bounds.is_empty()
    }

    #[inline]
    fn part(&self, from: u32, to: u32) -> &str {
        &self.text[from as usize..to as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.bounds.iter().map(|&[name, value, end, _]| (self.part(name, value), self.part(value, end)))
    }

    /// The value of the first tag that `is_wanted`, among those whose names have the same outline as `name`.
    #[inline]
    fn find(&self, name: &str, is_wanted: impl Fn(&str) -> bool) -> Option<&str> {
        let wanted = outline(name);
        for &[name, value, end, own] in &self.bounds {
            if own == wanted && is_wanted(self.part(name, value)) {
                return Some(self.part(value, end));
            }
        }
        None
    }

    /// The value under exactly this name.
    #[inline]
    pub fn get(&self, name: &str) -> Option<&str> {
        self.find(name, |own| own == name)
    }

    /// A value, whatever the case of its name. Placeholders such as `?` give `None`.
    #[inline]
    pub fn known(&self, name: &str) -> Option<&str> {
        let in_any_case = || self.find(name, |own| own.eq_ignore_ascii_case(name));
        let value = self.get(name).or_else(in_any_case)?;
        let placeholder = value.bytes().all(|byte| matches!(byte, b'?' | b'-' | b'.' | b'*' | b' '));
        (!placeholder).then_some(value.trim())
    }

    fn push(&mut self, name: &str, value: &str) {
        let start = self.text.len();
        self.text.extend([name, value]);
        self.bounds.push([start as u32, (start + name.len()) as u32, self.text.len() as u32, outline(name)]);
    }

    /// Adds a tag from a file. The error says what is wrong with the game.
    pub fn add(&mut self, name: &str, value: &str) -> Result<(), String> {
        self.add_within(MAX_TAGS, name, value)
    }

    fn add_within(&mut self, most: usize, name: &str, value: &str) -> Result<(), String> {
        if self.bounds.len() >= most {
            return Err(format!("it has more than the limit of {most} tags"));
        } else if name.len() + value.len() > MAX_TAG_BYTES {
            return Err(format!(
                "the tag {name:.30} is longer than the limit of {} KiB",
                MAX_TAG_BYTES >> 10
            ));
        }
        match self.get(name) {
            None => self.push(name, value),
            Some(old) if old == value => {}
            Some(_) => {
                return Err(format!("the tag {name} is given twice, with different values; remove one"));
            }
        }
        Ok(())
    }

    /// Sets a tag, replacing any whose name is the same apart from case.
    pub fn set(&mut self, name: &str, value: &str) {
        if self.find(name, |own| own.eq_ignore_ascii_case(name)).is_some() {
            let kept = self.iter().filter(|(own, _)| *own == name || !own.eq_ignore_ascii_case(name));
            *self = kept.map(|(own, old)| (own, if own == name { value } else { old })).collect();
        }
        if self.get(name).is_none() {
            self.push(name, value);
        }
    }
}

/// The names must be distinct; this is not checked.
impl<N: AsRef<str>, V: AsRef<str>> FromIterator<(N, V)> for Tags {
    fn from_iter<I: IntoIterator<Item = (N, V)>>(pairs: I) -> Tags {
        let mut tags = Tags::default();
        pairs.into_iter().for_each(|(name, value)| tags.push(name.as_ref(), value.as_ref()));
        tags
    }
}

impl Serialize for Tags {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de> Deserialize<'de> for Tags {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Tags, D::Error> {
        let mut tags = Tags::default();
        for (name, value) in IndexMap::<String, String>::deserialize(deserializer)? {
            tags.add_within(MAX_STORED_TAGS, &name, &value).map_err(de::Error::custom)?;
        }
        Ok(tags)
    }
}
