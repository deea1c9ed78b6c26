"""Patterns in which only `*` is special, since names hold brackets and question marks of their own."""


def matches(pattern: str, name: str) -> bool:
    """
    >>> matches("plant/*/pump-*", "plant/a/pump-3"), matches("load[0]", "load[0]"), matches("a*a", "a")
    (True, True, False)
    """
    return fits(name, pattern.split("*"), True, True)


def fits(text: str, pieces: list[str], from_start: bool, to_end: bool) -> bool:
    """Whether the text holds the pieces of a pattern, which was split at its stars, in order."""
    at, last = 0, len(pieces) - 1
    for index in range(len(pieces)):
        piece = pieces[index]
        if index == 0 and from_start:
            if not text.startswith(piece):
                return False
            if last == 0 and to_end:
                return len(text) == len(piece)
        elif index == last and to_end:
            return text.endswith(piece, at)
        at = text.find(piece, at)
        if at < 0:
            return False
        at += len(piece)
    return True
