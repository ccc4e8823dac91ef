from collections.abc import Iterable, Iterator, Mapping, Sequence
from os import PathLike
from typing import Any, Generic, Literal, Protocol, Self, TypeAlias, TypedDict, TypeVar, Unpack, final, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray
from typing_extensions import disjoint_base

__version__: str

_Item = TypeVar("_Item")
_Path: TypeAlias = str | PathLike[str]
_Floats: TypeAlias = NDArray[np.float64]
_Features: TypeAlias = NDArray[np.float32]
_Unit: TypeAlias = Literal["m", "cm", "mm", "in", "ft"]
_Kind: TypeAlias = Literal["plane", "sphere", "cylinder", "cone", "torus"]
_Method: TypeAlias = Literal["standard", "paper-recognition", "paper-matching"]
_Symmetry: TypeAlias = Literal["none", "half_turn", "quarter_turn", "round", "box", "ball"]

class _Open3DCloud(Protocol):
    def has_points(self) -> bool: ...

class _Open3DMesh(Protocol):
    def has_triangles(self) -> bool: ...

class _Open3DTensor(Protocol):
    def to_legacy(self) -> object: ...

class _Open3DCamera(Protocol):
    @property
    def intrinsic_matrix(self) -> ArrayLike: ...

_Open3D: TypeAlias = _Open3DCloud | _Open3DMesh | _Open3DTensor
_Source: TypeAlias = Scan | Findings[Any] | Stereo | Photos | _Path | ArrayLike | _Open3D
_Camera: TypeAlias = _Path | dict[str, Any] | ArrayLike | _Open3DCamera
_Examples: TypeAlias = _Path | Mapping[str, Iterable[_Source]]

class _Seed(TypedDict, total=False):
    seed: int | None

class _Crop(TypedDict, total=False):
    crop: ArrayLike | None

class _Cameras(TypedDict, total=False):
    camera: _Camera | None
    camera_name: str | None

class _ReadingButUnit(_Cameras, _Crop, total=False):
    color: _Path | ArrayLike | None
    depth_scale: float | None

class _Reading(_ReadingButUnit, total=False):
    unit: _Unit | None

class _ScanOptions(_Crop, total=False):
    normals: ArrayLike | None
    colors: ArrayLike | None
    triangles: ArrayLike | None
    viewpoint: ArrayLike | None
    unit: _Unit | None

class _ShapeOptions(_Reading, _Seed, total=False):
    kinds: _Kind | Iterable[_Kind] | None
    min_radius: float | None
    max_radius: float | None
    min_points: int | None
    min_size: float | None
    tolerance: float | None
    normal_tolerance: float | None
    max_gap: float | None
    min_voxel: float | None

class _Search(_Seed, total=False):
    up: ArrayLike | None
    categories: str | Iterable[str] | None
    min_probability: float | None

class _TrackOptions(_Search, total=False):
    unknown: bool | None

class _SearchAtAnyScale(_ReadingButUnit, _Search, total=False):
    unit: _Unit | Literal["auto"] | None

class _FindOptions(_SearchAtAnyScale, total=False):
    unknown: bool | None
    explain: bool | None

class _PlaceOptions(_SearchAtAnyScale, total=False):
    max_misfit: float | None
    occluders: bool | None
    colliders: bool | None

class _TilingOptions(_Reading, total=False):
    side: float | None

class _Settings(TypedDict, total=False):
    settings: dict[str, float] | None

class _TrainOptions(_Reading, _Settings, _Seed, total=False):
    method: _Method | None
    scenes: int | None
    tune: bool | None
    budget: float | None
    genomes: int | None
    generations: int | None
    device: Literal["auto", "cpu", "gpu"] | None

class _GraphOptions(_Reading, _Seed, total=False):
    method: _Method | None
    radius: float | None

class _Weights(TypedDict, total=False):
    node_weights: ArrayLike | None
    edge_weights: ArrayLike | None

