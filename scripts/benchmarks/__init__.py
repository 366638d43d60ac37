"""The parts of the benchmark. Each prints a table of docs/performance.md."""
