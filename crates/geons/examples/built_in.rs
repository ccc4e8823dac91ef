//! Learns all that ships, from procedural shapes: `cargo run --release --example built_in -- MODEL.geons PRIOR.bin`.
//! `--keep-parts` and `--keep-votes` take those slow stages from the PRIOR.bin that is there.

use std::sync::Mutex;
use std::time::Instant;

use geons::{Control, Model};
use geons_train::{Kept, Prior};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (flags, paths): (Vec<_>, Vec<_>) =
        std::env::args_os().skip(1).partition(|word| word == "--keep-parts" || word == "--keep-votes");
    let [model_file, prior_file] = &paths[..] else { return Err("give MODEL.geons and PRIOR.bin".into()) };
    let mut kept = Kept::default();
    for flag in flags {
        let old = Prior::from_bytes(&std::fs::read(prior_file)?).ok_or("the prior's types have changed")?;
        if flag == "--keep-parts" { kept.parts = Some(old.parts) } else { kept.voting = Some(old.rooms.voting) }
    }
    let (start, last) = (Instant::now(), Mutex::new(""));
    let control = Control::reporting_to(move |progress| {
        if last.lock().is_ok_and(|mut last| std::mem::replace(&mut *last, progress.stage) != progress.stage) {
            eprintln!("{:4} s: {}", start.elapsed().as_secs(), progress.stage);
        }
    });
    let (model, prior) = Model::pretrain(kept, &control)?;
    geons::scan::write_atomically(prior_file.as_ref(), |out| out.write_all(&prior.to_bytes()))?;
    Ok(model.save(model_file.as_ref())?)
}
