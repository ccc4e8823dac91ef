//! An OBJ file with its materials: the bytes before the first zero are the one, and the rest the other.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (mesh, materials) = bytes.split_at(bytes.iter().position(|&byte| byte == 0).unwrap_or(bytes.len()));
    geons_fuzz::saved("a.mtl", materials.get(1..).unwrap_or_default());
    if let Ok(artwork) = geons_io::Artwork::read(&geons_fuzz::saved("a.obj", &[b"mtllib a.mtl\n", mesh].concat())) {
        assert!(artwork.mesh().is_consistent());
    }
    _ = geons_io::Artwork::read(&geons_fuzz::saved("a.gltf", bytes));
});