class _StereoOptions(_Crop, total=False):
    camera_names: Sequence[str] | None
    unit: _Unit | None
    baseline: float | None
    nearest: float | None
    farthest: float | None

class _PhotoOptions(_Cameras, _Seed, total=False):
    sparse: bool | None
    distance: tuple[_Path, _Path, float] | None
    colmap: _Path | None
    longest_side: int | None

class _DemoOptions(_Seed, total=False):
    folder: _Path | None

class _SimulateOptions(_Seed, total=False):
    images: bool | None
    count: int | None

def read(scan: _Source, **options: Unpack[_Reading]) -> Scan: ...
def fuse(
    frames: _Path | Iterable[_Path],
    *,
    poses: _Path | None = None,
    spacing: float | None = None,
    **options: Unpack[_Reading],
) -> Scan: ...
def frames(frames: _Path | Iterable[_Path], *, poses: _Path | None = None, **options: Unpack[_Reading]) -> Frames: ...
def info(path: _Path, **options: Unpack[_Reading]) -> dict[str, Any]: ...
def shapes(scan: _Source, **options: Unpack[_ShapeOptions]) -> Shapes: ...
def load(
    path: _Path | None = None, *, part: _Path | Iterable[_Path] | None = None, part_unit: _Unit | None = None
) -> Model: ...
def train(
    examples: _Examples | None = None,
    *,
    model: Model | _Path | None = None,
    exact: bool = False,
    **options: Unpack[_TrainOptions],
) -> Model: ...
def evaluate(
    examples: _Examples, model: Model | None = None, **options: Unpack[_TrainOptions]
) -> Confusion | PoseScores | SceneScores: ...
def graph(shapes: _Source, **options: Unpack[_GraphOptions]) -> Graph: ...
def gram(a: Sequence[Graph], b: Sequence[Graph] | None = None, **options: Unpack[_Settings]) -> _Floats: ...
def stereo(
    left: _Path | ArrayLike,
    right: _Path | ArrayLike,
    camera: _Camera | Sequence[_Path],
    **options: Unpack[_StereoOptions],
) -> Stereo: ...
def photos(folder: _Path, **options: Unpack[_PhotoOptions]) -> Photos: ...
def demo(**options: Unpack[_DemoOptions]) -> dict[str, Any]: ...
def simulate(
    paper: Literal["matching", "recognition"], folder: _Path, **options: Unpack[_SimulateOptions]
) -> dict[str, int]: ...
def set_threads(count: int | None) -> None: ...
def _main() -> int: ...

@final
class Scan:
    def __new__(cls, points: ArrayLike, **options: Unpack[_ScanOptions]) -> Self: ...
    @staticmethod
    def from_depth(depth: ArrayLike, **options: Unpack[_Reading]) -> Scan: ...
    @property
    def points(self) -> _Floats: ...
    @property
    def normals(self) -> NDArray[np.float32] | None: ...
    @property
    def colors(self) -> NDArray[np.uint8] | None: ...
    @property
    def triangles(self) -> NDArray[np.int64] | None: ...
    @property
    def grid(self) -> tuple[int, int] | None: ...
    @property
    def unscaled(self) -> bool: ...
    def save(self, path: _Path) -> None: ...
    def __len__(self) -> int: ...

@final
class Model:
    def find(self, scan: _Source, **options: Unpack[_FindOptions]) -> Objects: ...
    def place(self, scan: _Source, assets: _Path, **options: Unpack[_PlaceOptions]) -> Placements: ...
    def classify(self, scan: _Source, **options: Unpack[_Reading]) -> Classification: ...
    def tracker(self, *, assets: _Path | None = None, **options: Unpack[_TrackOptions]) -> Tracker: ...
    def tiling(self, scan: _Source, **options: Unpack[_TilingOptions]) -> Tiling: ...
    @property
    def categories(self) -> list[str]: ...
    def summary(self) -> dict[str, Any]: ...
    def save(self, path: _Path) -> None: ...
    def to_bytes(self) -> bytes: ...
    @classmethod
    def from_bytes(cls, contents: bytes) -> Self: ...

