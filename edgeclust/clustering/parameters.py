"""What can be set on a clusterer, and the range of each. None leaves a value to the data."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, TypedDict, TypeVar

import msgspec
from msgspec import Meta, Struct

Positive = Annotated[float, Meta(gt=0, le=1e100)]
NotNegative = Annotated[float, Meta(ge=0, le=1e100)]
Distance = Literal["l1", "l2", "fractional", "cosine", "mahalanobis"]

MAX_NODES = 100_000
SHORTEST_HALF_LIFE = 250.0  # fewer points show no valleys


class Parameters(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True, gc=False):
    """Those of both algorithms. Lengths are in scaled units, and times in points unless times are given."""

    max_nodes: Annotated[int, Meta(ge=4, le=MAX_NODES)] = 2000
    half_life: Positive | None = None
    period: Positive | None = None
    prune_weight: NotNegative = 0.25
    min_weight: NotNegative = 0.0
    maturity: NotNegative = 0.0
    warm_up: Annotated[int, Meta(ge=0, le=MAX_NODES)] = 100
    scale: Positive | tuple[Positive, ...] | None = None
    batch: Annotated[int, Meta(ge=1, le=2**31 - 1)] = 1000
    contrast: Positive = 1.0


class NetworkParameters(Parameters, frozen=True, kw_only=True, tag="sncstream"):
    radius: Positive | None = None
    cut: Positive | None = None
    omega: Annotated[int, Meta(ge=1, le=64)] = 12
    distance: Distance = "l2"
    fraction: Annotated[float, Meta(ge=0.1, le=1)] = 0.3
    rewiring: Literal["dissipation", "full"] = "dissipation"


class GridParameters(Parameters, frozen=True, kw_only=True, tag="dgstream"):
    cell: Positive | None = None
    representatives: Annotated[int, Meta(ge=1, le=64)] = 4
    eps: Positive | None = None
    core_weight: Positive | None = None

    def __post_init__(self) -> None:
        if self.core_weight is not None and self.eps is None:
            raise ValueError("core_weight needs eps, the distance within which that weight must lie")


class Options(TypedDict, total=False):
    """The same as keyword arguments, for type checkers."""

    max_nodes: int
    half_life: float | None
    period: float | None
    prune_weight: float
    min_weight: float
    maturity: float
    warm_up: int
    scale: float | Sequence[float] | None
    batch: int
    contrast: float


class NetworkOptions(Options, total=False):
    radius: float | None
    cut: float | None
    omega: int
    distance: Distance
    fraction: float
    rewiring: Literal["dissipation", "full"]


class GridOptions(Options, total=False):
    cell: float | None
    representatives: int
    eps: float | None
    core_weight: float | None


def half_life_for(window: int) -> float:
    """One that suits a stream which is labelled in windows of so many points."""
    return max(window / 2, SHORTEST_HALF_LIFE)


Kind = TypeVar("Kind", bound=Parameters)


def checked(kind: type[Kind], given: Mapping[str, Any]) -> Kind:
    """Raises ValueError with the name of a parameter that is unknown or out of range."""
    plain = {name: value.tolist() if hasattr(value, "tolist") else value for name, value in given.items()}
    try:
        return msgspec.convert(plain, kind)
    except msgspec.ValidationError as error:
        raise ValueError(f"bad parameter: {str(error).replace('`$.', '`')}") from None
