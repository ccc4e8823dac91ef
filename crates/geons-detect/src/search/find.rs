//! The whole search.

use geons_error::Result;
use geons_scan::Scan;
use geons_surface::Control;

use crate::detector::Detector;
use crate::object::Objects;
use crate::options::FindOptions;
use crate::scene::Scene;

impl Detector {
    /// The objects in a scan that is in metres. Finding none is a result, not an error.
    pub fn search(&self, scan: &Scan, options: &FindOptions, control: &Control) -> Result<Objects> {
        options.check()?;
        self.check_unit(scan)?;
        let scene = Scene::new(scan, self.scale, options, control)?;
        control.report("searching", 0, 1)?;
        let proposals = self.propose(&scene);
        let candidates = self.score(&scene, proposals);
        control.report("finding poses", 0, 1)?;
        Ok(self.select(scene, &candidates, options))
    }
}