@final
class Tracker:
    def update(
        self, frame: _Source, world_from_camera: ArrayLike | None = None, **options: Unpack[_Reading]
    ) -> list[TrackedObject]: ...

@final
class Fusion:
    def __new__(cls, *, spacing: float | None = None) -> Self: ...
    def add(self, frame: _Source, world_from_camera: ArrayLike, **options: Unpack[_Reading]) -> None: ...
    def scan(self) -> Scan: ...

@final
class Frames:
    def __len__(self) -> int: ...
    def __getitem__(self, index: int, /) -> tuple[Scan, _Floats | None]: ...
    def __iter__(self) -> Iterator[tuple[Scan, _Floats | None]]: ...

@final
class Tiling:
    def merge(self, results: Iterable[Iterable[Object]]) -> list[Object]: ...
    def __len__(self) -> int: ...
    def __getitem__(self, index: int, /) -> Scan: ...
    def __iter__(self) -> Iterator[Scan]: ...

@final
class Graph:
    def __new__(cls, node_features: ArrayLike, edge_features: ArrayLike, **options: Unpack[_Weights]) -> Self: ...
    @property
    def node_weights(self) -> _Features: ...
    @property
    def node_features(self) -> _Features: ...
    @property
    def edge_weights(self) -> _Features: ...
    @property
    def edge_features(self) -> _Features: ...
    @property
    def summary(self) -> _Features: ...
    @property
    def indices(self) -> list[NDArray[np.int64]]: ...
    @property
    def method(self) -> _Method | None: ...
    def __len__(self) -> int: ...

@disjoint_base
class Record:
    def __new__(cls, fields: dict[str, Any], extras: dict[str, Any] | None = None) -> Self: ...
    def to_dict(self) -> dict[str, Any]: ...
    def __eq__(self, other: object, /) -> bool: ...

@disjoint_base
class Findings(Record, Generic[_Item]):
    @property
    def labels(self) -> NDArray[np.int32]: ...
    @property
    def scan(self) -> Scan | None: ...
    def save(self, path: _Path, *, bop: bool = False) -> None: ...
    def _repr_html_(self) -> str | None: ...
    def __len__(self) -> int: ...
    @overload
    def __getitem__(self, index: int, /) -> _Item: ...
    @overload
    def __getitem__(self, index: slice, /) -> list[_Item]: ...
    def __iter__(self) -> Iterator[_Item]: ...

@final
class Shape(Record):
    __match_args__ = ("kind", "points", "normal", "center", "radius", "major_radius", "minor_radius")
    kind: _Kind
    points: int
    point: _Floats | None
    normal: _Floats | None
    center: _Floats | None
    apex: _Floats | None
    axis: _Floats | None
    radius: float | None
    major_radius: float | None
    minor_radius: float | None
    radius_uncertainty: float | None
    half_angle: float | None
    height: float | None
    ends: _Floats | None
    end_radii: _Floats | None
    angle_covered: float | None
    side: str | None
    pipe: int | None
    extent: _Floats
    area: float
    rms: float
    outline: list[_Floats] | None

@final
class Shapes(Findings[Shape]):
    __match_args__ = ("shapes",)
    shapes: list[Shape]
    points: int
    leftover_points: int
    samples: int
    spacing: float
    noise: float

@final
class Part(Record):
    __match_args__ = ("kind", "centroid", "radius")
    kind: _Kind
    centroid: _Floats
    direction: _Floats
    radius: float | None
    area: float

@final
class Alternative(Record):
    __match_args__ = ("probability",)
    probability: float
    scene_from_object: _Floats
    scene_from_example: _Floats

