"""Atomic files, checksummed artefacts, the cache and the workspace."""
