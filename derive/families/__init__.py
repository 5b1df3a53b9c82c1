"""One file for each distribution family. Importing this package does not import SymPy.

A module here that defines `FAMILY` is enrolled in the model language, the checker and the tests.
"""

from importlib import import_module
from pkgutil import iter_modules

from .family import Family

FAMILIES: tuple[Family, ...] = tuple(
    import_module(f"{__name__}.{module.name}").FAMILY
    for module in iter_modules(__path__)
    if module.name != "family"
)


def find(name: str) -> tuple[Family, ...]:
    """The families that an author may mean by `name`, with the one of that very name first.

    Case, spaces, hyphens and underscores are ignored. One alias may name several families: `N` is
    a Normal number or a Normal vector.
    """
    key = "".join(filter(str.isalnum, name)).lower()
    found = (family for family in FAMILIES if key in family.aliases)
    return tuple(
        sorted(found, key=lambda f: (f.name.lower() != key, not f.variable.scalar, f.discrete))
    )
