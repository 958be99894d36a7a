import sys

from sigaudit.cli.main import main

sys.exit(main())
