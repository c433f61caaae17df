"""Runs a command, and writes its seconds, peak megabytes and CPU seconds to a file.

A child inherits its parent's peak of memory, so the parent has to be as small as this one.
"""

import os
import sys
import time

result, *command = sys.argv[1:]
started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(command[0], command, os.environ), 0)
seconds = time.perf_counter() - started
megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
with open(result, "w") as file:
    print(seconds, megabytes, usage.ru_utime + usage.ru_stime, file=file)
sys.exit(os.waitstatus_to_exitcode(status))
