//! A U-Net as it is stored: one byte for each weight.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::unet::{LAYERS, UNet, weight_count};

/// A [`UNet`] that is unpacked when it is first used.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PackedUNet {
    /// Each layer's step, and its weights as signed multiples of that.
    layers: Vec<(f32, ByteBuf)>,
    #[serde(skip)]
    unpacked: OnceLock<UNet>,
}

impl PackedUNet {
    /// Rounds each weight to one of 255 steps.
    pub fn of(network: &UNet) -> Self {
        let pack = |weights: &Vec<f32>| {
            let step = weights.iter().fold(f32::MIN_POSITIVE, |most, weight| most.max(weight.abs())) / 127.0;
            (step, ByteBuf::from(weights.iter().map(|weight| (weight / step).round() as i8 as u8).collect::<Vec<_>>()))
        };
        Self { layers: network.weights.iter().map(pack).collect(), unpacked: OnceLock::new() }
    }

    /// Whether one that was read from a file is whole.
    pub fn is_consistent(&self) -> bool {
        self.layers.iter().map(|layer| layer.1.len()).eq(LAYERS.map(weight_count))
            && self.layers.iter().all(|layer| layer.0.abs() < 1e3)
    }

    /// The network.
    pub fn unpacked(&self) -> &UNet {
        let unpack = |(step, bytes): &(f32, ByteBuf)| bytes.iter().map(|&byte| step * f32::from(byte as i8)).collect();
        self.unpacked.get_or_init(|| UNet { weights: self.layers.iter().map(unpack).collect() })
    }
}
