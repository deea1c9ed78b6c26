"""Fixed-size number arrays for compiled loops. They spare the daemon numpy's memory."""

import sys
from array import array
from typing import Any, TypeAlias

import cython

Doubles: TypeAlias = "array[float]"  # double[::1] in a .pxd
Ints: TypeAlias = "array[int]"  # int[::1]


def doubles(length: int, fill: float = 0.0) -> Doubles:
    return array("d", [fill]) * length


def ints(length: int, fill: int = 0) -> Ints:
    return array("i", [fill]) * length


def double_pointer(values: Doubles) -> Doubles:
    """A C pointer once compiled, valid while `values` is kept. A `double[::1]` would take 450 bytes."""
    view = values
    return cython.address(view[0]) if cython.compiled else view


def int_pointer(values: Ints) -> Ints:
    view = values
    return cython.address(view[0]) if cython.compiled else view


def to_bytes(values: "array[Any]") -> bytes:
    """Little-endian, so that stored state opens on any machine."""
    view = memoryview(values)
    return _little_endian(array(view.format, view.tobytes())).tobytes()


def from_bytes(typecode: str, data: bytes) -> "array[Any]":
    return _little_endian(array(typecode, data))


def _little_endian(values: "array[Any]") -> "array[Any]":
    if sys.byteorder == "big":
        values.byteswap()
    return values
