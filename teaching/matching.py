"""Can each item have an option of its own? Matchings, and Hall's theorem on when there is none."""

from collections.abc import Collection, Hashable, Mapping
from typing import TypeVar

Item = TypeVar("Item", bound=Hashable)
Option = TypeVar("Option", bound=Hashable)


def match(options: Mapping[Item, Collection[Option]]) -> dict[Option, Item]:
    """A largest matching, as the owner of each option that is taken."""
    owner: dict[Option, Item] = {}

    def seat(item: Item, tried: set[Option]) -> bool:
        """Give the item an option, moving that option's owner to another if need be."""
        for option in sorted(options[item], key=owner.__contains__):
            if option not in tried:
                tried.add(option)
                if option not in owner or seat(owner[option], tried):
                    owner[option] = item
                    return True
        return False

    for item in options:
        seat(item, set())
    return owner


def hall_set(
    item: Item, options: Mapping[Item, Collection[Option]], owner: Mapping[Option, Item]
) -> tuple[list[Item], set[Option]] | None:
    """The item and its rivals, with all their options; None if one of those options is free.

    If the item is matched, the group has as many options as members, and needs them all. If a
    largest matching left it out, the group has one option too few.
    """
    group, wanted = [item], set[Option]()
    for member in group:
        for option in options[member]:
            if option not in owner:
                return None
            if option not in wanted:
                wanted.add(option)
                if owner[option] != item:
                    group.append(owner[option])
    return group, wanted


def shortage(options: Mapping[Item, Collection[Option]]) -> tuple[list[Item], set[Option]] | None:
    """Some items with too few options between them, if the items cannot all have one."""
    owner = match(options)
    seated = set(owner.values())
    groups = [hall_set(item, options, owner) for item in options if item not in seated]
    return min(filter(None, groups), key=lambda group: len(group[0]), default=None)
