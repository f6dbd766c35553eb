"""`python -m trailpilot` is the `trailpilot` command."""

import sys

from trailpilot.cli.main import main

sys.exit(main())
