"""The tables of the docs."""


def print_table(title, header, rows):
    """A row at a time, since rows may be slow to come."""
    print(f"\n### {title}\n")
    for row in (header, ["---"] * len(header)):
        print("|", " | ".join(map(str, row)), "|")
    for row in rows:
        print("|", " | ".join(map(str, row)), "|", flush=True)
