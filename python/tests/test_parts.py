"""Exact parts."""

import pickle

import geons
import numpy as np
import pytest
from samples import BALLS, CAMERA, WORLD_FROM_CAMERA, command, depth_of, solids

pytestmark = pytest.mark.usefixtures("inputs")


def test_a_mesh_is_found_at_its_true_size_only():
    model = geons.train({"ball": solids([0.05])["ball"]}, exact=True)
    [found] = model.find(geons.Scan.from_depth(depth_of(), camera=CAMERA))
    assert (WORLD_FROM_CAMERA @ [*found.center, 1])[:3] == pytest.approx(BALLS[0][0], abs=0.001)
    assert (found.symmetry, found.alternatives) == ("ball", [])
    assert pickle.loads(pickle.dumps(model)).summary()["categories"][0]["exact"]


def test_part_gives_what_the_command_gives():
    found = geons.load(part="ball.ply", part_unit="mm").find("scan.ply")
    assert [one.category for one in found] == ["ball"]
    assert found.to_dict() == command("find scan.ply --part ball.ply --part-unit mm")
    assert np.count_nonzero(found.labels == 0) > 500


def test_millimetres_with_no_unit_name_the_keyword():
    with pytest.raises(ValueError, match=r'millimetres(.|\n)*part_unit="mm"'):
        geons.load(part=["ball.ply"])
