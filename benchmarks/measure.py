"""Run a command, and print its seconds, its peak memory and the share of all cores that was busy.

This is a process of its own because a child starts with its parent's peak memory as its own.
"""

import resource
import subprocess
import sys
import time

import psutil

from matchpaper.pipeline.job import peak_mb

psutil.cpu_percent()
started = time.perf_counter()
status = subprocess.run(sys.argv[1:], stdout=sys.stderr).returncode
seconds, busy = time.perf_counter() - started, psutil.cpu_percent() / 100
print(seconds, peak_mb(resource.getrusage(resource.RUSAGE_CHILDREN)), busy)
sys.exit(status)
