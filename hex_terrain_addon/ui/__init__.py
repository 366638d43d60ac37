"""Properties, operators, panels and viewport drawing."""
