"""A ROS 2 node that tracks objects in depth images, and publishes them as vision_msgs/Detection3DArray."""

import sys
from contextlib import suppress
from typing import Any

import geons
import numpy as np
import rclpy
from geometry_msgs.msg import Point, Pose, Quaternion, Transform, Vector3
from numpy.typing import NDArray
from rclpy.duration import Duration
from rclpy.executors import ExternalShutdownException, MultiThreadedExecutor
from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.time import Time
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import Header
from tf2_ros import Buffer, TransformException, TransformListener
from vision_msgs.msg import BoundingBox3D, Detection3D, Detection3DArray, ObjectHypothesis, ObjectHypothesisWithPose

# geons too takes integers as millimetres and floats as metres.
PIXELS = {"16UC1": "u2", "32FC1": "f4"}


def depth_of(image: Image) -> NDArray[Any]:
    if image.encoding not in PIXELS:
        raise ValueError(f"the encoding is {image.encoding!r}, not 16UC1 or 32FC1")
    pixel = np.dtype((">" if image.is_bigendian else "<") + PIXELS[image.encoding])
    if image.step < image.width * pixel.itemsize or len(image.data) != image.height * image.step:
        raise ValueError(
            f"{len(image.data)} bytes in rows of {image.step} are not {image.width} x {image.height} pixels"
        )
    rows = np.ndarray((image.height, image.width), pixel, image.data, strides=(image.step, pixel.itemsize))
    return rows.astype(pixel.newbyteorder("="))


def camera_of(info: CameraInfo, rectified: bool) -> dict[str, Any]:
    """The camera, with the keys of a geons camera file: P for a rectified image, K and the distortion for a raw one."""
    matrix = np.array(info.p).reshape(3, 4)[:, :3] if rectified else np.array(info.k).reshape(3, 3)
    if matrix[0, 0] == 0:
        raise ValueError(f"the camera is not calibrated: its {'P' if rectified else 'K'} is zero")
    # The calibration is of the whole sensor, and the image may be a binned window of it.
    bins = np.maximum([info.binning_x, info.binning_y], 1)
    matrix[:2, 2] -= np.array([info.roi.x_offset, info.roi.y_offset]) + (bins - 1) / 2
    matrix[:2] /= bins[:, None]
    width, height = (np.array([info.roi.width or info.width, info.roi.height or info.height]) // bins).tolist()
    lens = {} if rectified or len(info.d) == 0 else {"distortion_model": info.distortion_model, "D": list(info.d)}
    return {"width": width, "height": height, "K": matrix.tolist(), **lens}


def matrix_of(transform: Transform) -> NDArray[np.float64]:
    turn, shift = transform.rotation, transform.translation
    cross = np.array([[0, -turn.z, turn.y], [turn.z, 0, -turn.x], [-turn.y, turn.x, 0]])
    matrix = np.eye(4)
    matrix[:3, :3] += 2 * (turn.w * cross + cross @ cross) / (turn.x**2 + turn.y**2 + turn.z**2 + turn.w**2)
    matrix[:3, 3] = shift.x, shift.y, shift.z
    return matrix


def fields(values: NDArray[np.float64]) -> dict[str, float]:
    """As x, y, z and w. Messages take only Python's own floats."""
    return dict(zip("xyzw", values.tolist()))


def detection_of(found: geons.TrackedObject, header: Header) -> Detection3D:
    pose = Pose(position=Point(**fields(found.center)), orientation=Quaternion(**fields(found.rotation)))
    hypothesis = ObjectHypothesis(class_id=found.category or "", score=float(found.probability))
    result = ObjectHypothesisWithPose(hypothesis=hypothesis)
    result.pose.pose = pose
    box = BoundingBox3D(center=pose, size=Vector3(**fields(found.size)))
    return Detection3D(header=header, id=str(found.id), bbox=box, results=[result])


class TrackerNode(Node):
    def __init__(self) -> None:
        super().__init__("geons_tracker")
        self.tracker = geons.load(self.declare_parameter("model", "").value or None).tracker()
        self.rectified: bool = self.declare_parameter("rectified", True).value
        self.fixed_frame: str = self.declare_parameter("fixed_frame", "").value
        self.info: CameraInfo | None = None
        if self.fixed_frame:
            self.transforms = Buffer(node=self)
            self.listener = TransformListener(self.transforms, self)

        # The sensor-data profile with a queue of one, so that frames are dropped while the tracker is busy.
        newest = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
        self.publisher = self.create_publisher(Detection3DArray, "detections", 10)
        self.create_subscription(CameraInfo, "camera_info", self.on_info, newest)
        self.create_subscription(Image, "depth", self.on_depth, newest)

    def on_info(self, info: CameraInfo) -> None:
        self.info = info

    def on_depth(self, image: Image) -> None:
        try:
            objects = self.tracker.update(self.scan_of(image), self.world_from_camera(image.header))
        except (ValueError, TransformException) as error:
            self.get_logger().warning(f"a frame is skipped: {error}", throttle_duration_sec=2.0)
            return
        header = Header(stamp=image.header.stamp, frame_id=self.fixed_frame or image.header.frame_id)
        detections = [detection_of(found, header) for found in objects if found.state == "tracked"]
        if rclpy.ok():  # Ctrl-C may have come meanwhile
            self.publisher.publish(Detection3DArray(header=header, detections=detections))

    def scan_of(self, image: Image) -> geons.Scan:
        if self.info is None:
            raise ValueError("no CameraInfo has come yet")
        return geons.Scan.from_depth(depth_of(image), camera=camera_of(self.info, self.rectified))

    def world_from_camera(self, header: Header) -> NDArray[np.float64] | None:
        if not self.fixed_frame:
            return None
        time, patience = Time.from_msg(header.stamp), Duration(seconds=0.1)
        return matrix_of(self.transforms.lookup_transform(self.fixed_frame, header.frame_id, time, patience).transform)


def main() -> None:
    rclpy.init()
    # The second thread takes in transforms while the first waits for one, or tracks.
    executor = MultiThreadedExecutor(num_threads=2)
    try:
        with suppress(KeyboardInterrupt, ExternalShutdownException):
            rclpy.spin(TrackerNode(), executor=executor)
    except (OSError, ValueError) as error:
        sys.exit(f"error: {error}")
    finally:
        executor.shutdown()
        rclpy.try_shutdown()


if __name__ == "__main__":
    main()
