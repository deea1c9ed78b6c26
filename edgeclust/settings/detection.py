"""Settings of the models and of what is reported."""

from typing import Annotated, Literal

from msgspec import Meta

from edgeclust.settings.section import Section

Algorithm = Literal["both", "sncstream", "dgstream"]


class ModelSettings(Section, frozen=True):
    """What each device's normal is remembered in."""

    algorithm: Annotated[Algorithm, Meta(description="A micro-cluster network, grids, or both.")] = "both"


class DetectSettings(Section, frozen=True):
    """What is reported."""

    sensitivity: Annotated[float, Meta(gt=0, le=100, description="Higher reports more.")] = 1.0


class DeviceSettings(Section, frozen=True):
    """Settings for the devices whose names match a pattern."""

    match: Annotated[str, Meta(description="A device name, in which * stands for any text.")]
