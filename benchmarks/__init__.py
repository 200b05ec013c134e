"""Side-by-side timings against other GP libraries. Run `python -m benchmarks`."""
