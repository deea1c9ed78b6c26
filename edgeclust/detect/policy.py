"""The settings as they apply to one device."""

from typing import Literal

from msgspec import Struct, structs

from edgeclust.settings.detection import Algorithm, Limit
from edgeclust.settings.schema import Settings
from edgeclust.wildcards import matches


class Policy(Struct, frozen=True, kw_only=True):
    """The fields are those of `DeviceSettings`. The algorithm `none` measures the models' worth."""

    algorithm: Algorithm | Literal["none"] = "both"
    sensitivity: float = 1.0
    accept_after: float = 86400.0
    outliers: bool = False
    features: tuple[str, ...] = ("*",)
    ignore: tuple[str, ...] = ()
    limits: tuple[tuple[str, Limit], ...] = ()
    silent_after: float | None = None

    def learns(self, feature: str) -> bool:
        wanted = any(matches(pattern, feature) for pattern in self.features)
        return wanted and not any(matches(pattern, feature) for pattern in self.ignore)


def policy_for(device: str, settings: Settings) -> Policy:
    chosen = structs.asdict(settings.detect)
    chosen["algorithm"] = settings.model.algorithm
    limits: dict[str, Limit] = {}
    for rule in settings.device:
        if matches(rule.match, device):
            given = structs.asdict(rule)
            del given["match"]
            limits |= given.pop("limits")
            chosen |= {key: value for key, value in given.items() if value is not None}
    return Policy(**chosen, limits=tuple(limits.items()))
