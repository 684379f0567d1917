"""Runs the tables of the two papers that hybrid builds on. Run it with scripts/reproduce."""
