"""An optional LLM: a second opinion where the encoder is unsure, a labeller and a translator."""
