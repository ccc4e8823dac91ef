"""The ROS 2 node, with real message definitions and a stand-in for rclpy and tf2."""

import array
from types import SimpleNamespace

import numpy as np
import pytest
from ros_stand_in import ExternalShutdownException, run

# The stand-in must be imported first.
# isort: split
import ros2_node
from builtin_interfaces.msg import Time
from geometry_msgs.msg import Quaternion, Transform, TransformStamped, Vector3
from live_samples import K1, balls_at, in_camera, render
from ros_messages import STORE, serialize
from rosbags.rosbag2 import Reader, Writer
from samples import CAMERA, WORLD_FROM_CAMERA
from sensor_msgs.msg import CameraInfo, Image, RegionOfInterest
from std_msgs.msg import Header
from tf2_msgs.msg import TFMessage


def header_at(frame, frame_id="optical"):
    return Header(stamp=Time(sec=7, nanosec=1000 * frame), frame_id=frame_id)


def image(depth, frame=0, pixel="<u2", padding=0, **changes):
    pixels = (1000 * depth).round() if "u" in pixel else np.where(depth > 0, depth, np.nan)
    rows = np.pad(pixels.astype(pixel).view(np.uint8), [(0, 0), (0, padding)], constant_values=9)
    layout = {"height": depth.shape[0], "width": depth.shape[1], "step": rows.shape[1]}
    layout |= {"encoding": "16UC1" if "u" in pixel else "32FC1", "is_bigendian": int(">" in pixel)}
    return "depth", Image(header=header_at(frame), data=array.array("B", rows.tobytes()), **layout | changes)


def info(raw=(400.0, 400.0, 150.0, 130.0), rectified=CAMERA, **changes):
    """By default K and the distortion would be wrong for the frames."""
    k, p = (np.array([[fx, 0, cx, 0], [0, fy, cy, 0], [0, 0, 1, 0]], float) for fx, fy, cx, cy in [raw, rectified])
    lens = {"distortion_model": "plumb_bob", "d": array.array("d", [K1, 0, 0, 0, 0]), "width": 320, "height": 240}
    return "camera_info", CameraInfo(k=k[:, :3].flatten(), p=p.flatten(), **lens | changes)


def play(messages, **options):
    return run(ros2_node.main, [(topic, serialize(message)) for topic, message in messages], **options)


def numbers(message):
    return np.array([getattr(message, name) for name in message.FIELDS])


def check(published, centers):
    """That these balls and no others are reported. Gives their detections from left to right."""
    detections = sorted(published.detections, key=lambda detection: detection.bbox.center.position.x)
    assert len(detections) == len(centers)
    for detection, center, diameter in zip(detections, centers, [0.1, 0.08]):
        [result], box = detection.results, detection.bbox
        assert result.hypothesis.class_id == "ball" and 0.5 < result.hypothesis.score <= 1
        assert numbers(box.center.position) == pytest.approx(center, abs=0.003)
        assert numbers(box.size) == pytest.approx([diameter] * 3, abs=0.006)
        assert serialize(result.pose.pose) == serialize(box.center)
        assert serialize(detection.header) == serialize(published.header)
    return detections


def seen(balls):
    return [in_camera(center) for center, _ in balls]


def test_a_bag_in_which_one_ball_rolls_and_one_goes(inputs):
    scenes = [balls_at(frame)[: 2 if frame < 4 else 1] for frame in range(6)]
    messages = [info(), *(image(render(balls), frame) for frame, balls in enumerate(scenes))]
    with Writer(inputs / "bag", version=9) as bag:
        topics = {
            topic: bag.add_connection(topic, each.NAME, typestore=STORE) for topic, each in dict(messages).items()
        }
        for time, (topic, message) in enumerate(messages):
            bag.write(topics[topic], time, serialize(message))
    with Reader(inputs / "bag") as bag:
        ros = run(ros2_node.main, ((link.topic, cdr) for link, _, cdr in bag.messages()), model="my.geons")

    assert [serialize(each.header) for each in ros.published] == [serialize(header_at(frame)) for frame in range(6)]
    ids = [[found.id for found in check(each, seen(balls))] for each, balls in zip(ros.published, scenes)]
    assert sorted(ids[0]) == ["0", "1"] and ids == [ids[0]] * 4 + [ids[0][:1]] * 2
    assert ros.topics["depth"].qos == {"depth": 1, "reliability": "best effort"} and not ros.warnings


