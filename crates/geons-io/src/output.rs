//! Writing that never damages a file.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

use crate::error::{Error, Result};
use crate::sequence::is_read_from;

/// Creates or replaces `path` with all that `write` writes, or leaves it as it was.
///
/// On Linux the new file has no name until it is whole, so a killed run leaves nothing behind.
/// A link is followed; a pipe or a device is written to directly.
pub fn write_atomically(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let buffered = |file: &mut dyn Write| {
        let mut out = BufWriter::with_capacity(1 << 16, file);
        write(&mut out)?;
        out.flush()
    };
    let written = if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        File::options().write(true).open(path).and_then(|mut device| buffered(&mut device))
    } else {
        AtomicWriteFile::open(path.canonicalize().as_deref().unwrap_or(path)).and_then(|mut file| {
            buffered(&mut file)?;
            file.commit()
        })
    };
    written.map_err(|cause| Error::from(cause).at("cannot write").in_file(path))
}

/// An error if `output` is one of `inputs`, under any name or link, or a file of a capture among them. Call it before the work starts.
pub fn refuse_overwriting(output: &Path, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
    let is_output = |input: &Path| {
        if input.is_file() {
            same_file::is_same_file(input, output).unwrap_or(false)
        } else {
            is_read_from(input, output)
        }
    };
    if output.is_file() && inputs.into_iter().any(|input| is_output(input.as_ref())) {
        let error = Error::new("this output is also an input, and would be overwritten");
        return Err(error.advise("Give the output another name.").in_file(output));
    }
    Ok(())
}
