"""Every command, in the order in which --help lists them."""

from ...base.tables import Table
from .batch import BATCH
from .heightmaps import HEIGHTMAP, INSPECT
from .questions import PATH, REACH, REPORT, SIGHT
from .terrains import EXPORT, GENERATE

COMMANDS = Table(GENERATE, EXPORT, BATCH, INSPECT, HEIGHTMAP, PATH, REACH, SIGHT, REPORT)
