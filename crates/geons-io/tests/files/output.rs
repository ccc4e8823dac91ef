//! Outputs never damage a file.

use std::fs;
use std::io::{self, ErrorKind};

use geons_io::{
    ReadOptions, Scan, Station, Unit, read_bytes, refuse_overwriting, write_atomically, write_labels_npy, write_ply,
};
use glam::Vec3;

use crate::common::*;

#[test]
fn a_failed_write_leaves_the_older_file_and_no_litter() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.ply");
    write_atomically(&path, |out| out.write_all(b"older")).unwrap();
    let outcome = write_atomically(&path, |out| {
        out.write_all(&vec![0; 1 << 20])?;
        // What a run killed at this moment would leave.
        assert_eq!(fs::read(&path)?, b"older");
        Err(io::Error::from(ErrorKind::StorageFull))
    });
    assert_eq!(outcome.unwrap_err().io_kind(), Some(ErrorKind::StorageFull));
    assert_eq!((fs::read(&path).unwrap(), fs::read_dir(&folder).unwrap().count()), (b"older".to_vec(), 1));
    write_atomically(&path, |out| out.write_all(b"newer")).unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"newer");
    assert_refused(write_atomically(&folder.path().join("lost/out.ply"), |_| Ok(())), "out.ply: cannot write");
}

#[cfg(unix)]
#[test]
fn a_link_is_written_through() {
    let folder = tempfile::tempdir().unwrap();
    let [target, link] = ["target", "link"].map(|name| folder.path().join(name));
    fs::write(&target, "older").unwrap();
    std::os::unix::fs::symlink(&target, &link).unwrap();
    write_atomically(&link, |out| out.write_all(b"newer")).unwrap();
    assert!(link.is_symlink() && fs::read(target).unwrap() == b"newer");
}

#[test]
fn an_input_is_not_an_output_under_any_name() {
    let folder = tempfile::tempdir().unwrap();
    let [input, link, other] = ["in.ply", "link.ply", "out.ply"].map(|name| folder.path().join(name));
    fs::write(&input, "scan").unwrap();
    fs::write(&other, "scan").unwrap();
    fs::hard_link(&input, &link).unwrap();
    for output in [folder.path().join("./in.ply"), link] {
        assert_refused(refuse_overwriting(&output, [&input]), "also an input");
    }
    assert_eq!(refuse_overwriting(&other, [&input]), Ok(()));
    assert_refused(
        refuse_overwriting(&sample("cameras/simple.json"), with_camera("simple.json").files()),
        "also an input",
    );
}

#[test]
fn labels_are_laid_out_as_numpy_saves_them() {
    let mut bytes = Vec::new();
    write_labels_npy(&mut bytes, &[-1, 258]).unwrap();
    let header = format!("{:117}\n", "{'descr': '<i4', 'fortran_order': False, 'shape': (2,), }");
    assert_eq!(bytes, npy(&header, &[255, 255, 255, 255, 2, 1, 0, 0]));
}

#[test]
fn ply_labels_follow_their_points() {
    let scan = Scan::from_points(vec![glam::Vec3::NAN, glam::Vec3::ZERO]);
    let mut bytes = Vec::new();
    write_ply(&mut bytes, &scan, Some(&[5, 7])).unwrap();
    assert!(bytes.ends_with(&[&b"property int label\nend_header\n"[..], &[0; 12], &[7, 0, 0, 0]].concat()));
    assert_eq!(write_ply(&mut bytes, &scan, Some(&[5])).unwrap_err().kind(), ErrorKind::InvalidInput);
}

#[test]
fn a_ply_file_keeps_noise_viewpoints_and_the_want_of_a_scale() {
    let station = |first_point, viewpoint| Station { first_point, viewpoint };
    let scan = Scan {
        noise: vec![0.1, 0.2, 0.3, 0.4],
        stations: vec![station(0, Vec3::ZERO), station(2, Vec3::new(0.5, -1e-7, 2.0))],
        unscaled: true,
        ..Scan::from_points(vec![Vec3::NAN, Vec3::X, Vec3::Y, Vec3::Z])
    };
    let mut bytes = Vec::new();
    write_ply(&mut bytes, &scan, None).unwrap();
    let read = |unit| read_bytes(&bytes, "a.ply".as_ref(), &ReadOptions { unit, ..Default::default() }).unwrap();
    let stations = vec![scan.stations[0], station(1, scan.stations[1].viewpoint)];
    assert_eq!(
        read(None),
        Scan { points: scan.points[1..].into(), noise: scan.noise[1..].into(), stations, ..scan.clone() }
    );
    let in_feet = read(Some(Unit::Foot));
    assert!(!in_feet.unscaled && (in_feet.noise[0] - 0.2 * 0.3048).abs() < 1e-6);
}
