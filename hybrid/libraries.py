"""Imports of libraries that need a setting first."""

import os
from typing import Any


def private_onnxruntime() -> Any:
    """ONNX Runtime with its telemetry off. The variable is read once, on import; Windows needs the call."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    return onnxruntime


def quiet_transformers() -> Any:
    """transformers without its loading bars and its reports on unused weights."""
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    return transformers
