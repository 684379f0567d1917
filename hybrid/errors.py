"""The errors that a user can act on. Each message names the file, the place and the cause."""

from importlib.util import find_spec


class HybridError(Exception):
    """The command prints the message alone and exits with status 2."""


class InputError(HybridError):
    """A file, text or option that cannot be used as given."""


class ArtefactError(HybridError):
    """A stored index, adapter or calibration that is damaged or belongs to something else."""


class ModelError(HybridError):
    """A model that cannot be fetched, loaded or trained."""


class EndpointError(HybridError):
    """An LLM endpoint that cannot be reached, or rejects the key."""


class MissingExtraError(HybridError):
    """An optional dependency that is not installed."""


def require_extra(extra: str, *modules: str) -> None:
    for module in modules:
        if find_spec(module) is None:
            raise MissingExtraError(
                f"This needs the '{extra}' extra ({module} is missing). "
                f'In your clone of hybrid, run: pip install ".[{extra}]"'
            )


def first_line(error: BaseException) -> str:
    """A library's complaint, short enough to quote."""
    return (str(error).strip() or type(error).__name__).splitlines()[0]
