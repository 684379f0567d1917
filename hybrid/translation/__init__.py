"""Translates records sentence by sentence, with a local model or an LLM."""

from hybrid.translation.catalogue import load_translator
from hybrid.translation.engine import Engine
from hybrid.translation.translator import Translator

__all__ = ["Engine", "Translator", "load_translator"]
