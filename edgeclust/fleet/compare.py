"""From every device's summary to groups of peers, and the devices that are unlike theirs."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from edgeclust.fleet.family import Family, Member, plain
from edgeclust.fleet.modes import merged_modes
from edgeclust.fleet.names import job_words, shared_words
from edgeclust.fleet.oddness import oddities
from edgeclust.fleet.peers import MIN_GROUP, peer_groups
from edgeclust.fleet.results import OddDevice, PeerGroup

YOUNG = 0.02  # with less than this share of its peers' readings, a device has not yet shown all it does
MAX_GROUPS = 2000
MAX_AVERAGES = 300


def compare(members: Iterable[Member]) -> tuple[tuple[PeerGroup, ...], tuple[OddDevice, ...]]:
    """The largest groups and the oddest devices come first. The order of `members` changes nothing."""
    groups: list[PeerGroup] = []
    odd: list[OddDevice] = []
    largest = sorted(_groups(members), key=lambda named: -len(named[1].members))[:MAX_GROUPS]
    for number, (name, group) in enumerate(largest, 1):
        found = list(oddities(group))
        odd += [
            OddDevice(
                node=group.members[oddity.place].node,
                device=group.members[oddity.place].summary.device,
                group=number,
                score=round(oddity.score, 2),
                message=oddity.message,
                features=oddity.features,
                modes=group.modes_of(oddity.place),
                average=plain(group.means[oddity.place]),
            )
            for oddity in found
        ]
        sound = np.setdiff1d(np.arange(len(group.members)), [oddity.place for oddity in found])
        usual = group.part(sound) if 0 < len(sound) < len(group.members) else group
        groups.append(
            PeerGroup(
                id=number,
                name=name or f"group {number}",
                features=group.features,
                devices=len(group.members),
                modes=merged_modes(usual),
                averages=tuple(map(plain, usual.means[:: len(usual.means) // MAX_AVERAGES + 1])),
            )
        )
    return tuple(groups), tuple(sorted(odd, key=lambda device: -device.score))


def _groups(members: Iterable[Member]) -> Iterator[tuple[str, Family]]:
    by_features: defaultdict[tuple[str, ...], list[Member]] = defaultdict(list)
    for member in sorted(members, key=lambda member: (member.node, member.summary.device)):
        by_features[member.summary.features].append(member)
    families = [alike for alike in by_features.values() if len(alike) >= MIN_GROUP]
    names = [job_words(alike, MIN_GROUP) for alike in families]
    uses = Counter(word for own in names for word in shared_words(own))
    vague = {word for word, count in uses.items() if count > 1}
    for alike, own in zip(families, names, strict=True):
        family = Family(alike)
        for places in peer_groups(family, own, vague):
            readings = family.readings[places]
            grown = places[readings >= YOUNG * np.median(readings)]
            if len(grown) >= MIN_GROUP:
                words = shared_words([own[place] for place in grown])
                yield " ".join([word for word in words if word not in vague] or words), family.part(grown)
