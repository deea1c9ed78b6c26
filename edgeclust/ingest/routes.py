"""What each topic is: decided once, and again only when the shape of its payloads changes."""

from sys import getsizeof
from typing import Any

from edgeclust.ingest import limits, reasons, rules
from edgeclust.ingest.cache import Cache, Entry
from edgeclust.ingest.device import Device
from edgeclust.ingest.fields import Field, FieldPolicy
from edgeclust.ingest.paths import Paths, Template
from edgeclust.ingest.rules import Matcher, RuleBook, setting, skip_reason
from edgeclust.ingest.sample import Sample
from edgeclust.ingest.sparkplug import NAMESPACE

NEVER_READ = ("edgeclust/", "$")
ROUTE_BYTES = 260
TEMPLATE_BYTES = 1500
LAYOUT_BYTES = 6000


class Layout:
    """What some rules come to for one kind of payload. Many topics share it, and its tree of fields."""

    def __init__(self, book: RuleBook, chosen: tuple[Matcher, ...], kind: str) -> None:
        layers = book.layers(chosen)
        bare = kind == "value"
        each = setting(chosen, "each", None)
        values = setting(chosen, "values", ())
        times = dict.fromkeys([path for layer in layers for path in layer.time])
        self.chosen = chosen
        self.kind = kind
        self.skip = skip_reason(chosen, True)
        self.format: str = setting(chosen, "name", "")
        self.device: str = setting(chosen, "device", "{parent}" if bare else "{topic}")
        self.field: str = setting(chosen, "field", "{leaf}" if bare or kind == "numbers" else "")
        self.join: bool = setting(chosen, "join", bare)
        self.batched = each is not None or kind not in ("object", "value", "numbers")
        self.keyed = each is not None and each.endswith("*")
        self.each = None if each is None else Paths([each.rstrip("*").rstrip(".")])
        self.values = Paths(values) if values and not bare else None
        self.times = Paths(times)
        self._each_time = [Paths([path]) for path in times]
        self.policy = FieldPolicy(layers)
        self.root = Field("", False, False)

    def time_of(self, record: Any) -> Paths | None:
        """Where the record has its time."""
        for times in self._each_time:
            if times.find(record) is not None:
                return times
        return None


class Route(Entry):
    """One topic. `name`, its device's, and `field` are None where a template takes them from each record."""

    def __init__(self, topic: str, candidates: tuple[Matcher, ...]) -> None:
        Entry.__init__(self, topic, ROUTE_BYTES + 2 * getsizeof(topic))
        self.candidates = candidates
        self.skip = skip_reason(candidates, False)
        self.layout: Any = None
        self.sparkplug = topic.startswith(NAMESPACE)
        self.name: str | None = None
        self.device: Device | None = None
        self.device_template: Any = None
        self.field: Field | None = None
        self.field_template: Any = None
        self.times: Paths | None = None
        # The shape of the payload that this was decided for.
        self.key_count = -1
        self.first_key: object = None


class Router:
    """Keeps routes in the cache. `learned` is the bytes of the layouts, which only `start_over` drops."""

    def __init__(self, book: RuleBook, cache: Cache) -> None:
        self._cache = cache
        self._routes = self._cache.new_table()
        self.start_over(book)

    def start_over(self, book: RuleBook) -> None:
        self.learned = 0
        self._book = book
        self._shared: dict[tuple[Matcher, ...], tuple[Matcher, ...]] = {}
        self._layouts: dict[tuple[tuple[Matcher, ...], str], Layout] = {}
        for route in list(self._routes.values()):
            self._cache.remove(route)

    def expire(self, before: float) -> None:
        for route in list(self._routes.values()):
            if route.used < before:
                self._cache.remove(route)

    def route(self, topic: str, now: float) -> Route:
        route: Route | None = self._routes.get(topic)
        if route is None:
            return self._add(topic, now)
        self._cache.use(route, now)
        return route

    def _add(self, topic: str, now: float) -> Route:
        if len(topic) > limits.MAX_TOPIC or topic.count("/") >= limits.MAX_LEVELS:
            raise reasons.Skip(reasons.BAD_NAME)
        candidates = self._book.candidates(topic)
        if candidates not in self._shared:
            self._shared[candidates] = candidates
            self.learned += ROUTE_BYTES + getsizeof(candidates)
        route = Route(topic, self._shared[candidates])
        if topic.startswith(NEVER_READ):
            route.skip = reasons.OWN
        self._cache.add(self._routes, route, now)
        return route

    def fit(self, route: Route, kind: str, tree: Any, sample: Sample) -> None:
        """Brings the route's decisions in line with this payload."""
        record = tree[0] if type(tree) is list else tree
        key_count = 0
        first_key = None
        if type(record) is dict:
            members = record
            key_count = len(members)
            if not (route.layout is not None and route.layout.keyed):
                for first_key in members:  # noqa: B007
                    break
        if key_count == route.key_count and kind is route.layout.kind and first_key == route.first_key:
            return
        chosen = rules.choose(route.candidates, kind, record)
        route.key_count = -1
        if route.layout is None or kind is not route.layout.kind or chosen != route.layout.chosen:
            self._lay_out(route, chosen, kind, sample)
        route.times = route.layout.time_of(record)
        if type(first_key) is not str or len(first_key) <= limits.MAX_NAME:
            route.key_count = key_count
            route.first_key = first_key

    def _lay_out(self, route: Route, chosen: tuple[Matcher, ...], kind: str, sample: Sample) -> None:
        layout = self._layouts.get((chosen, kind))
        if layout is None:
            layout = self._layouts[chosen, kind] = Layout(self._book, chosen, kind)
            self.learned += LAYOUT_BYTES
        topic = route.key
        parent, _, leaf = topic.rpartition("/")
        levels = {"topic": topic, "parent": parent or topic, "leaf": leaf}
        for matcher in reversed(chosen):
            levels.update(matcher.levels_of(topic, topic.split("/")) or {})
        device = Template(layout.device, levels, topic)
        field = Template(layout.field, levels, "")
        sample.use(layout.policy, layout.join)
        if field.fixed is None:
            route.field = None
        else:
            route.field = sample.child(layout.root, field.fixed) if field.fixed else layout.root
        route.field_template = field if field.fixed is None else None
        route.device = None
        route.name = topic if device.fixed == topic else device.fixed
        route.device_template = device if device.fixed is None else None
        route.layout = layout
        if device.fixed is None or field.fixed is None:
            self._cache.charge(route, ROUTE_BYTES + TEMPLATE_BYTES + 2 * getsizeof(topic))
