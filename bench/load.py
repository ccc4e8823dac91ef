"""Time loading a large cloud beside Open3D, from the same files, which Open3D writes.

Needs numpy, open3d, and `cargo build --release -p geons-io --example time_read`.
Exits 1 if any format loads less than --need times as fast.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import open3d as o3d  # type: ignore[import-untyped, import-not-found, unused-ignore]

# Each file's name, and how Open3D is to write it.
FILES: dict[str, dict[str, bool]] = {
    "binary.ply": {},
    "binary.pcd": {},
    "compressed.pcd": {"compressed": True},
    "text.xyz": {},
    "ascii.ply": {"write_ascii": True},
    "ascii.pcd": {"write_ascii": True},
}

# How many points were read, and in how many seconds.
Load = tuple[int, float]


def load_with_geons(path: Path, program: Path) -> Load:
    points, seconds = subprocess.run([program, path], stdout=subprocess.PIPE, check=True).stdout.split()
    return int(points), float(seconds)


def load_with_open3d(path: Path) -> Load:
    start = time.perf_counter()
    cloud = o3d.io.read_point_cloud(str(path))
    return len(cloud.points), time.perf_counter() - start


def best_seconds(load: Callable[[Path], Load], path: Path, points: int, runs: int) -> float:
    loads = [load(path) for _ in range(runs)]
    if any(found != points for found, _ in loads):
        sys.exit(f"{path.name} holds {points} points, but the loads were {loads}")
    return min(seconds for _, seconds in loads)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--points", type=int, default=10_000_000)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--need", type=float, default=2.0)
    parser.add_argument("--program", type=Path, default=Path("target/release/examples/time_read"))
    args = parser.parse_args()

    random = np.random.default_rng(0)
    cloud = o3d.geometry.PointCloud(o3d.utility.Vector3dVector(random.uniform(-20, 20, (args.points, 3))))
    cloud.colors = o3d.utility.Vector3dVector(random.uniform(0, 1, (args.points, 3)))

    print("| File | MB | geons, s | Open3D, s | Ratio |\n|---|--:|--:|--:|--:|")
    ratios = []
    for name, encoding in FILES.items():
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / name
            o3d.io.write_point_cloud(str(path), cloud, **encoding)
            ours = best_seconds(lambda path: load_with_geons(path, args.program), path, args.points, args.runs)
            theirs = best_seconds(load_with_open3d, path, args.points, args.runs)
            ratios.append(theirs / ours)
            print(f"| {name} | {path.stat().st_size / 1e6:.0f} | {ours:.3f} | {theirs:.3f} | {ratios[-1]:.1f} |")
    sys.exit(0 if min(ratios) >= args.need else 1)


if __name__ == "__main__":
    main()
