"""Where the package keeps the command line, the worker and the engine's libraries."""

import os

FOLDER = os.path.realpath(os.path.join(os.path.dirname(__file__), "bin"))
COMMAND_LINE = os.path.join(FOLDER, "splitpoint-cli")