@pytest.mark.parametrize(("pixel", "padding"), [(">u2", 3), ("<f4", 0), (">f4", 8)])
def test_encodings_byte_orders_and_padded_rows(pixel, padding):
    [published] = play([info(), image(render(balls_at(0)), 0, pixel, padding)]).published
    check(published, seen(balls_at(0)))


def test_a_raw_image_takes_k_and_the_distortion():
    balls = [((-0.27, -0.1, 0.05), 0.05)]  # far from the middle, where the lens moves it by centimetres
    messages = [info(raw=CAMERA, rectified=(400, 400, 150, 130)), image(render(balls, K1))]
    check(*play(messages, rectified=False).published, seen(balls))


def test_a_binned_window_of_the_sensor():
    roi = RegionOfInterest(x_offset=100, y_offset=60, width=640, height=480)
    _, whole = info(rectified=(600, 600, 419.5, 299.5), width=800, height=600, binning_x=2, binning_y=2, roi=roi)
    assert ros2_node.camera_of(whole, True) == ros2_node.camera_of(info()[1], True)


def test_a_moving_camera_in_a_fixed_frame():
    messages, tilt = [info()], Quaternion(x=-(0.8**0.5), w=0.2**0.5)
    for frame in range(4):
        pose = WORLD_FROM_CAMERA.copy()
        pose[0, 3] = 0.03 * frame
        transform = Transform(translation=Vector3(**dict(zip("xyz", pose[:3, 3].tolist()))), rotation=tilt)
        stamped = TransformStamped(header=header_at(frame, "map"), child_frame_id="optical", transform=transform)
        messages += [("/tf", TFMessage(transforms=[stamped]))] * (frame != 2)
        messages += [image(render(balls_at(0), world_from_camera=pose), frame)]
    ros = play(messages, fixed_frame="map", end=ExternalShutdownException)

    assert ros.warnings == ["a frame is skipped: no transform from optical to map"]
    assert [serialize(each.header) for each in ros.published] == [serialize(header_at(n, "map")) for n in [0, 1, 3]]
    detections = [check(each, [center for center, _ in balls_at(0)]) for each in ros.published]
    assert len({(left.id, right.id) for left, right in detections}) == 1
    # The ball's +Y is the map's +Z.
    assert ros2_node.matrix_of(Transform(rotation=detections[0][0].bbox.center.orientation))[2, 1] > 0.99


def test_bad_frames_are_logged_and_skipped():
    depth = render(balls_at(0))
    cases = {
        "no CameraInfo": [image(depth)],
        "not calibrated": [info(rectified=(0, 0, 0, 0)), image(depth)],
        "'rgb8'": [info(), image(depth, encoding="rgb8")],
        "not 320 x 241 pixels": [image(depth, height=241)],
        "not 321 x 240 pixels": [image(depth, width=321)],
        "200 × 240": [image(depth[:, :200])],
        "320 × 0": [image(depth[:0])],
    }
    ros = play([message for messages in cases.values() for message in messages] + [image(depth)])
    assert len(ros.warnings) == len(cases) and all(cause in warning for cause, warning in zip(cases, ros.warnings))
    check(*ros.published, seen(balls_at(0)))


def test_an_object_of_no_category():
    box = {"center": np.zeros(3), "size": np.ones(3), "rotation": np.array([0.1, 0.3, 0.3, 0.9])}
    detection = ros2_node.detection_of(SimpleNamespace(id=3, category=None, probability=0, **box), header_at(0))
    assert (detection.id, detection.results[0].hypothesis.class_id) == ("3", "")
    assert numbers(detection.bbox.center.orientation).tolist() == [0.1, 0.3, 0.3, 0.9]


def test_a_missing_model_ends_it():
    with pytest.raises(SystemExit, match="gone.geons"):
        play([], model="gone.geons")
