"""Seeded inputs, and the command line to compare with."""

import json
import subprocess
import sys

import geons
import numpy as np

CAMERA = (300.0, 300.0, 159.5, 119.5)
# The camera is 0.8 m from the table's middle and looks down at it. The table's top is z = 0.
WORLD_FROM_CAMERA = np.array([[1, 0, 0, 0], [0, -0.6, 0.8, -0.64], [0, -0.8, -0.6, 0.48], [0, 0, 0, 1]])
BALLS = [((-0.12, 0.0, 0.05), 0.05), ((0.12, 0.03, 0.04), 0.04)]


def depth_of(balls=BALLS):
    """Balls on a table, in metres, with zeros round the table."""
    fx, fy, cx, cy = CAMERA
    rows, columns = np.mgrid[:240, :320]
    rays = np.dstack([(columns - cx) / fx, (rows - cy) / fy, np.ones(rows.shape)]) @ WORLD_FROM_CAMERA[:3, :3].T
    eye, squares = WORLD_FROM_CAMERA[:3, 3], (rays**2).sum(axis=2)
    depth = -eye[2] / rays[..., 2]
    depth[np.abs(eye + depth[..., None] * rays).max(axis=2) > 0.35] = np.inf
    for center, radius in balls:
        along = rays @ (center - eye) / squares
        inside = along**2 - (((center - eye) ** 2).sum() - radius**2) / squares
        depth = np.where(inside > 0, np.minimum(depth, along - np.sqrt(np.abs(inside))), depth)
    return np.nan_to_num(depth + np.random.default_rng(0).normal(0, 3e-4, depth.shape), posinf=0)


def floor_with_balls(centers, length):
    """A cloud of a strip of floor along x, with balls of radius 5 cm at these (x, y)."""
    rng = np.random.default_rng(0)
    floor = rng.uniform((0, 0, 0), (length, 0.6, 0), (int(25_000 * length), 3))
    directions = rng.normal(size=(1500, 3))
    ball = 0.05 * directions / np.linalg.norm(directions, axis=1, keepdims=True) + (0, 0, 0.05)
    points = np.vstack([floor, *(ball[ball[:, 2] > 0.01] + (x, y, 0) for x, y in centers)])
    return points + rng.normal(0, 3e-4, points.shape)


def lathe(profile):
    """A mesh turned about z, from pairs of radius and height."""
    sides = 32
    angles = np.linspace(0, 2 * np.pi, sides, endpoint=False)
    points = [(radius * np.cos(angle), radius * np.sin(angle), z) for radius, z in profile for angle in angles]
    own = np.arange(len(points) - sides)
    beside = own - own % sides + (own + 1) % sides
    triangles = np.vstack([np.c_[own, beside, beside + sides], np.c_[own, beside + sides, own + sides]])
    return geons.Scan(points, triangles=triangles)


def solids(radii=(0.04, 0.045, 0.05)):
    """Meshes of three categories, one of each for each radius."""
    arc = np.linspace(0, np.pi, 17)
    return {
        "ball": [lathe(r * np.c_[np.sin(arc), 1 - np.cos(arc)]) for r in radii],
        "can": [lathe([(0, 0), (r, 0), (r, 3 * r), (0, 3 * r)]) for r in radii],
        "cone": [lathe([(0, 0), (r, 0), (0, 2.5 * r)]) for r in radii],
    }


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


def room_with_a_table():
    """A cloud with +Z up."""
    legs = [box((x, y, 0), (x + 0.05, y + 0.05, 0.72)) for x in (1.35, 2.6) for y in (1.15, 1.8)]
    return np.concatenate([box((0, 0, 0), (4, 3, 2.5)), box((1.3, 1.1, 0.72), (2.7, 1.9, 0.75)), *legs])


def write_inputs(folder):
    """The files that the README and the manual name."""
    for category, meshes in solids().items():
        (folder / "examples" / category).mkdir(parents=True)
        for index, mesh in enumerate(meshes):
            mesh.save(folder / "examples" / category / f"{index}.ply")
    (folder / "assets").mkdir()
    for category, [mesh] in solids([1.0]).items():
        mesh.save(folder / "assets" / f"{category}.ply")

    solids([50.0])["ball"][0].save(folder / "ball.ply")

    geons.simulate("matching", folder / "scenes", count=1)
    geons.simulate("matching", folder / "pairs", count=1, images=True)
    geons.simulate("recognition", folder / "sets", count=1, images=True)
    (folder / "sets/train/photos/000").rename(folder / "photos")
    for name, source in {
        "depth.png": "scenes/scans/000.png",
        "camera.json": "scenes/camera.json",
        "calib.txt": "pairs/calib.txt",
        "left.png": "pairs/left/000.png",
        "right.png": "pairs/right/000.png",
    }.items():
        (folder / name).write_bytes((folder / source).read_bytes())
    matrix = "[[500, 0, 255.5], [0, 500, 191.5], [0, 0, 1]]"
    (folder / "calib.yml").write_text(f"M1: {matrix}\nM2: {matrix}\nR: {np.eye(3).tolist()}\nT: [-90, 0, 0]\n")

    scan = geons.Scan.from_depth(depth_of(), camera=CAMERA)
    scan.save(folder / "scan.ply")
    geons.read(room_with_a_table()).save(folder / "room.ply")
    header = "FIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nCOUNT 1 1 1\nWIDTH 320\nHEIGHT 240\nPOINTS 76800\nDATA binary\n"
    (folder / "table.pcd").write_bytes(header.encode() + scan.points.astype("<f4").tobytes())


def run(line):
    return subprocess.run([sys.executable, "-m", "geons", *line.split()], capture_output=True, text=True, check=False)


def command(line):
    """What a command prints with --json."""
    done = run(f"{line} --json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)
