"""The time and peak memory of one command, on Linux."""

import re
import subprocess
import sys
import time

# The child reports its own peak: the kernel's count for children starts from the parent's size.
_PROGRAM = """
import atexit, pathlib, techtrend.cli.app
atexit.register(lambda: print(pathlib.Path("/proc/self/status").read_text()))
techtrend.cli.app.main()
"""


def cost(*arguments):
    started = time.perf_counter()
    done = subprocess.run([sys.executable, "-c", _PROGRAM, *arguments], check=True, stdout=subprocess.PIPE, text=True)
    kilobytes = int(re.search(r"VmHWM:\s*(\d+)", done.stdout)[1])
    return f"{time.perf_counter() - started:.1f} s, {kilobytes / 1e6:.2f} GB at the peak"
