//! The table of results that *BOP: Benchmark for 6D Object Pose Estimation* takes. Its lengths are millimetres.

use std::io::{self, Write};
use std::path::Path;

use geons_detect::Object;
use geons_train::BopFolder;
use glam::DMat3;

use super::table::write_table;

/// The numbers of the scene and of the image in a path that ends as `000048/depth/000001.png` does.
pub fn bop_ids(path: &Path) -> io::Result<(u32, u32)> {
    let number = |name: Option<&std::ffi::OsStr>| name?.to_str()?.parse().ok();
    let whole = std::path::absolute(path)?;
    let ids = number(whole.ancestors().nth(2).and_then(Path::file_name)).zip(number(whole.file_stem()));
    ids.ok_or_else(|| refusal(format!("{} does not end as 000048/depth/000001.png does", path.display())))
}

/// Writes one row for each exact part in these depth images. A part's number is the one in its file's name.
pub fn write_bop_csv<'a>(
    out: &mut dyn Write,
    scans: impl IntoIterator<Item = (&'a str, &'a [Object])>,
) -> io::Result<()> {
    write_table(out, "scene_id im_id obj_id score R t time".split(' '), |table| {
        for (file, objects) in scans {
            let ids = bop_ids(file.as_ref())?;
            for (object, fit) in
                objects.iter().filter_map(|own| own.alternatives.as_ref().and(Some((own, own.fit.as_ref()?))))
            {
                let id = BopFolder::id_in(&fit.example)
                    .ok_or_else(|| refusal(format!("{} is not named as obj_000005.ply is", fit.example)))?;
                let pose = fit.scene_from_example;
                let turn = DMat3::from_mat4(pose) / pose.x_axis.length();
                let spaced =
                    |numbers: &[f64]| numbers.iter().map(|number| format!("{number:.6}")).collect::<Vec<_>>().join(" ");
                let shift = pose.w_axis.truncate() * 1000.0;
                // −1 is the format's word for no time.
                table.serialize((
                    ids,
                    id,
                    object.probability,
                    spaced(&turn.transpose().to_cols_array()),
                    spaced(&shift.to_array()),
                    -1,
                ))?;
            }
        }
        Ok(())
    })
}

fn refusal(cause: String) -> io::Error {
    io::Error::new(
        io::ErrorKind::InvalidInput,
        format!("BOP's table needs numbers for scenes, images and parts, but {cause}"),
    )
}
