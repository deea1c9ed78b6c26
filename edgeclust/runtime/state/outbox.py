"""What waits for the upstream broker to accept it. It is held in memory, and mirrored in the store."""

from collections import Counter, OrderedDict
from collections.abc import Container
from typing import Literal, get_args

from msgspec import Struct, msgpack

from edgeclust.records.messages import Publication
from edgeclust.runtime.state.store import Store

Rank = Literal["updates", "notices", "incidents"]  # in the order that they are dropped
RANKS: tuple[Rank, ...] = get_args(Rank)
OVERHEAD = 400  # bytes of a letter's objects


class Letter(Struct, frozen=True):
    number: int
    rank: Rank
    publication: Publication

    def size(self) -> int:
        """It counts twice, since the store holds a copy until that is committed."""
        return OVERHEAD + 2 * (len(self.publication.topic) + len(self.publication.payload))


class Outbox:
    """Holds up to `budget` bytes. Of the retained messages on one topic, only the newest is kept."""

    def __init__(self, store: Store, budget: int) -> None:
        self.dropped: Counter[str] = Counter()
        self._store = store
        self._room = budget
        self._queues: dict[Rank, OrderedDict[int, Letter]] = {rank: OrderedDict() for rank in RANKS}
        self._retained: dict[str, Letter] = {}
        self._last_number = 0
        for _, data in store.rows("outbox"):
            self._hold(msgpack.decode(data, type=Letter))

    def __len__(self) -> int:
        return sum(map(len, self._queues.values()))

    def count(self, rank: Rank) -> int:
        return len(self._queues[rank])

    def add(self, publication: Publication, rank: Rank = "updates") -> None:
        letter = Letter(self._last_number + 1, rank, publication)
        self._store.write("outbox", letter.number, msgpack.encode(letter))
        self._hold(letter)

    def oldest(self, *ranks: Rank, but: Container[int]) -> Letter | None:
        heads = (
            next((one for one in self._queues[r].values() if one.number not in but), None) for r in ranks
        )
        return min(filter(None, heads), key=lambda letter: letter.number, default=None)

    def remove(self, letter: Letter) -> None:
        if self._queues[letter.rank].pop(letter.number, None):
            self._room += letter.size()
            self._store.remove("outbox", letter.number)
            if letter.publication.retain:
                del self._retained[letter.publication.topic]

    def drop(self, letter: Letter) -> None:
        self.dropped[letter.rank] += 1
        self.remove(letter)

    def write_again(self) -> None:
        """For a store that was begun anew."""
        for queue in self._queues.values():
            for letter in queue.values():
                self._store.write("outbox", letter.number, msgpack.encode(letter))

    def _hold(self, letter: Letter) -> None:
        if letter.publication.retain:
            if older := self._retained.get(letter.publication.topic):
                self.remove(older)
            self._retained[letter.publication.topic] = letter
        self._queues[letter.rank][letter.number] = letter
        self._last_number = max(self._last_number, letter.number)
        self._room -= letter.size()
        while self._room < 0:
            self.drop(next(letter for queue in self._queues.values() for letter in queue.values()))
