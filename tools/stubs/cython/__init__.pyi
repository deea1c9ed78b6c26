from typing import Any

compiled: bool

def address(place: object) -> Any: ...