class _ObjectFields:
    category: str | None
    probability: float
    center: _Floats
    size: _Floats
    scene_from_object: _Floats
    rotation: _Floats
    symmetry: _Symmetry
    rests_on: int | None
    example: str | None
    scene_from_example: _Floats | None
    scale: _Floats | None
    fit_error: float | None
    alternatives: list[Alternative] | None
    shapes: list[Part]

@final
class Object(Record, _ObjectFields):
    __match_args__ = ("category", "probability", "center", "size")
    runner_up: dict[str, Any] | None

@final
class TrackedObject(Record, _ObjectFields):
    __match_args__ = ("id", "state", "category", "center")
    id: int
    state: Literal["tracked", "lost"]
    asset: str | None
    scene_from_asset: _Floats | None

class _SearchFields:
    objects: list[Object]
    up: _Floats | None
    surfaces: list[Surface]
    supports: int
    metres_per_unit: float | None
    suspected_depth_scale: float | None

@final
class Objects(Findings[Object], _SearchFields):
    __match_args__ = ("objects",)
    rejected: list[Rejected] | None

@final
class Surface(Record):
    __match_args__ = ("kind", "point", "normal")
    kind: Literal["floor", "ceiling", "wall", "top"]
    point: _Floats
    normal: _Floats
    outline: _Floats
    object: int | None

@final
class Rejected(Record):
    __match_args__ = ("category", "probability", "center", "reason")
    category: str
    probability: float
    center: _Floats
    size: _Floats
    rotation: _Floats
    reason: Literal["overlap", "not_whole", "no_category", "unlikely", "stretched", "poor_fit"]

@final
class Placement(Record):
    __match_args__ = ("asset", "object", "category", "misfit")
    asset: str
    object: int
    category: str | None
    scene_from_asset: _Floats
    size: _Floats
    misfit: float
    fit_error: float

@final
class FreePlacement(Record):
    __match_args__ = ("asset", "surface")
    asset: str
    surface: int
    scene_from_asset: _Floats

@final
class Unplaced(Record):
    __match_args__ = ("asset", "why")
    asset: str
    reason: Literal["no_object", "shape", "size", "no_room", "taken"]
    why: str
    closest: dict[str, float] | None

@final
class Placements(Findings[Placement], _SearchFields):
    __match_args__ = ("placements", "unplaced")
    placements: list[Placement]
    on_surfaces: list[FreePlacement]
    unplaced: list[Unplaced]
    notes: list[str]
    glb_from_scene: _Floats

@final
class Classification(Record):
    __match_args__ = ("category", "probability")
    category: str
    probability: float

@final
class Confusion(Record):
    __match_args__ = ("accuracy", "categories", "confusion")
    accuracy: float
    categories: list[str]
    confusion: NDArray[np.int64]

class _Scores:
    right: int
    reported: int
    owed: int
    precision: float
    recall: float
    f1: float
    categories: dict[str, dict[str, float]]

@final
class SceneScores(Record, _Scores):
    __match_args__ = ("precision", "recall", "f1")

@final
class PoseScores(Record, _Scores):
    __match_args__ = ("precision", "recall", "f1", "median_error")
    median_error: float | None
    poses: list[dict[str, Any]]

@final
class Stereo(Record):
    __match_args__ = ("scan", "baseline", "coverage")
    scan: Scan
    disparity: NDArray[np.float32]
    width: int
    height: int
    cameras: list[str]
    already_rectified: bool
    baseline: float
    focal: float
    disparity_offset: float
    disparity_range: NDArray[np.int64]
    coverage: float

@final
class PlacedCamera(Record):
    __match_args__ = ("image", "center")
    image: str
    K: _Floats
    R: _Floats
    t: _Floats
    center: _Floats
    width: int
    height: int
    lens: Any

@final
class Photos(Record):
    __match_args__ = ("scan", "reprojection_error", "cameras")
    scan: Scan
    points: int
    unscaled: bool
    sparse_points: int
    reprojection_error: float
    cameras: list[PlacedCamera]
    left_out: list[dict[str, str]]
