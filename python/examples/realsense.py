"""Tracks objects with an Intel RealSense, live or from a recording, and prints them as they come and go."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import geons
import numpy as np
import pyrealsense2 as rs

PATIENCE_S = 5


@contextmanager
def depth_stream(recording: str | None) -> Iterator[Iterator[rs.depth_frame]]:
    """Every frame of a recording, or else the first camera's newest frame each time."""
    context, config = rs.context(), rs.config()
    pipeline, playback = rs.pipeline(context), None
    config.enable_stream(rs.stream.depth)
    if recording is not None:
        Path(recording).stat()  # the SDK's message for a missing file is unclear
        config.enable_device_from_file(recording, repeat_playback=False)
        playback = config.resolve(rs.pipeline_wrapper(pipeline)).get_device().as_playback()
        playback.set_real_time(False)
    elif len(context.query_devices()) == 0:
        raise RuntimeError("no RealSense camera was found; plug one in, or name a recording")
    pipeline.start(config)
    try:
        yield frames_of(pipeline, playback)
    finally:
        pipeline.stop()


def frames_of(pipeline: rs.pipeline, playback: rs.playback | None) -> Iterator[rs.depth_frame]:
    silence_ms = 0
    while silence_ms < 1000 * PATIENCE_S:
        # Asked before the wait, so that a recording's last frame is not left behind.
        ended = playback is not None and playback.current_status() == rs.playback_status.stopped
        arrived, frames = pipeline.try_wait_for_frames(100)  # short, since Ctrl-C cannot interrupt it
        if arrived:
            silence_ms = 0
            yield frames.get_depth_frame()
        elif ended:
            return
        else:
            silence_ms += 100
    raise RuntimeError(f"no depth frame has come for {PATIENCE_S} s")


def scan_of(frame: rs.depth_frame) -> geons.Scan:
    """The frame's points, through the device's own lens."""
    lens = frame.profile.as_video_stream_profile().intrinsics
    camera = {key: getattr(lens, key) for key in ["width", "height", "fx", "fy", "ppx", "ppy", "coeffs"]}
    camera["model"] = lens.model.name
    return geons.Scan.from_depth(np.asarray(frame.get_data()), camera=camera, depth_scale=1 / frame.get_units())


def changes(before: dict[int, geons.TrackedObject], now: dict[int, geons.TrackedObject]) -> Iterator[str]:
    """What has gone, appeared or changed its category, given the tracked objects by id."""
    for id, found in before.items():
        if id not in now:
            yield f"#{id} {found.category or 'unknown'} is gone"
    for id, found in now.items():
        name, (x, y, z) = found.category or "unknown", found.center
        if id not in before:
            yield f"#{id} {name} appears at {x:.3f} {y:.3f} {z:.3f} m"
        elif found.category != before[id].category:
            yield f"#{id} is now {name}"


def track(tracker: geons.Tracker, recording: str | None) -> None:
    before: dict[int, geons.TrackedObject] = {}
    with depth_stream(recording) as frames:
        for index, frame in enumerate(frames):
            try:
                objects = tracker.update(scan_of(frame))
            except ValueError as error:
                print(f"frame {index} is skipped: {error}", file=sys.stderr)
                continue
            now = {found.id: found for found in objects if found.state == "tracked"}
            for change in changes(before, now):
                print(f"frame {index}: {change}", flush=True)
            before = now


def main(words: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recording", nargs="?", help="made with the RealSense SDK; default: the first camera")
    parser.add_argument("-m", "--model", help="default: the built-in one")
    arguments = parser.parse_args(words)
    try:
        with suppress(KeyboardInterrupt):
            track(geons.load(arguments.model).tracker(), arguments.recording)
    except (OSError, RuntimeError, ValueError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
