"""Rebuilds the shipped models and reproduces the papers, from corpora that you supply."""
