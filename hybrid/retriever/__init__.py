"""Finds labelled texts like a new one, and turns their labels into a prior."""
