//! Reading and writing files, through the public interface.

mod broken;
mod cameras;
mod common;
mod coordinates;
mod depth;
#[cfg(feature = "more-formats")]
mod e57;
mod formats;
#[cfg(feature = "more-formats")]
mod gltf;
mod output;
mod properties;
mod sequences;
mod text;
