"""How many processors this process can keep busy."""

import contextlib
import math
import os
from collections.abc import Iterator
from pathlib import Path

MEMBERSHIPS, CGROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def available_cpus() -> int:
    """Those that it may run on, unless a cgroup's quota, such as a container's, allows fewer."""
    return min([os.process_cpu_count() or 1, *map(math.ceil, _quotas())])


def _quotas() -> Iterator[float]:
    """In processors. Those of a cgroup's ancestors bind it too."""
    for folder, files in _cgroups():
        with contextlib.suppress(OSError, ValueError):  # no such file, or "max"
            quota, period = map(int, " ".join((folder / f).read_text() for f in files).split())
            if quota > 0:
                yield quota / period


def _cgroups() -> Iterator[tuple[Path, tuple[str, ...]]]:
    with contextlib.suppress(OSError):
        for line in os.fsdecode(MEMBERSHIPS.read_bytes()).splitlines():
            _, controllers, name = line.split(":", 2)
            group = Path(name.lstrip("/"))
            for folder in (group, *group.parents):
                if not controllers:
                    yield CGROUPS / folder, ("cpu.max",)
                elif "cpu" in controllers.split(","):  # version 1
                    yield CGROUPS / "cpu" / folder, ("cpu.cfs_quota_us", "cpu.cfs_period_us")
