//! What may be wrong with a model file or with assets.

use geons_scan::limits::ASSETS;

/// Why some bytes are not a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ModelFault {
    /// The magic number is missing.
    #[error("this is not a geons model\nTrain one from examples.")]
    NotAModel,
    /// A later release wrote it.
    #[error("the model has format version {0}, which this release does not read\nUpgrade geons.")]
    OtherFormat(u32),
    /// The checksum or the contents are wrong.
    #[error("the model is damaged or cut short\nCopy or train it again.")]
    Damaged,
}

/// What is wrong with some assets or their rules.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says it")]
pub enum AssetFault {
    #[error("no mesh is in this folder\nAdd GLB, glTF, OBJ, STL, PLY or OFF files.")]
    NoMeshes,
    #[error("there are more than {ASSETS} assets\nGive a folder with those that this scene needs.")]
    TooMany,
    #[error("it has no surface that can be measured\nGive a mesh with faces.")]
    NoSurface,
    #[error("{0}\nGive each asset or folder a table, such as [\"mug/blue.glb\"] with count = 2 below it.")]
    Syntax(String),
    #[error("[{0:?}] names no asset and no folder of them\nGive a path under the folder of assets, or \"*\" for all.")]
    NoSuchAsset(String),
    #[error("{0}\nCorrect its rules.")]
    Rules(&'static str),
}
