"""A large base without its top layers, which mostly serve to predict masked words."""

from transformers import AutoModel, AutoTokenizer

from hybrid.hub import fetch_model
from recipes.command import RUNS


def shortened(name: str, layers: int) -> str:
    """The folder of a model with the first `layers` of `name`."""
    folder = RUNS / f"{name.split('/')[-1]}-{layers}"
    if not folder.exists():
        source, unfinished = fetch_model(name).folder, folder.with_suffix(".partial")
        AutoModel.from_pretrained(source, num_hidden_layers=layers, add_pooling_layer=False).save_pretrained(unfinished)
        AutoTokenizer.from_pretrained(source).save_pretrained(unfinished)
        unfinished.rename(folder)
    return str(folder)
