"""Bad input raises an ordinary exception that says what is wrong."""

import pickle
from pathlib import Path

import geons
import numpy as np
import pytest
from samples import CAMERA, depth_of, run, solids

POINTS = np.random.default_rng(0).random((200, 3))


@pytest.mark.parametrize(
    ("call", "line", "kind"),
    [
        (lambda: geons.read("gone.ply"), "shapes gone.ply", FileNotFoundError),
        (lambda: geons.read("calib.yml"), "shapes calib.yml", ValueError),
        (lambda: geons.read("left.png", camera="camera.json"), "shapes left.png --camera camera.json", ValueError),
        (lambda: geons.load("gone.geons"), "find scan.ply -m gone.geons", FileNotFoundError),
        (lambda: geons.load("scan.ply"), "find table.pcd -m scan.ply", ValueError),
        (lambda: geons.shapes("scan.ply").save("scan.ply"), "shapes scan.ply -o scan.ply", ValueError),
        (lambda: geons.train("gone"), "train gone -o no.geons", FileNotFoundError),
        (lambda: geons.photos("assets"), "photos assets -o no.ply", ValueError),
        (
            lambda: geons.stereo("right.png", "left.png", "calib.txt"),
            "stereo right.png left.png --camera calib.txt",
            ValueError,
        ),
    ],
)
def test_the_message_is_the_command_lines(inputs, call, line, kind):
    with pytest.raises(kind) as raised:
        call()
    assert f"error: {raised.value}\n" == run(line).stderr


@pytest.mark.parametrize(
    ("call", "kind", "words"),
    [
        (lambda: geons.read(None), TypeError, "array of numbers"),
        (lambda: geons.read(POINTS + 1j), TypeError, "complex"),
        (lambda: geons.read(np.ma.masked_less(POINTS, POINTS.mean())), ValueError, "masked"),
        (lambda: geons.read(POINTS.T), ValueError, r"\(n, 3\).* not \(3, 200\)"),
        (lambda: geons.read(np.broadcast_to(0.0, (500_000_001, 3))), ValueError, "more than the limit"),
        (lambda: geons.load().classify(POINTS[:0]), ValueError, "too few"),
        (lambda: geons.read(POINTS, units="m"), TypeError, "unexpected keyword argument 'units'"),
        (lambda: geons.read(POINTS, unit="yard"), ValueError, "^unit: "),
        (lambda: geons.read(POINTS, unit="auto"), ValueError, "only find and place"),
        (lambda: geons.read(geons.read(POINTS), unit="mm"), ValueError, "read already"),
        (lambda: geons.read(geons.read(POINTS), color=np.zeros((2, 2), np.uint8)), ValueError, "read already"),
        (lambda: geons.read(POINTS, crop=(0, 1)), ValueError, "^crop: "),
        (lambda: geons.read(depth_of(), camera=(1, 2, 3)), ValueError, "^camera: "),
        (lambda: geons.read(depth_of(), camera=(0, 0, 0, 0)), ValueError, "must be positive"),
        (lambda: geons.read(depth_of(), camera=CAMERA, color=np.zeros((2, 2), np.uint8)), ValueError, "that size"),
        (lambda: geons.Scan.from_depth(depth_of()), ValueError, "camera"),
        (lambda: geons.Scan(POINTS, normals=POINTS[:5]), ValueError, "5 normals for 200 points"),
        (lambda: geons.Scan(POINTS, colors=POINTS * 9), ValueError, "floats from 0 to 1"),
        (lambda: geons.Scan(POINTS, triangles=[[0, 1, 200]]), ValueError, "corner 200"),
        (lambda: geons.Scan(POINTS, triangles=[[0, 1, -1]]), ValueError, "counted from 0"),
        (lambda: geons.shapes(POINTS, tolerance=np.nan), ValueError, "tolerance: give a number above zero"),
        (lambda: geons.shapes(POINTS, kinds=["cube"]), ValueError, "^kinds: "),
        (lambda: geons.shapes(POINTS, seed=-1), ValueError, "^seed: "),
        (lambda: geons.shapes(POINTS).save("shapes.doc"), ValueError, "must end in"),
        (lambda: geons.load().find(POINTS, up=(0, 0, 0)), ValueError, "not all zero"),
        (lambda: geons.load().tracker().update(POINTS, np.ones((4, 4))), ValueError, "not a turn and a shift"),
        (lambda: geons.load().tiling(POINTS, side=0.001), ValueError, "at least"),
        (lambda: geons.load().tiling(POINTS / 9).merge([[]] * 99), ValueError, "one result for each tile"),
        (lambda: geons.train([POINTS]), TypeError, "give a folder"),
        (lambda: geons.train({"mug": []}), ValueError, "has no example"),
        (lambda: geons.train({"mug": POINTS}), TypeError, "a list of scans"),
        (lambda: geons.train({"mug": [POINTS, POINTS[:0]]}), ValueError, "^mug/1: "),
        (lambda: geons.train(solids(), budget=5), ValueError, "need tune=True"),
        (lambda: geons.train(solids(), settings={"C": -1}), ValueError, "C"),
        (lambda: geons.stereo("left.png", np.zeros((9, 9), np.uint8), CAMERA), TypeError, "both"),
        (lambda: geons.Model.from_bytes(geons.load().to_bytes()[:-9]), ValueError, "damaged|short"),
        (lambda: geons.set_threads(0), ValueError, "from 1 to"),
    ],
)
def test_bad_arguments(call, kind, words):
    with pytest.raises(kind, match=words):
        call()


def test_a_damaged_pickle_is_refused():
    restore, (state,) = geons.read(POINTS).__reduce__()
    with pytest.raises(ValueError, match="damaged"):
        restore(state[:-20])


def test_an_error_pickles():
    with pytest.raises(FileNotFoundError) as raised:
        geons.read(Path(__file__).with_name("gone.ply"))
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)


def test_a_unit_that_was_given_is_not_doubted(inputs, model):
    assert len(model.find("scan.ply", unit="mm")) == 0
