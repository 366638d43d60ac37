"""The release that this is. A terrain records the one that made its cells."""

RELEASE = "0.8.0"
