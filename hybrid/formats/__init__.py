"""Reads the files that users have, and writes results."""
