"""The REST API and the web page."""

from hybrid.errors import require_extra

require_extra("web", "fastapi", "fastapi_offline", "python_multipart", "uvicorn")
