"""Depth frames of moving balls through a lens, for the live examples."""

import numpy as np
from samples import BALLS, CAMERA, WORLD_FROM_CAMERA

CAMERA_FROM_WORLD = np.linalg.inv(WORLD_FROM_CAMERA)
K1 = -0.4


def balls_at(frame):
    """Both balls, of which the first rolls 4 mm a frame."""
    (center, radius), other = BALLS
    return [(np.add(center, (0.004 * frame, 0, 0)), radius), other]


def in_camera(point):
    return (CAMERA_FROM_WORLD @ [*point, 1])[:3]


def render(balls, k1=0.0, world_from_camera=WORLD_FROM_CAMERA):
    """The balls on a table, in metres, through a lens with this radial distortion."""
    fx, fy, cx, cy = CAMERA
    rows, columns = np.mgrid[:240, :320]
    ideal = bent = np.dstack([(columns - cx) / fx, (rows - cy) / fy])
    for _ in range(12 if k1 else 0):
        ideal = bent / (1 + k1 * np.minimum((ideal**2).sum(axis=2, keepdims=True), 0.8))
    eye, rays = world_from_camera[:3, 3], np.dstack([ideal, np.ones(rows.shape)]) @ world_from_camera[:3, :3].T
    lengths = np.linalg.norm(rays, axis=2)
    depth = -eye[2] / rays[..., 2]
    depth[np.abs(eye + depth[..., None] * rays).max(axis=2) > 0.35] = np.nan
    for center, radius in balls:
        nearest = rays @ (center - eye) / lengths
        with np.errstate(invalid="ignore"):
            half_chord = np.sqrt(radius**2 + nearest**2 - ((center - eye) ** 2).sum())
        depth = np.fmin(depth, (nearest - half_chord) / lengths)
    return np.nan_to_num(depth + np.random.default_rng(0).normal(0, 3e-4, depth.shape))
