"""The recipe for hybrid/pretrained/. Run it with scripts/rebuild-model."""
