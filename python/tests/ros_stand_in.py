"""The few calls of rclpy and tf2_ros that the node makes. Messages pass as CDR, in order, on one thread."""

import sys
from types import ModuleType, SimpleNamespace

from ros_messages import STORE, deserialize, message_class, serialize

ros = SimpleNamespace()


def run(main, messages, end=KeyboardInterrupt, **parameters):
    """Runs a node on pairs of topic and CDR, and gives what it did."""
    vars(ros).update(messages=messages, end=end, parameters=parameters, ok=False, topics={}, published=[], warnings=[])
    main()
    assert not ros.ok and not ros.parameters
    return ros


class Node:
    def __init__(self, node_name):
        assert ros.ok

    def declare_parameter(self, name, value):
        given = ros.parameters.pop(name, value)
        assert type(given) is type(value)
        return SimpleNamespace(value=given)

    def create_subscription(self, msg_type, topic, callback, qos_profile):
        ros.topics[topic] = SimpleNamespace(name=msg_type.NAME, callback=callback, qos=qos_profile)

    def create_publisher(self, msg_type, topic, qos_profile):
        def publish(msg):
            assert type(msg) is msg_type and topic == "detections"
            ros.published.append(deserialize(serialize(msg), msg.NAME))

        return SimpleNamespace(publish=publish)

    def get_logger(self):
        return SimpleNamespace(warning=lambda message, *, throttle_duration_sec: ros.warnings.append(message))


def spin(node, executor):
    for topic, cdr in ros.messages:
        if subscription := ros.topics.get(topic):
            subscription.callback(deserialize(cdr, subscription.name))
    raise ros.end


class ExternalShutdownException(Exception):
    pass


class TransformException(Exception):
    pass


class Buffer:
    """Knows only the very frames and times that it was told."""

    def __init__(self, *, node):
        self.known = {}

    def lookup_transform(self, target_frame, source_frame, time, timeout):
        if (target_frame, source_frame, time) not in self.known:
            raise TransformException(f"no transform from {source_frame} to {target_frame}")
        return self.known[target_frame, source_frame, time]


def time_from_msg(msg):
    return msg.sec, msg.nanosec


def listen(buffer, node):
    def remember(message):
        for each in message.transforms:
            buffer.known[each.header.frame_id, each.child_frame_id, time_from_msg(each.header.stamp)] = each

    node.create_subscription(message_class("tf2_msgs/msg/TFMessage"), "/tf", remember, 100)


MODULES = {
    "rclpy": {
        "init": lambda: setattr(ros, "ok", True),
        "ok": lambda: ros.ok,
        "spin": spin,
        "try_shutdown": lambda: setattr(ros, "ok", False),
    },
    "rclpy.duration": {"Duration": lambda *, seconds: seconds},
    "rclpy.executors": {
        "ExternalShutdownException": ExternalShutdownException,
        "MultiThreadedExecutor": lambda num_threads: SimpleNamespace(shutdown=lambda: True),
    },
    "rclpy.node": {"Node": Node},
    "rclpy.qos": {"QoSProfile": dict, "ReliabilityPolicy": SimpleNamespace(BEST_EFFORT="best effort")},
    "rclpy.time": {"Time": SimpleNamespace(from_msg=time_from_msg)},
    "tf2_ros": {"Buffer": Buffer, "TransformException": TransformException, "TransformListener": listen},
}
for name in STORE.fielddefs:
    package, _, short = name.split("/")
    MODULES.setdefault(f"{package}.msg", {})[short] = message_class(name)
for name, contents in MODULES.items():
    sys.modules[name] = ModuleType(name)
    vars(sys.modules[name]).update(contents)
