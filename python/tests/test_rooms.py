"""Furniture and surfaces."""

import geons
import numpy as np
import pytest


def box(low, high):
    """Points on its faces, about 3 cm apart."""
    rng, size = np.random.default_rng(1), np.subtract(high, low)
    faces = []
    for axis in range(3):
        for side in (0, 1):
            face = rng.random((int(1000 * np.delete(size, axis).prod()) + 1, 3))
            face[:, axis] = side
            faces.append(low + face * size)
    return np.concatenate(faces)


@pytest.fixture(scope="module")
def room():
    """With +Z up, and a table in its middle."""
    legs = [box((x, y, 0), (x + 0.05, y + 0.05, 0.72)) for x in (1.35, 2.6) for y in (1.15, 1.8)]
    return np.concatenate([box((0, 0, 0), (4, 3, 2.5)), box((1.3, 1.1, 0.72), (2.7, 1.9, 0.75)), *legs])


def test_a_table_rests_on_the_floor_and_has_a_top(model, room):
    found = model.find(room)
    (table,) = found
    assert table.category == "table" and np.allclose(table.center, (2, 1.5, 0.375), atol=0.05)
    assert [surface.kind for surface in found.surfaces] == ["floor", "ceiling", *["wall"] * 4, "top"]
    floor, top = found.surfaces[table.rests_on], found.surfaces[-1]
    assert floor.kind == "floor" and np.allclose(floor.normal, (0, 0, 1), atol=0.01)
    assert top.object == 0 and np.allclose(top.outline[:, 2], 0.74, atol=0.025)


def test_categories_narrow_the_search(model, room):
    assert len(model.find(room, categories="table")) == 1
    assert len(model.find(room, categories=["chair", "sofa"])) == 0
    with pytest.raises(ValueError, match='no "desk"'):
        model.find(room, categories=["desk"])
