"""Fails if the core depends on a crate that it should not, or if two modules of a crate import each other."""

import re
import subprocess
import sys
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

CORE = ["geons-detect", "geons-fuse", "geons-place"]
# Nothing here reads a file format, simulates or draws.
CORE_MAY_USE = {
    *CORE,
    *["geons-error", "geons-exact", "geons-learn", "geons-scan", "geons-shapes", "geons-surface"],
    *["delaunator", "fastrand", "fearless_simd", "fearless_simd_macros", "glam", "nalgebra", "rayon"],
    *["postcard", "rustc-hash", "serde", "serde_bytes", "serde_with", "thiserror"],
}
LAYERED = [*CORE, "geons", "geons-error", "geons-exact", "geons-io", "geons-papers", "geons-scan", "geons-train"]


def direct_dependencies(crate: str) -> set[str]:
    command = ["cargo", "tree", "--locked", "-p", crate, "-e", "normal", "--depth", "1", "--prefix", "none"]
    return {line.split()[0] for line in subprocess.check_output(command, text=True).splitlines()}


def paths_from(prefix: str, text: str) -> list[str]:
    """The first step of each path that starts with `prefix::`."""
    code = re.sub(r"//.*", "", text.split("#[cfg(test)]\nmod tests {")[0])
    lists = re.findall(rf"\b{prefix}::(\w+|\{{[^;]*\}})", code)
    return [name for names in lists for name in re.findall(r"(?<![:\w])\w+", names)]


def imports_among(folder: Path, root: str, prefix: str) -> dict[str, set[str]]:
    """For each module in `folder`, those beside it that it imports, directly or as `root` exports them."""
    modules = {path.stem: path for path in folder.iterdir() if path.name != root and path.suffix in ("", ".rs")}
    owners = {name: name for name in modules}
    for module, names in re.findall(r"use (?:self::)?(\w+)::([^;]*);", (folder / root).read_text()):
        owners |= {name: module for name in re.findall(r"\w+", names) if module in modules and name not in modules}
    imports = {}
    for name, path in modules.items():
        inner = path.rglob("*.rs") if prefix == "crate" else path.glob("mod.rs")
        files = [path] if path.is_file() else inner
        used = (step for file in files for step in paths_from(prefix, file.read_text()))
        imports[name] = {owners.get(step, name) for step in used} - {name}
    return imports


def faults() -> list[str]:
    found = []
    for crate in sorted(name for name in CORE_MAY_USE if name.startswith("geons")):
        found += [f"{crate} depends on {other}" for other in direct_dependencies(crate) - CORE_MAY_USE]
    for source in (Path("crates", crate, "src") for crate in LAYERED):
        levels = [(source, "lib.rs", "crate"), *((root.parent, "mod.rs", "super") for root in source.rglob("mod.rs"))]
        for folder, root, prefix in levels:
            try:
                TopologicalSorter(imports_among(folder, root, prefix)).prepare()
            except CycleError as cycle:
                found.append(f"{folder}: these import each other: {' → '.join(cycle.args[1])}")
    return found


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or 0)
