"""Settings of the models and of what is reported."""

from math import isfinite
from typing import Annotated, Literal

from msgspec import Meta

from edgeclust.settings.section import Section

Algorithm = Literal["both", "sncstream", "dgstream"]
Sensitivity = Annotated[float, Meta(gt=0, le=100)]
Seconds = Annotated[float, Meta(gt=0, le=10 * 365 * 86400)]
Patterns = Annotated[tuple[str, ...], Meta(max_length=64)]


class ModelSettings(Section, frozen=True):
    """What each device's normal is remembered in."""

    algorithm: Annotated[
        Algorithm,
        Meta(
            description="both: a micro-cluster network of the joint state, and grids of each feature by time "
            "of day. sncstream: the network alone. dgstream: grids for both jobs. Changing it makes the "
            "models learn afresh."
        ),
    ] = "both"


class DetectSettings(Section, frozen=True):
    """What is reported."""

    sensitivity: Annotated[
        Sensitivity, Meta(description="Higher reports more. Try 0.7 for fewer incidents, or 1.3 for more.")
    ] = 1.0
    accept_after: Annotated[
        Seconds,
        Meta(
            description="Seconds after which a lasting change becomes normal, and its incident closes as "
            "accepted. A device known for under a week takes less, in proportion to its age."
        ),
    ] = 86400.0
    outliers: Annotated[
        bool, Meta(description="Send a notice for strays too mild for an incident. They are always counted.")
    ] = False


class Limit(Section, frozen=True):
    """Hard bounds on one feature, in its own units."""

    min: Annotated[float | None, Meta(description="A lower value opens a limit incident.")] = None
    max: Annotated[float | None, Meta(description="A higher value opens a limit incident.")] = None

    def __post_init__(self) -> None:
        given = [bound for bound in (self.min, self.max) if bound is not None]
        if not given or not all(map(isfinite, given)):
            raise ValueError("a limit needs a finite min, max or both")
        if given != sorted(given):
            raise ValueError(f"min {self.min} is above max {self.max}")


class DeviceSettings(Section, frozen=True):
    """Settings for the devices whose names match a pattern. Where several match, later ones win."""

    match: Annotated[str, Meta(min_length=1, description="A device name, in which * stands for any text.")]
    sensitivity: Annotated[Sensitivity | None, Meta(description="In place of detect.sensitivity.")] = None
    accept_after: Annotated[Seconds | None, Meta(description="In place of detect.accept_after.")] = None
    outliers: Annotated[bool | None, Meta(description="In place of detect.outliers.")] = None
    algorithm: Annotated[Algorithm | None, Meta(description="In place of model.algorithm.")] = None
    features: Annotated[
        Patterns | None, Meta(description='Learn only these features, such as ["temperature", "power*"].')
    ] = None
    ignore: Annotated[Patterns | None, Meta(description='Leave out these features, such as ["fan_*"].')] = (
        None
    )
    limits: Annotated[
        dict[str, Limit],
        Meta(
            max_length=64,
            description="Hard bounds by feature, which hold from the first reading and are never learned "
            "away, such as { temperature = { min = -30, max = -12 } }.",
        ),
    ] = {}  # noqa: RUF012 (msgspec copies an empty default)
    silent_after: Annotated[
        Annotated[float, Meta(ge=0)] | None,
        Meta(description="Seconds without a reading that make it silent, or 0 for never. Unset: learned."),
    ] = None
