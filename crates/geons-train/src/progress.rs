use geons_error::Result;
use geons_surface::Control;
use rayon::prelude::*;

/// `work` on each of `items` in parallel, with progress.
pub(crate) fn each<T: Sync, R: Send>(
    control: &Control,
    stage: &'static str,
    items: &[T],
    work: impl Fn(&T) -> Result<R, geons_surface::Cancelled> + Sync,
) -> Result<Vec<R>> {
    let done = std::sync::atomic::AtomicUsize::new(0);
    let step = |item| {
        control
            .report(stage, done.fetch_add(1, std::sync::atomic::Ordering::Relaxed), items.len())
            .and_then(|()| work(item))
    };
    Ok(items.par_iter().map(step).collect::<Result<_, _>>()?)
}
