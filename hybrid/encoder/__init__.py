"""The LoRA encoder: its stored form, and the compiled and torch ways of running it."""
