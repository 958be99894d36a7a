"""The start of the command. Signals are seen to before the slow imports."""

import sys

from sigaudit.cli.stopping import stop_on_signals, too_late_to_stop


def run() -> int:
    stop_on_signals()
    from sigaudit.cli.main import main

    status = main()
    too_late_to_stop()
    return status


if __name__ == "__main__":
    sys.exit(run())
