"""The wording of what was decided for the user: part of a sentence, such as "no sea (set --sea-level)"."""

import re

_BEFORE_OPTION = " (set --"


def as_sentence(decision: str) -> str:
    text = decision.partition(_BEFORE_OPTION)[0]
    return f"{text[0].upper()}{text[1:]}."


def overruling_setting(decision: str) -> str:
    """Return the name of the setting that a decision names, or nothing."""
    option = decision.partition(_BEFORE_OPTION)[2]
    return re.split("[ )]", option)[0].replace("-", "_")
