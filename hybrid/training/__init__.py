"""Trains adapters, and fits fusion, thresholds and calibrations."""
