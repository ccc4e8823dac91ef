//! Lines and words of text, with their place for messages.

use std::borrow::Cow;

use crate::error::{Error, Result, quoted};
use crate::limits;

/// UTF-8, or what a byte-order mark names.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Yields the lines that are not blank. They may end in LF, CRLF or CR.
#[derive(Clone)]
pub(crate) struct Lines<'a> {
    /// From the start of the file, so that lines can be numbered.
    text: &'a [u8],
    /// Where the line last yielded starts.
    current: usize,
    /// Where the next one starts.
    next: usize,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        let next = if text.starts_with(b"\xEF\xBB\xBF") { 3 } else { 0 };
        Self { text, current: next, next }
    }

    /// The bytes already passed.
    pub fn offset(&self) -> usize {
        self.next
    }

    pub fn rest(&self) -> &'a [u8] {
        &self.text[self.next..]
    }

    /// Splits off whole lines that take at least `bytes`, or all that are left.
    pub fn split_off_bytes(&mut self, bytes: usize) -> Self {
        let from = self.text.len().min(self.next + bytes);
        let end = memchr::memchr2(b'\n', b'\r', &self.text[from..]).map_or(self.text.len(), |length| from + length);
        let front = Self { text: &self.text[..end], ..*self };
        self.next = end;
        front
    }

    /// Splits off the next `count` lines besides comments, which hold the `things` that a header promised.
    pub fn split_off_lines(&mut self, count: usize, things: &str) -> Result<Self> {
        let start = self.clone();
        let found = self.by_ref().filter(|line| !is_comment(line)).take(count).count();
        if found < count {
            return Err(self.locate(Error::cut_short(format!("it holds {found} of its {count} {things}"))));
        }
        Ok(Self { text: &self.text[..self.next], ..start })
    }

    /// The words of the next line of a header that runs up to the keyword `last`.
    pub fn header_words(&mut self, last: &str) -> Result<Vec<&'a [u8]>> {
        let mut header = Self { text: &self.text[..self.text.len().min(limits::HEADER_BYTES + 1)], ..*self };
        let line = header.next();
        (self.current, self.next) = (header.current, header.next);
        if self.next > limits::HEADER_BYTES {
            return Err(Error::new(format!("no `{last}` within the header's limit of {} bytes", limits::HEADER_BYTES)));
        }
        line.map(|line| words(line).collect()).ok_or_else(|| Error::cut_short(format!("its header has no `{last}`")))
    }

    /// Places an error on the line last yielded.
    pub fn locate(&self, error: Error) -> Error {
        let before = &self.text[..self.current];
        let lone_returns = memchr::memchr_iter(b'\r', before).filter(|&at| self.text.get(at + 1) != Some(&b'\n'));
        error.at(format!("line {}", 1 + memchr::memchr_iter(b'\n', before).count() + lone_returns.count()))
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = &'a [u8];

    fn next(&mut self) -> Option<&'a [u8]> {
        while self.next < self.text.len() {
            let (start, rest) = (self.next, self.rest());
            let length = memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
            self.next += match rest[length..] {
                [] => length,
                [b'\r', b'\n', ..] => length + 2,
                _ => length + 1,
            };
            // Ctrl-Z and NUL end the files of some old tools.
            if !rest[..length].iter().all(|&byte| byte <= b' ') {
                self.current = start;
                return Some(&rest[..length]);
            }
        }
        None
    }
}

pub(crate) fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

pub(crate) fn is_comment(line: &[u8]) -> bool {
    line.trim_ascii_start().starts_with(b"#")
}

/// A line up to its `#`.
pub(crate) fn uncommented(line: &[u8]) -> &[u8] {
    &line[..memchr::memchr(b'#', line).unwrap_or(line.len())]
}

/// The same for an OBJ or MTL statement. In one that gives a name, only a `#` that stands alone starts a comment: 3ds Max
/// writes names such as `Material_#25` and `Material #25`.
pub(crate) fn statement_of(line: &[u8]) -> &[u8] {
    let is_named =
        |word: &[u8]| [&b"usemtl"[..], b"newmtl", b"mtllib", b"map_"].iter().any(|keyword| word.starts_with(keyword));
    if !is_named(line.trim_ascii_start()) {
        return uncommented(line);
    }
    let is_blank = |at: usize| line.get(at).is_none_or(u8::is_ascii_whitespace);
    &line[..memchr::memchr_iter(b'#', line).find(|&at| is_blank(at - 1) && is_blank(at + 1)).unwrap_or(line.len())]
}

/// Fills the front of `values` from `words`, and returns it. Words that find no room are left unread.
pub(crate) fn numbers<'a, 'v>(words: impl Iterator<Item = &'a [u8]>, values: &'v mut [f64]) -> Result<&'v [f64]> {
    let mut found = 0;
    for (value, word) in values.iter_mut().zip(words) {
        *value = number(word)?;
        found += 1;
    }
    Ok(&values[..found])
}

/// A decimal number, `nan` or `inf`.
pub(crate) fn number(word: &[u8]) -> Result<f64> {
    match fast_float2::parse(word) {
        Ok(number) => Ok(number),
        // How the C library of Windows prints NaN and infinity: -nan(ind), 1.#QNAN, -1.#IND, 1.#INF.
        Err(_)
            if matches!(
                word.strip_prefix(b"-").unwrap_or(word),
                [b'1', b'.', b'#', ..] | [b'n', b'a', b'n', b'(', ..]
            ) =>
        {
            Ok(f64::NAN)
        }
        Err(_) => Err(Error::new(format!("{} is not a number", quoted(word)))),
    }
}

/// A whole number that is not negative.
pub(crate) fn count(word: &[u8]) -> Result<usize> {
    let count = str::from_utf8(word).ok().and_then(|word| word.parse().ok());
    count.ok_or_else(|| Error::new(format!("{} is not a count", quoted(word))))
}
