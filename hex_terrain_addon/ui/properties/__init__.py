"""The properties that panels show and scripts set."""
