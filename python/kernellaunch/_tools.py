"""kl-compile, kl-opt and kl-run, which the library holds."""

import os
import signal
import sys

from . import _native


def main() -> int:
    # Python's handlers would wait for the tool to return.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    return _native.run_tool([os.fsencode(argument) for argument in sys.argv])
