"""The kinds of model. Each has a module here that says how it is saved, shown and exported."""

from collections.abc import Container


class _EveryModule(Container[str]):
    def __contains__(self, name: object) -> bool:
        return True


# A kind's module names much that any one run does not use, so it makes this its __lazy_modules__.
EVERY_MODULE = _EveryModule()
