//! The `geons` program, as a library. It parses arguments, calls the `geons` crate and formats what comes back.

mod arguments;
mod batch;
mod commands;
mod console;
mod failure;
mod outputs;
mod table;

use std::ffi::OsString;
use std::io::{self, Write};

use clap::Parser;

use crate::arguments::Arguments;
use crate::console::Console;

/// Runs one command line, the program's name first. Gives the exit code: 0 on success, 1 on bad input, 2 on bad usage.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    let arguments = match Arguments::try_parse_from(arguments) {
        Ok(arguments) => arguments,
        Err(error) => {
            _ = error.print();
            return error.exit_code() as u8;
        }
    };
    let console = Console::new(&arguments);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(arguments.threads.map_or(0, usize::from)).build();
    let outcome = pool.map_err(Into::into).and_then(|pool| pool.install(|| arguments.command.run(&console)));
    drop(console);
    match outcome {
        Ok(()) => 0,
        // Whoever read the output, such as `head`, has had enough.
        Err(error) if error.downcast_ref::<io::Error>().is_some_and(|e| e.kind() == io::ErrorKind::BrokenPipe) => 0,
        Err(error) => {
            let (message, code) = failure::explain(&error);
            _ = writeln!(io::stderr(), "error: {message}");
            code
        }
    }
}
