"""The rules for fields, applied to the rows of a table. A device's name stands in for the topic."""

from functools import lru_cache
from math import isnan, nan

from edgeclust.ingest.counter import Counter
from edgeclust.ingest.fields import FieldPolicy
from edgeclust.ingest.rules import Matcher, RuleBook, skip_reason
from edgeclust.records.messages import Reading
from edgeclust.settings.ingest import IngestSettings

MAX_DEVICES = 16384  # whose counters are kept


class _Columns:
    """What becomes of one device's columns."""

    def __init__(self, policy: FieldPolicy, names: tuple[str, ...], counters: dict[str, Counter]) -> None:
        fields = [policy.field(name) for name in names]
        self.given = names
        self.kept = [index for index, field in enumerate(fields) if not field.ignored]
        fields = [fields[index] for index in self.kept]
        self.names = tuple(field.feature for field in fields)
        self.counters = {f.name: counters.get(f.name) or Counter() for f in fields if f.counter}
        self.rates = [(at, self.counters[field.name]) for at, field in enumerate(fields) if field.counter]
        self.missing = frozenset(policy.missing)
        self.untouched = self.names == names and not self.missing


class RowRules:
    """Makes a table replay as the daemon would have read the same values."""

    def __init__(self, settings: IngestSettings) -> None:
        self._book = RuleBook(settings)
        self._columns: dict[str, _Columns] = {}
        self.excludes = lru_cache(MAX_DEVICES)(self._excludes)

    def reading(self, device: str, time: float, names: tuple[str, ...], values: list[float]) -> Reading:
        columns = self._columns.get(device)
        if columns is None or (columns.given is not names and columns.given != names):
            if len(self._columns) >= MAX_DEVICES:
                self._columns.clear()
            policy = FieldPolicy(self._book.layers(self._rules_for(device)))
            columns = self._columns[device] = _Columns(policy, names, columns.counters if columns else {})
        if not columns.untouched:
            values = [nan if values[index] in columns.missing else values[index] for index in columns.kept]
            for index, counter in columns.rates:
                if not isnan(values[index]):
                    values[index] = counter.rate(values[index], time, True)
        return Reading(device, time, columns.names, values)

    def _excludes(self, device: str) -> bool:
        return skip_reason(self._rules_for(device), True) is not None

    def _rules_for(self, device: str) -> list[Matcher]:
        return [rule for rule in self._book.candidates(device) if not rule.built_in and not rule.conditional]
