"""Disjoint sets of nodes."""

from edgeclust.arrays import ints


class Unions:
    def __init__(self, count: int) -> None:
        self.parents = ints(count, -1)

    def root(self, node: int) -> int:
        root = node
        while self.parents[root] >= 0:
            root = self.parents[root]
        while node != root:
            parent = self.parents[node]
            self.parents[node] = root
            node = parent
        return root

    def join(self, node: int, other: int) -> None:
        """The root of `node` becomes that of both."""
        node, other = self.root(node), self.root(other)
        if node != other:
            self.parents[other] = node

    def groups(self, members: list[int]) -> list[list[int]]:
        by_root: dict[int, list[int]] = {}
        for node in members:
            by_root.setdefault(self.root(node), []).append(node)
        return list(by_root.values())
