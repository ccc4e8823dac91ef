//! Learns all that ships, from procedural shapes: `cargo run --release --example built_in -- MODEL.geons PRIOR.bin`.

use std::sync::Mutex;
use std::time::Instant;

use geons::{Control, Model};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let paths: Vec<_> = std::env::args_os().skip(1).collect();
    let [model_file, prior_file] = &paths[..] else { return Err("give MODEL.geons and PRIOR.bin".into()) };
    let (start, last) = (Instant::now(), Mutex::new(""));
    let control = Control::reporting_to(move |progress| {
        if last.lock().is_ok_and(|mut last| std::mem::replace(&mut *last, progress.stage) != progress.stage) {
            eprintln!("{:4} s: {}", start.elapsed().as_secs(), progress.stage);
        }
    });
    let (model, prior) = Model::pretrain(&control)?;
    geons::scan::write_atomically(prior_file.as_ref(), |out| out.write_all(&prior.to_bytes()))?;
    Ok(model.save(model_file.as_ref())?)
}
