"""A clusterer's saved form."""

from typing import TYPE_CHECKING, TypeVar

import msgspec
from msgspec import Struct

from edgeclust.arrays import from_bytes, to_bytes
from edgeclust.clustering.network import Wiring
from edgeclust.clustering.parameters import GridParameters, NetworkParameters
from edgeclust.records.saving import fill, snapshot

if TYPE_CHECKING:
    from edgeclust.clustering.base import Clusterer

Model = TypeVar("Model", bound="Clusterer")


class Progress(Struct, frozen=True, array_like=True):
    """The model's attributes of the same names. New ones go at the end, with a default."""

    max_nodes: int
    min_weight: float
    maturity: float
    finds_scale: bool
    radius: float
    nearest: int
    points: int
    unclustered: int
    cleared_at: int
    next_scaling: int
    now: float
    faded_at: float
    next_fade: float
    total: float
    squares: float
    next_id: int
    stability: float
    cleared: float
    features: tuple[str | int, ...] = ()


class State(Struct, frozen=True):
    """`axes` and `table` are little-endian doubles, as `Nodes.dump` gives them."""

    parameters: NetworkParameters | GridParameters
    progress: Progress
    axes: bytes
    table: bytes
    index_axis: int
    serials: int
    wiring: Wiring | None = None


def save(model: "Clusterer") -> bytes:
    axes, table, index_axis, serials = model.nodes.dump()
    progress = snapshot(model, Progress)
    parameters = model.parameters
    assert isinstance(parameters, NetworkParameters | GridParameters)
    wiring = getattr(model, "wiring", None)
    return msgspec.msgpack.encode(
        State(parameters, progress, to_bytes(axes), to_bytes(table), index_axis, serials, wiring)
    )


def restore(kind: type[Model], data: bytes) -> Model:
    try:
        state = msgspec.msgpack.decode(data, type=State)
        model: Model = kind(**msgspec.structs.asdict(state.parameters))
        model.nodes.load(
            from_bytes("d", state.axes), from_bytes("d", state.table), state.index_axis, state.serials
        )
        if not (-1 <= state.progress.nearest < model.nodes.count <= state.progress.max_nodes):
            raise ValueError("its counts disagree")
    except (msgspec.DecodeError, TypeError, ValueError) as error:
        raise ValueError(f"not a saved {kind.__name__}: {error}") from None
    fill(model, state.progress)
    if state.wiring is not None:
        setattr(model, "wiring", state.wiring)  # noqa: B010 (only a network has one)
    return model
