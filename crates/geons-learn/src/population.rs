//! The Gram matrices of many kernels on one set of graphs, on the CPU or a GPU.

use std::str::FromStr;

use rayon::prelude::*;

#[cfg(feature = "gpu")]
use crate::gpu::Gpu;
use crate::{Gram, Graph, Kernel};

/// Where kernels are computed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Device {
    /// A real GPU if there is one and a trial shows it to be faster; never a software one.
    #[default]
    Auto,
    /// All threads.
    Cpu,
    /// The best GPU, even one that is software.
    Gpu,
}

impl FromStr for Device {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "auto" => Ok(Self::Auto),
            "cpu" => Ok(Self::Cpu),
            "gpu" => Ok(Self::Gpu),
            _ => Err("the devices are auto, cpu and gpu"),
        }
    }
}

/// Why the GPU cannot do the work.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}\nUse the CPU.")]
pub struct GpuError(pub(crate) String);

/// An opened [`Device`].
#[derive(Debug)]
pub struct Processor {
    #[cfg(feature = "gpu")]
    gpu: Option<Gpu>,
    /// Whether the GPU is to be used only if it wins a trial.
    #[cfg(feature = "gpu")]
    is_on_trial: bool,
}

impl Processor {
    /// Fails only for [`Device::Gpu`], where there is none.
    pub fn open(device: Device) -> Result<Self, GpuError> {
        #[cfg(feature = "gpu")]
        return Ok(match device {
            Device::Auto => Self { gpu: Gpu::open(false).ok(), is_on_trial: true },
            Device::Cpu => Self { gpu: None, is_on_trial: false },
            Device::Gpu => Self { gpu: Some(Gpu::open(true)?), is_on_trial: false },
        });
        #[cfg(not(feature = "gpu"))]
        if device == Device::Gpu { Err(GpuError("this build has no `gpu` feature".into())) } else { Ok(Self {}) }
    }

    /// The GPU's name, if one does the work.
    pub fn gpu_name(&self) -> Option<&str> {
        #[cfg(feature = "gpu")]
        return self.gpu.as_ref().map(|gpu| gpu.name.as_str());
        #[cfg(not(feature = "gpu"))]
        None
    }

    /// For each of `kernels`, which must all read the same features: its Gram matrix, once
    /// [fitted](Kernel::fitted_to) to `graphs`.
    pub fn grams(&mut self, kernels: &[Kernel], graphs: &[&Graph]) -> Result<Vec<Gram>, GpuError> {
        let kernels: Vec<Kernel> = kernels.par_iter().map(|kernel| kernel.clone().fitted_to(graphs)).collect();
        let on_cpu = || kernels.par_iter().map(|kernel| kernel.gram(graphs)).collect();
        #[cfg(feature = "gpu")]
        if let Some(gpu) = &mut self.gpu {
            let grams = gpu.grams(&kernels, graphs);
            if !std::mem::take(&mut self.is_on_trial) {
                return grams;
            }
            // That run compiled the shaders, so the next is the one that is timed.
            let start = std::time::Instant::now();
            let gpu_time = grams.and_then(|_| gpu.grams(&kernels, graphs)).map(|_| start.elapsed());
            let start = std::time::Instant::now();
            let grams = on_cpu();
            self.gpu.take_if(|_| !gpu_time.is_ok_and(|time| time < start.elapsed()));
            return Ok(grams);
        }
        Ok(on_cpu())
    }
}
