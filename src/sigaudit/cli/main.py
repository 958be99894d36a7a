"""The `sigaudit` command."""

import logging
import sys
import warnings
from collections.abc import Sequence

from cyclopts import App, CycloptsError, Parameter

from sigaudit.cli.arguments import as_flag
from sigaudit.cli.audit import audit
from sigaudit.cli.compare import compare
from sigaudit.cli.demo import demo
from sigaudit.cli.inspect import inspect
from sigaudit.cli.output import say
from sigaudit.cli.screen import screen
from sigaudit.cli.stopping import INTERRUPTED, MESSAGE, stop_on_signals
from sigaudit.cli.studies import design, reproduce, simulate
from sigaudit.cli.validate import predict, validate
from sigaudit.interrupts import never_swallowed
from sigaudit.messages import InputError
from sigaudit.version import __version__

BAD_INPUT = 2

app = App(
    name="sigaudit",
    help="What is a prognostic gene signature really worth?",
    version=__version__,
    default_parameter=Parameter(negative=()),
    result_action="return_none",
    suppress_keyboard_interrupt=False,
)
app.command(inspect)
app.command(audit)
app.command(screen)
app.command(compare)
app.command(validate)
app.command(predict)
app.command(simulate)
app.command(design)
app.command(reproduce)
app.command(demo)


def main(arguments: Sequence[str] | None = None) -> int:
    if arguments is None:  # It is the process's own command line, and no call from Python.
        stop_on_signals()
    notices = logging.getLogger("sigaudit")
    notices.setLevel(logging.INFO)
    notices.handlers = [logging.StreamHandler()]
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: say(f"sigaudit: {message}", sys.stderr)
        try:
            with never_swallowed():
                app(arguments, print_error=False, exit_on_error=False)
        except InputError as error:
            say(f"sigaudit: {error.spelt(as_flag)}", sys.stderr)
            return BAD_INPUT
        except CycloptsError as error:
            say(f"sigaudit: {error}", sys.stderr)
            return BAD_INPUT
        except MemoryError:
            say("sigaudit: out of memory. Use fewer --jobs, or a larger machine.", sys.stderr)
            return BAD_INPUT
        except KeyboardInterrupt:
            say(MESSAGE, sys.stderr)
            return INTERRUPTED
    return 0
