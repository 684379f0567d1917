"""Scores predictions against gold labels."""
