#![no_main]

use geons_io::{Calibration, Grid, Unit};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(calibration) = Calibration::parse(bytes) else { return };
    if let Ok(camera) = calibration.camera_for(Grid { width: 640, height: 480 }) {
        camera.ray([3.0, 5.0].into());
    }
    if let Ok(rig) = calibration.stereo_rig(None, Some(Unit::Metre)) {
        assert!(rig.baseline() >= 0.0);
    }
});
