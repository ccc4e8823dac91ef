#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(geons_io::read_labels(&geons_fuzz::saved("labels.npy", bytes))));
