"""Measures speed and memory. Run it with scripts/benchmark."""
