"""A summary as the fleet reads it: whoever wrote it, and with only the keys that are needed."""

from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from edgeclust.records.summaries import Mode

MAX_FEATURES = 256
MAX_MODES = 256
LARGEST = 1e30

Name = Annotated[str, Meta(min_length=1, max_length=1024)]


class Portrait(Struct, frozen=True, gc=False):
    """A device's modes, on the features that all of them know, sorted. `readings` is 0 if not told."""

    device: str
    features: tuple[str, ...]
    clusters: tuple[Mode, ...]
    readings: int = 0
    open: tuple[str, ...] = ()


class _SentMode(Struct, gc=False):
    id: int
    weight: Annotated[float, Meta(ge=0, le=LARGEST)]
    center: tuple[float | None, ...]  # JSON has null for the NaN of a feature that a mode never saw
    spread: tuple[float | None, ...]


class _Sent(Struct, gc=False):
    device: Name
    features: Annotated[tuple[Name, ...], Meta(max_length=MAX_FEATURES)]
    clusters: Annotated[list[_SentMode], Meta(max_length=MAX_MODES)]
    readings: Annotated[int, Meta(ge=0, le=2**63 - 1)] = 0
    open: Annotated[tuple[Name, ...], Meta(max_length=8)] = ()


def read_portrait(payload: bytes) -> Portrait:
    """From JSON or MessagePack, none of whose maps starts with a brace or a space. Raises `ValueError`."""
    decode = msgspec.json.decode if payload.lstrip().startswith(b"{") else msgspec.msgpack.decode
    sent: _Sent = decode(payload, type=_Sent)
    width = len(sent.features)
    if len(set(sent.features)) != width:
        raise ValueError("a feature is named twice")
    if any(len(mode.center) != width or len(mode.spread) != width for mode in sent.clusters):
        raise ValueError("a mode does not have one value for each feature")

    modes = [mode for mode in sent.clusters if mode.weight > 1 / LARGEST]
    centers = [_known(mode.center, -LARGEST) for mode in modes]
    spreads = [_known(mode.spread, 0) for mode in modes]
    axes = sorted(set(range(width)).intersection(*centers, *spreads), key=sent.features.__getitem__)
    clusters = [
        Mode(mode.id, mode.weight, tuple(map(center.__getitem__, axes)), tuple(map(spread.__getitem__, axes)))
        for mode, center, spread in zip(modes, centers, spreads, strict=True)
    ]
    features = tuple(sent.features[axis] for axis in axes)
    return Portrait(sent.device, features, tuple(clusters), sent.readings, sent.open)


def _known(values: tuple[float | None, ...], least: float) -> dict[int, float]:
    return {
        axis: value for axis, value in enumerate(values) if value is not None and least <= value <= LARGEST
    }
