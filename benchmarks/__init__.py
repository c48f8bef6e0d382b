"""Times the service beside its peers. Run one with `python -m benchmarks.NAME`."""
