//! The library's errors in the command line's words.

use std::fmt::Display;

use geons::{BadOption, Error, Remedy, photos, scan, stereo};

use crate::arguments::BadUsage;

/// The message and the exit code: 2 for bad usage, and 1 for bad input.
pub fn explain(error: &anyhow::Error) -> (String, u8) {
    if let Some(BadOption { option, advice }) = bad_option(error) {
        return (format!("{}: {advice}", flag(option)), 2);
    }
    let remedies = (error.downcast_ref().map(Error::remedies))
        .or(error.downcast_ref().map(scan::Error::remedies))
        .or(error.downcast_ref().map(stereo::Error::remedies))
        .or(error.downcast_ref().map(photos::Error::remedies));
    (with_flags(error, remedies.unwrap_or_default()), if error.is::<BadUsage>() { 2 } else { 1 })
}

/// The message, followed by the flags that would mend it.
pub fn with_flags(message: impl Display, remedies: &[Remedy]) -> String {
    let spelt =
        |Remedy { option, value }: &Remedy| flag(option) + &value.map(|value| format!(" {value}")).unwrap_or_default();
    match &remedies.iter().map(spelt).collect::<Vec<_>>()[..] {
        [] => message.to_string(),
        flags => format!("{message} ({})", flags.join(", ")),
    }
}

fn bad_option(error: &anyhow::Error) -> Option<&BadOption> {
    match (error.downcast_ref(), error.downcast_ref()) {
        (Some(Error::BadOption(bad)), _) | (_, Some(stereo::Error::BadOption(bad))) => Some(bad),
        _ => error.downcast_ref(),
    }
}

fn flag(option: &str) -> String {
    format!("--{}", option.replace('_', "-"))
}
