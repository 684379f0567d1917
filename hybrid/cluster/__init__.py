"""Spreads `predict` and `build-index` over a Ray cluster."""
