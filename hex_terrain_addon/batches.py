"""Working through long arrays in pieces."""

_VALUES_IN_CACHE = 32_768


def cache_sized(count: int, values_each: int = 1) -> list[slice]:
    """Slices whose temporaries stay in the processor's cache, where a chain of array steps runs much faster."""
    step = max(_VALUES_IN_CACHE // values_each, 1)
    return [slice(start, start + step) for start in range(0, count, step)]
