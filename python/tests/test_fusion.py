"""Frames, captures and fusion."""

import json
import pickle

import geons
import numpy as np
import pytest

CAMERA = {"width": 64, "height": 48, "fx": 60, "fy": 60, "cx": 31.5, "cy": 23.5}
WALL = np.full((48, 64), 2000, np.uint16)


def beside(x):
    pose = np.eye(4)
    pose[0, 3] = x
    return pose


@pytest.fixture
def capture(tmp_path):
    """Three frames of a wall, as BOP lays them out."""
    (tmp_path / "depth").mkdir()
    cameras = {}
    for frame in range(3):
        np.save(tmp_path / f"depth/{frame:06}.npy", WALL)
        pose = {"cam_R_w2c": np.eye(3).ravel().tolist(), "cam_t_w2c": [-500 * frame, 0, 0]}
        cameras[frame] = {"cam_K": [60, 0, 31.5, 0, 60, 23.5, 0, 0, 1], "depth_scale": 1.0, **pose}
    (tmp_path / "scene_camera.json").write_text(json.dumps(cameras))
    return tmp_path


def test_a_folder_its_frames_and_arrays_fuse_alike(capture):
    of_frames, of_arrays = geons.Fusion(), geons.Fusion()
    for index, (frame, pose) in enumerate(geons.frames(capture)):
        np.testing.assert_allclose(pose, beside(0.5 * index))
        of_frames.add(frame, pose)
        of_arrays.add(WALL, beside(0.5 * index), camera=CAMERA)
    scan = geons.fuse(capture)
    assert scan.points[:, 0].max() == pytest.approx(2.05) and np.allclose(scan.normals, [0, 0, -1], atol=1e-4)
    for other in [of_frames.scan(), of_arrays.scan(), geons.read(capture), pickle.loads(pickle.dumps(scan))]:
        np.testing.assert_allclose(other.points, scan.points, atol=1e-6)
    assert len(geons.fuse(capture, spacing=0.07)) < len(scan) / 3


def test_frames_are_counted_and_indexed_from_either_end(capture):
    frames = geons.frames(capture)
    assert len(frames) == 3 and frames[-1][1][0, 3] == 1
    for index in [3, -4]:
        with pytest.raises(IndexError):
            frames[index]


def test_bad_arguments_are_named(capture):
    with pytest.raises(ValueError, match="spacing"):
        geons.Fusion(spacing=0)
    with pytest.raises(ValueError, match="turn and a shift"):
        geons.Fusion().add(WALL, 2 * np.eye(4), camera=CAMERA)
    with pytest.raises(ValueError, match="camera"):
        geons.read(WALL, camera={"fx": 60})
    with pytest.raises(ValueError, match="no frame has a pose"):
        geons.fuse(sorted(capture.glob("depth/*")), camera=CAMERA)
