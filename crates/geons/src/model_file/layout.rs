//! The header, and the two sections behind it.

use std::io::Read;
use std::path::Path;

use geons_error::{Error, ModelFault, Result};

const MAGIC: &[u8; 8] = b"\x89geons\r\n";
/// Of the header and the source section. Format 2 adds exact parts, and only a model that has some is written in it.
const FORMAT_VERSIONS: [u32; 2] = [1, 2];
/// Of the derived section. Raise it with any change to what is learnt, or to the features that it is learnt on.
pub(super) const FEATURES_VERSION: u32 = 3;
/// The magic number, the format version and the checksum, which covers all that follows.
const PREFACE: usize = 16;
/// That, the version of the features and the length of the source section.
pub(super) const HEADER: usize = 28;

/// A file whose checksum is right.
pub(super) struct Sections<'a> {
    pub has_exact_parts: bool,
    pub features_version: u32,
    pub source: &'a [u8],
    pub derived: &'a [u8],
}

impl<'a> Sections<'a> {
    pub fn of(bytes: &'a [u8]) -> Result<Self, ModelFault> {
        let mut rest = bytes.strip_prefix(MAGIC).ok_or(ModelFault::NotAModel)?;
        let format = u32::from_le_bytes(take(&mut rest)?);
        if !FORMAT_VERSIONS.contains(&format) {
            return Err(ModelFault::OtherFormat(format));
        }
        let (checksum, checked) = (u32::from_le_bytes(take(&mut rest)?), rest);
        let (features_version, length) = (u32::from_le_bytes(take(&mut rest)?), u64::from_le_bytes(take(&mut rest)?));
        let sections = usize::try_from(length).ok().and_then(|length| rest.split_at_checked(length));
        let (source, derived) = sections.filter(|_| crc32fast::hash(checked) == checksum).ok_or(ModelFault::Damaged)?;
        Ok(Self { has_exact_parts: format == FORMAT_VERSIONS[1], features_version, source, derived })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let (format, features) =
            (FORMAT_VERSIONS[usize::from(self.has_exact_parts)].to_le_bytes(), self.features_version.to_le_bytes());
        let length = (self.source.len() as u64).to_le_bytes();
        let mut bytes = [&MAGIC[..], &format, &[0; 4], &features, &length, self.source, self.derived].concat();
        let checksum = crc32fast::hash(&bytes[PREFACE..]);
        bytes[PREFACE - 4..PREFACE].copy_from_slice(&checksum.to_le_bytes());
        bytes
    }
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N], ModelFault> {
    let (taken, rest) = bytes.split_first_chunk().ok_or(ModelFault::Damaged)?;
    *bytes = rest;
    Ok(*taken)
}

pub(crate) fn is_model_file(path: &Path) -> bool {
    let mut start = [0; MAGIC.len()];
    path.is_file()
        && std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == *MAGIC
}

pub(crate) fn read_model_file(path: &Path) -> Result<Vec<u8>> {
    let named = |cause| Error::Io { path: path.to_owned(), cause };
    path.metadata().map_err(named)?;
    // Asked first, so that a huge scan or a pipe given by mistake is not read.
    if !is_model_file(path) {
        return Err(Error::from(ModelFault::NotAModel).in_file(path));
    }
    std::fs::read(path).map_err(named)
}
