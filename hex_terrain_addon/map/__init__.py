"""The hex map, with its fields, types, markers, rules and hand edits."""
