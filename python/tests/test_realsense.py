"""The RealSense example, with the real SDK and its software device in place of a camera."""

import re
import signal
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pyrealsense2 as rs
import pytest
import realsense
from live_samples import K1, balls_at, in_camera, render
from samples import CAMERA

METRES_PER_UNIT = 0.00025


class Camera:
    """A software device with one depth stream."""

    def __init__(self, model=rs.distortion.brown_conrady, coeffs=(K1, 0, 0, 0, 0), pinhole=CAMERA, size=(320, 240)):
        lens, stream = rs.intrinsics(), rs.video_stream()
        lens.width, lens.height = stream.width, stream.height = size
        lens.fx, lens.fy, lens.ppx, lens.ppy = pinhole
        lens.model, lens.coeffs = model, coeffs
        stream.type, stream.fmt, stream.bpp, stream.fps, stream.intrinsics = rs.stream.depth, rs.format.z16, 2, 30, lens
        self.device, self.lens, self.count = rs.software_device(), lens, 0
        self.sensor = self.device.add_sensor("Depth")
        self.sensor.add_read_only_option(rs.option.depth_units, METRES_PER_UNIT)
        self.profile = self.sensor.add_video_stream(stream, True).as_video_stream_profile()

    def send(self, depth):
        self.count += 1
        frame = rs.software_video_frame()
        frame.bpp, frame.stride, frame.profile, frame.depth_units = 2, 2 * depth.shape[1], self.profile, METRES_PER_UNIT
        frame.frame_number, frame.timestamp = self.count, self.count * 1000 / 30
        frame.pixels = (depth / METRES_PER_UNIT).round().astype(np.uint16)
        self.sensor.on_video_frame(frame)

    def record(self, path, depths):
        recorder = rs.recorder(str(path), self.device)
        self.sensor.open(self.profile)
        self.sensor.start(lambda frame: None)
        for depth in depths:
            self.send(depth)
        self.sensor.stop()
        self.sensor.close()
        del recorder  # which completes the file
        return str(path)


@pytest.fixture
def context(monkeypatch):
    """The example sees no real camera, even if one is plugged in."""
    context = rs.context({"device-mask": int(rs.product_line.sw_only) | int(rs.product_line.any), "dds": False})
    monkeypatch.setattr(rs, "context", lambda: context)
    return context


def appearances(text):
    """The id, category and centre of each, from left to right."""
    found = re.findall(r"#(\d+) (\w+) appears at (\S+) (\S+) (\S+) m", text)
    return sorted([(int(id), name, np.array(xyz, float)) for id, name, *xyz in found], key=lambda item: item[2][0])


def test_a_recording_in_which_a_ball_goes_and_returns(inputs, capsys):
    scenes = [balls_at(frame)[: 1 if 4 <= frame < 8 else 2] for frame in range(24)]
    recording = Camera().record(inputs / "balls.db3", [render(balls, K1) for balls in scenes])
    realsense.main([recording, "--model", "my.geons"])

    out, err = capsys.readouterr()
    rolling, still, again = appearances(out)
    assert [name for _, name, _ in (rolling, still, again)] == ["ball"] * 3 and rolling[0] != still[0] == again[0]
    truth = [in_camera(center) for center, _ in scenes[0]]
    assert np.allclose([rolling[2], still[2], again[2]], [*truth, truth[1]], atol=0.003)
    assert re.findall(".* is gone", out) == [f"frame 4: #{still[0]} ball is gone"] and not err


def test_every_frame_of_a_recording_comes_once(tmp_path):
    recording = Camera().record(tmp_path / "walls.db3", [np.full((240, 320), metres) for metres in range(1, 11)])
    with realsense.depth_stream(recording) as frames:
        assert [frame.get_distance(0, 0) for frame in frames] == pytest.approx(range(1, 11))


@pytest.mark.parametrize("model", ["none", "brown_conrady", "modified_brown_conrady", "inverse_brown_conrady"])
def test_the_sdk_projects_each_point_back_to_its_pixel(model, tmp_path):
    camera = Camera(getattr(rs.distortion, model), (0.1, -0.05, 0.004, -0.003, 0.01))
    with realsense.depth_stream(camera.record(tmp_path / "wall.db3", [np.full((240, 320), 1.5)])) as frames:
        points = realsense.scan_of(next(frames)).points.reshape(240, 320, 3)
    assert np.allclose(points[..., 2], 1.5)
    for column, row in [(0, 0), (319, 0), (100, 239)]:
        pixel = rs.rs2_project_point_to_pixel(camera.lens, points[row, column].tolist())
        assert pixel == pytest.approx([column, row], abs=0.01)


def test_a_live_camera_that_falls_silent(context, tmp_path, capsys, monkeypatch):
    # A recording that is loaded into the context passes for a camera, and plays in real time.
    _kept_alive = context.load_device(Camera().record(tmp_path / "live.db3", [render(balls_at(0), K1)] * 5))
    monkeypatch.setattr(realsense, "PATIENCE_S", 1)
    with pytest.raises(SystemExit, match="no depth frame has come for 1 s"):
        realsense.main([])
    _, names, centers = zip(*appearances(capsys.readouterr().out))
    assert names == ("ball", "ball")
    assert np.allclose(centers, [in_camera(center) for center, _ in balls_at(0)], atol=0.003)


def test_ctrl_c_ends_it_quietly(tmp_path):
    recording = Camera().record(tmp_path / "long.db3", [render(balls_at(0), K1)] * 60 + [render([], K1)])
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    # A shell makes its background jobs ignore the signal.
    start = "import runpy, signal; signal.signal(signal.SIGINT, signal.default_int_handler); "
    start += f"runpy.run_path({realsense.__file__!r}, run_name='__main__')"
    with subprocess.Popen([sys.executable, "-c", start, recording], **pipes) as example:
        assert "ball appears" in example.stdout.readline()
        example.send_signal(signal.SIGINT)
        out, err = example.communicate(timeout=30)
    assert (example.returncode, err) == (0, "") and "is gone" not in out


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "no RealSense camera was found"),
        (["gone.db3"], "No such file.*gone.db3"),
        (["scan.ply"], "scan.ply"),
        (["-m", "gone.geons"], "gone.geons"),
    ],
)
def test_what_cannot_start_says_why(context, inputs, words, message):
    with pytest.raises(SystemExit, match=message):
        realsense.main(words)


def test_a_lens_that_geons_lacks_is_named(tmp_path, capsys):
    realsense.main([Camera(rs.distortion.ftheta, (1, 0, 0, 0, 0)).record(tmp_path / "wide.db3", [render([])])])
    assert re.fullmatch("frame 0 is skipped: .*ftheta.*\n", capsys.readouterr().err)


def test_a_category_may_be_missing_or_change():
    unknown, mug = (SimpleNamespace(category=name, center=(0, 0, 1)) for name in [None, "mug"])
    assert list(realsense.changes({1: unknown, 2: unknown}, {2: mug, 3: unknown})) == [
        "#1 unknown is gone",
        "#2 is now mug",
        "#3 unknown appears at 0.000 0.000 1.000 m",
    ]
