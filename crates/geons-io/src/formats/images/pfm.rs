//! Portable float map: `Pf`, width, height, a scale whose sign gives the byte order, then rows from the bottom.

use super::not_depth;
use crate::Grid;
use crate::error::{Error, Result, bail};
use crate::formats::columns::{self, ByteOrder, Scalar};
use crate::formats::lines::{count, number};
use geons_scan::DepthImage;

pub(crate) fn depth(bytes: &[u8]) -> Result<DepthImage> {
    let mut rest = bytes;
    let mut word = || {
        let start = rest.trim_ascii_start();
        let length = start
            .iter()
            .position(u8::is_ascii_whitespace)
            .ok_or_else(|| Error::cut_short("it ends within its header"))?;
        rest = &start[length..];
        Ok::<_, Error>(&start[..length])
    };
    match word()? {
        b"Pf" => {}
        b"PF" => return Err(not_depth()),
        _ => bail!("this is not a PFM file: it does not start with `Pf`"),
    }
    let size = Grid { width: count(word()?)?, height: count(word()?)? };
    let order = if number(word()?)? < 0.0 { ByteOrder::Little } else { ByteOrder::Big };
    let pixels = super::pixels(size)?;
    // One byte ends the header, or two where Windows wrote it: the data itself may start with a line feed.
    let header_end = if rest.starts_with(b"\r\n") && rest.len() == 2 + 4 * pixels { 2 } else { 1 };
    let data = columns::records(&rest[header_end..], pixels, 4, "pixels")?;
    super::depth(size, Scalar::F32, |pixel| {
        let (column, row) = (pixel % size.width, pixel / size.width);
        Scalar::F32.read(&data[4 * ((size.height - 1 - row) * size.width + column)..], order)
    })
}
