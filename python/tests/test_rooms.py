"""Furniture and surfaces."""

import numpy as np
import pytest
from samples import room_with_a_table


@pytest.fixture(scope="module")
def room():
    return room_with_a_table()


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
