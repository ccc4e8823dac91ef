"""Python gives what the command line gives."""

import json
from pathlib import Path

import geons
import numpy as np
import pytest
from samples import BALLS, CAMERA, WORLD_FROM_CAMERA, command, depth_of, run

pytestmark = pytest.mark.usefixtures("inputs")


def same_bytes(first, second):
    return Path(first).read_bytes() == Path(second).read_bytes()


def test_the_command_has_the_version_and_the_exit_codes():
    assert run("--version").stdout == f"geons {geons.__version__}\n"
    assert [run(line).returncode for line in ["info scan.ply", "info gone.ply", "info"]] == [0, 1, 2]


@pytest.mark.parametrize("file", ["scan.ply", "camera.json", "my.geons"])
def test_info(file):
    assert geons.info(file) == command(f"info {file}")


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({}, ""),
        ({"kinds": ["sphere", "cone"], "max_radius": 0.2, "seed": 3}, "--kinds sphere,cone --max-radius 0.2 --seed 3"),
        ({"normal_tolerance": 15, "crop": [(0, -1, 0), (1, 1, 2)]}, "--normal-tolerance 15 --crop 0,-1,0,1,1,2"),
    ],
)
def test_shapes(options, flags):
    shapes = geons.shapes("depth.png", camera="camera.json", **options)
    assert shapes.to_dict() == command(f"shapes depth.png --camera camera.json --labels labels.npy {flags}")
    assert shapes and np.array_equal(shapes.labels, np.load("labels.npy"))


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({}, ""),
        ({"unit": "auto"}, "--unit auto"),
        ({"unknown": True, "min_probability": 0.2, "seed": 5}, "--unknown --min-probability 0.2 --seed 5"),
        ({"up": (0, -4, -3)}, "--up 0,-4,-3"),
    ],
)
def test_find(model, options, flags):
    found = model.find("scan.ply", **options)
    assert found.to_dict() == command(f"find scan.ply --labels labels.npy {flags}")
    assert found and np.array_equal(found.labels, np.load("labels.npy"))


@pytest.mark.parametrize("extension", ["ply", "png", "html", "glb", "json", "csv"])
def test_saved_files(model, extension):
    model.find("scan.ply").save(f"python.{extension}")
    command(f"find scan.ply -o command.{extension}")
    assert same_bytes(f"python.{extension}", f"command.{extension}")


def test_train_and_classify():
    command("train examples -o command.geons --scenes 40")
    assert same_bytes("my.geons", "command.geons")
    verdict, file = geons.load("my.geons").classify("examples/can/1.ply"), "examples/can/1.ply"
    assert [{"file": file, **verdict.to_dict()}] == command(f"classify {file} -m my.geons")["results"]
    assert verdict.category == "can"


def test_tune():
    options = {"method": "paper-recognition", "scenes": 20, "genomes": 4, "generations": 2, "device": "cpu"}
    model = geons.train("examples", tune=True, settings={"C": 10}, **options)
    flags = " ".join(f"--{name} {value}" for name, value in options.items())
    assert model.summary() == command(f"train examples -o tuned.geons --tune --set C=10 {flags}")
    assert model.summary()["tuning"] and model.to_bytes() == Path("tuned.geons").read_bytes()


def test_evaluate():
    model = geons.load("my.geons")
    assert geons.evaluate("examples", model).to_dict() == command("evaluate examples -m my.geons")
    assert geons.evaluate("examples", scenes=20).to_dict() == command("evaluate examples --scenes 20")
    assert geons.evaluate("scenes", model).to_dict() == command("evaluate scenes -m my.geons")
    assert geons.evaluate("scenes").to_dict() == command("evaluate scenes")


def test_place(model):
    placed = model.place("scan.ply", "assets")
    assert placed.to_dict() == command("place scan.ply --assets assets -o command.glb")
    placed.save("python.glb")
    assert max(placed, key=lambda own: own.size[0]).asset == "ball.ply"
    assert same_bytes("python.glb", "command.glb")


def test_track_in_the_world(model):
    tracker, (center, radius), frames = model.tracker(), BALLS[0], []
    for index in range(4):
        moved = np.add(center, (0.005 * index, 0, 0))
        np.save(f"{index}.npy", depth := depth_of([(moved, radius)]).astype(np.float32))
        [ball] = tracker.update(geons.Scan.from_depth(depth, camera=CAMERA), WORLD_FROM_CAMERA)
        assert (ball.id, ball.state, ball.category) == (0, "tracked", "ball")
        assert np.allclose(ball.center, moved, atol=0.004)
        frames.append({"file": f"{index}.npy", "objects": [ball.to_dict()]})
    Path("poses.json").write_text(json.dumps([WORLD_FROM_CAMERA.tolist()] * 4))
    camera = ",".join(map(str, CAMERA))
    assert frames == command(f"track 0.npy 1.npy 2.npy 3.npy --camera {camera} --poses poses.json")["scans"]


def test_stereo(model):
    pair = geons.stereo("left.png", "right.png", "calib.yml", unit="mm")
    assert pair.to_dict() == command("stereo left.png right.png --camera calib.yml --unit mm --disparity disparity.pfm")
    rows = np.frombuffer(Path("disparity.pfm").read_bytes()[-4 * pair.disparity.size :], "<f4")
    assert np.array_equal(pair.disparity, rows.reshape(pair.disparity.shape)[::-1])
    assert model.find(pair).to_dict() == command("find left.png --right right.png --camera calib.yml --unit mm")


def test_photos():
    made = geons.photos("photos", sparse=True, distance=("0.png", "photos/7.png", 0.5))
    assert made.to_dict() == command("photos photos --sparse --distance 0.png 7.png 0.5 -o command.ply")
    made.scan.save("python.ply")
    assert same_bytes("python.ply", "command.ply")
    camera = made.cameras[-1]
    assert np.allclose(camera.R @ camera.center + camera.t, 0)


def test_simulate():
    assert geons.simulate("matching", "a", count=1, seed=2) == command("simulate matching -o b --count 1 --seed 2")
    assert same_bytes("a/scans/000.png", "b/scans/000.png")


def test_demo():
    demo = geons.demo(folder="shown")
    assert len(demo["placements"]) == 5 and [Path(file).parent.name for file in demo["files"]] == ["shown"] * 3
    assert all(Path(file).stat().st_size for file in demo["files"])
