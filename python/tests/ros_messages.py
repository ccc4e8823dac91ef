"""ROS 2's messages from rosbags' definitions, as classes that refuse a wrong field or type."""

import array
import functools

import numpy as np
from rosbags.interfaces import Nodetype
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

VISION = {
    "ObjectHypothesis": "string class_id; float64 score",
    "ObjectHypothesisWithPose": "ObjectHypothesis hypothesis; geometry_msgs/PoseWithCovariance pose",
    "BoundingBox3D": "geometry_msgs/Pose center; geometry_msgs/Vector3 size",
    "Detection3D": "std_msgs/Header header; ObjectHypothesisWithPose[] results; BoundingBox3D bbox; string id",
    "Detection3DArray": "std_msgs/Header header; Detection3D[] detections",
}
STORE = get_typestore(Stores.ROS2_JAZZY)
for name, definition in VISION.items():
    STORE.register(get_types_from_msg(definition.replace("; ", "\n"), f"vision_msgs/msg/{name}"))


def type_of(field):
    kind, detail = field
    if kind == Nodetype.NAME:
        return message_class(detail)
    if kind == Nodetype.BASE:
        return {"string": str, "bool": bool, "float32": float, "float64": float}.get(detail[0], int)
    # In rclpy, numbers of a fixed count are a NumPy array, and those of any count an array.array.
    return list if detail[0][0] == Nodetype.NAME else np.ndarray if kind == Nodetype.ARRAY else array.array


class Message:
    def __init__(self, **values):
        for name, value in {**{name: self.default(field) for name, field in self.FIELDS.items()}, **values}.items():
            setattr(self, name, value)

    @staticmethod
    def default(field):
        kind = type_of(field)
        if kind not in (np.ndarray, array.array):
            return kind()
        (_, (number, _)), count = field[1]
        return np.zeros(count, number) if kind is np.ndarray else array.array(np.dtype(number).char)

    def __setattr__(self, name, value):
        field = self.FIELDS[name]
        assert type(value) is type_of(field), f"{self.NAME}.{name} cannot be {type(value)}"
        assert type(value) is not list or all(type(item) is type_of(field[1][0]) for item in value)
        super().__setattr__(name, value)


@functools.cache
def message_class(name):
    return type(name.rpartition("/")[2], (Message,), {"NAME": name, "FIELDS": dict(STORE.fielddefs[name][1])})


def serialize(message):
    def stored(value):
        if isinstance(value, Message):
            return STORE.types[value.NAME](**{name: stored(getattr(value, name)) for name in value.FIELDS})
        if isinstance(value, list):
            return [stored(item) for item in value]
        return np.asarray(value) if isinstance(value, array.array) else value

    return bytes(STORE.serialize_cdr(stored(message), message.NAME))


def deserialize(cdr, name):
    def strict(value, kind):
        if issubclass(kind, Message):
            return kind(**{name: strict(getattr(value, name), type_of(field)) for name, field in kind.FIELDS.items()})
        if kind is list:
            return [strict(item, message_class(item.__msgtype__)) for item in value]
        return array.array(value.dtype.char, value.tobytes()) if kind is array.array else value

    return strict(STORE.deserialize_cdr(cdr, name), message_class(name))
