"""The start of the command. Signals are seen to before the slow imports."""

import sys

from sigaudit.cli.stopping import finished_with, stop_on_signals


def run() -> int:
    stop_on_signals()
    from sigaudit.cli.main import main

    status = main()
    finished_with(status)
    return status


if __name__ == "__main__":
    sys.exit(run())
