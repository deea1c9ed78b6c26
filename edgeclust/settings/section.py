"""What all sections of the settings share."""

from msgspec import Struct


class Section(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Each field is annotated with a description, which `edgeclust check --example` prints."""
