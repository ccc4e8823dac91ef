//! Learns the networks that judge the poses of exact parts, from procedural shapes:
//! `cargo run --release --example verifier -- VERIFIER.bin`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("give VERIFIER.bin")?;
    let verifier = geons_train::learn_verifier(&geons::Control::default())?;
    Ok(geons::scan::write_atomically(path.as_ref(), |out| out.write_all(&verifier.to_bytes()))?)
}
