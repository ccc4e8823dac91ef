"""Results as objects: their fields, reprs and pickles."""

import html
import pickle

import geons
import numpy as np
import pytest
from samples import BALLS, WORLD_FROM_CAMERA, floor_with_balls, solids


def copy_of(value):
    return pickle.loads(pickle.dumps(value))


def test_objects_are_where_they_were_put(model, scan):
    found = model.find(scan)
    for ball, (center, radius) in zip(sorted(found, key=lambda ball: ball.center[0]), BALLS, strict=True):
        assert ball.category == "ball" and ball.shapes[0].kind == "sphere"
        assert np.allclose((WORLD_FROM_CAMERA @ ball.scene_from_object)[:3, 3], center, atol=0.003)
        assert np.allclose(ball.size, 2 * radius, atol=0.005)
    assert np.linalg.norm(scan.points[found.labels == 1] - found[1].center, axis=1).max() < 0.06
    assert found[-1] == found.objects[1] != found[0] and found[:1] == [found[0]]


def test_a_shape_has_the_fields_of_its_kind(scan):
    table, ball, _ = geons.shapes(scan)
    assert (table.kind, table.radius, table.normal.shape, table.outline[0].shape[1]) == ("plane", None, (3,), 3)
    assert (ball.kind, ball.normal, ball.radius) == ("sphere", None, pytest.approx(0.05, abs=0.001))


def test_every_field_of_the_json_is_an_attribute(model, inputs):
    shapes, placed = geons.shapes("depth.png", camera="camera.json"), model.place("scan.ply", "assets")
    photos = geons.photos("photos", sparse=True)
    wholes = [shapes, placed, photos, model.find("scan.ply"), geons.stereo("left.png", "right.png", "calib.txt")]
    verdicts = [model.classify("assets/can.ply"), geons.evaluate("scenes"), geons.evaluate("examples", scenes=20)]
    items = [*shapes, placed[0], placed.unplaced[0], placed.objects[0], placed.objects[0].shapes[0], photos.cameras[0]]
    for record in [*wholes, *verdicts, *items, *model.tracker().update("table.pcd")]:
        assert [name for name in record.to_dict() if not hasattr(record, name)] == []
        assert repr(record).startswith(f"{type(record).__name__}(") and copy_of(record) == record


@pytest.mark.parametrize("points", [np.zeros((0, 3)), np.full((9, 3), np.nan), floor_with_balls([], length=0.5)])
def test_finding_nothing_is_a_result(model, points):
    found = model.find(points)
    assert not found and repr(found) == "Objects(objects=[])" and found.labels.tolist() == [-1] * len(points)


def test_reprs(model, scan):
    assert repr(model) == "<Model of ball, bottle, bowl, box, can, mug, bed, cabinet, chair, shelf, sofa, table>"
    assert repr(solids()["cone"][0]) == "<Scan: 96 points, 128 triangles>"
    assert repr(model.find(scan)).splitlines()[1].startswith("    Object(category='ball', probability=")


def test_a_notebook_shows_the_page(model, scan, tmp_path):
    found = model.find(scan)
    found.save(tmp_path / "page.html")
    frame, page, _ = found._repr_html_().partition(html.escape((tmp_path / "page.html").read_text("utf-8")))
    assert page and frame.startswith('<iframe sandbox="allow-scripts"')


def test_a_pickled_model_and_scan_give_the_same_objects(model, scan):
    assert copy_of(model).find(copy_of(scan)) == model.find(scan)


def test_a_pickled_result_keeps_its_labels_but_not_its_scan(model, scan, tmp_path):
    found = model.find(scan)
    copy = copy_of(copy_of(found))
    assert copy == found and np.array_equal(copy.labels, found.labels)
    assert copy.scan is None and copy._repr_html_() is None
    with pytest.raises(ValueError, match="left its scan behind"):
        copy.save(tmp_path / "page.html")


def test_a_pickled_pair_keeps_its_scan(model, inputs):
    pair = geons.stereo("left.png", "right.png", "calib.txt")
    assert np.array_equal(copy_of(pair).disparity, pair.disparity) and model.find(copy_of(pair)) == model.find(pair)


def test_an_explanation_has_the_rejected_candidates_and_the_runners_up(model, scan):
    assert model.find(scan).rejected is None
    assert all(ball.runner_up["category"] != "ball" for ball in model.find(scan, explain=True))
    strict = model.find(scan, explain=True, min_probability=1)
    assert len(strict) == 0 and ("ball", "unlikely") in [(own.category, own.reason) for own in strict.rejected]


def test_a_model_is_trained_further_on_more_examples(inputs):
    old = geons.load("my.geons")
    (inputs / "more/tin").mkdir(parents=True)
    (inputs / "assets/can.ply").rename(inputs / "more/tin/tall.ply")
    assert sorted(geons.train("more", model=old).categories) == sorted([*old.categories, "tin"])
