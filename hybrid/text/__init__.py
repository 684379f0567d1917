"""Cleaning, tokens, windows, sentences and language identification."""
