//! The error of a scan that cannot be made, read or written.

use std::fmt::{self, Display};
use std::io;
use std::path::{Path, PathBuf};

use crate::Remedy;

/// The result of making, reading or writing a scan.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a file could not be read or written. Displays as `file: place: cause`, then a line on what to do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Details {
    file: Option<PathBuf>,
    place: Option<String>,
    cause: String,
    advice: Option<String>,
    io_kind: Option<io::ErrorKind>,
    remedies: &'static [Remedy],
}

impl Error {
    /// The file at fault, which may be the camera file or the photo.
    pub fn file(&self) -> Option<&Path> {
        self.0.file.as_deref()
    }

    /// Set where the operating system refused: a missing file, a closed pipe, a full disk.
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        self.0.io_kind
    }

    /// With this cause, which is cut to one line.
    pub fn new(cause: impl Display) -> Self {
        Self(Box::new(Details { cause: one_line(&cause.to_string(), 400), ..Details::default() }))
    }

    /// Of a file that ends too soon.
    pub fn cut_short(detail: impl Display) -> Self {
        Self::new(format!("the file is cut short: {detail}")).advise("Copy or export it again.")
    }

    /// Of coordinates that are angles.
    pub fn in_degrees() -> Self {
        Self::new("the coordinates are longitude and latitude, not lengths")
            .advise("Project them first, to UTM for example.")
    }

    /// The innermost place stands, being the most exact.
    pub fn at(mut self, place: impl Display) -> Self {
        self.0.place.get_or_insert_with(|| one_line(&place.to_string(), 100));
        self
    }

    /// With a sentence on what to do.
    pub fn advise(mut self, advice: impl Display) -> Self {
        self.0.advice = Some(one_line(&advice.to_string(), 400));
        self
    }

    /// With the options that would mend it.
    pub fn mended_by(mut self, remedies: &'static [Remedy]) -> Self {
        self.0.remedies = remedies;
        self
    }

    /// The options that would mend it.
    pub fn remedies(&self) -> &'static [Remedy] {
        self.0.remedies
    }

    /// The innermost file stands.
    pub fn in_file(mut self, file: &Path) -> Self {
        self.0.file.get_or_insert_with(|| file.to_owned());
        self
    }
}

/// A piece of a file, short and printable enough to stand in a message.
pub fn quoted(text: impl AsRef<[u8]>) -> String {
    let text = text.as_ref();
    format!("`{}`", one_line(&String::from_utf8_lossy(&text[..text.len().min(200)]), 40))
}

fn one_line(text: &str, most_characters: usize) -> String {
    let mut characters = text.chars().map(|character| if character.is_control() { ' ' } else { character });
    let mut line: String = characters.by_ref().take(most_characters).collect();
    line.extend(characters.next().map(|_| '…'));
    line
}

impl Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.0.file {
            write!(out, "{}: ", file.display())?;
        }
        if let Some(place) = &self.0.place {
            write!(out, "{place}: ")?;
        }
        out.write_str(&self.0.cause)?;
        self.0.advice.iter().try_for_each(|advice| write!(out, "\n{advice}"))
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Self {
        let mut error = Self::new(&cause);
        error.0.io_kind = Some(cause.kind());
        error
    }
}

/// Returns an [`Error`] with this formatted cause.
#[macro_export]
macro_rules! bail {
    ($($cause:tt)*) => { return Err($crate::Error::new(format!($($cause)*))) };
}
pub use bail;
