"""What devices' names say of their job: `store-12/freezer-3` is a freezer."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from edgeclust.fleet.family import Member

Words = tuple[str, ...]

NAME_SHARE = 0.8  # a word is a group's if this many of its devices bear it
ADDRESS = re.compile(r"(?<![a-z])(0x)?(?=[a-f]{0,31}\d)[\da-f]{4,32}(?![a-z])")
WORD = re.compile(r"[^\W\d_]{2,}")


def words_of(name: str) -> Words:
    """
    >>> words_of("Store 12/Freezer_3b/0xa4c1f")
    ('store', 'freezer')
    """
    return tuple(dict.fromkeys(WORD.findall(ADDRESS.sub(" ", name.casefold()))))


def job_words(members: Sequence[Member], least: int) -> list[Words]:
    """Each name's words that `least` devices bear. In a fleet, a word of one node only names a place."""
    names = [words_of(member.summary.device) for member in members]
    counts = Counter(word for name in names for word in name)
    nodes: defaultdict[str, set[str]] = defaultdict(set)
    for member, name in zip(members, names, strict=True):
        for word in name:
            nodes[word].add(member.node)
    least_nodes = 2 if len({member.node for member in members}) >= least else 1
    kept = {word for word, count in counts.items() if count >= least and len(nodes[word]) >= least_nodes}
    return [tuple(word for word in name if word in kept) for name in names]


def shared_words(names: Sequence[Words]) -> Words:
    counts = Counter(word for name in names for word in name)
    return tuple(word for word, count in counts.items() if count >= NAME_SHARE * len(names))
