"""What all routes share, as plain ASGI: access, limits, request ids, metrics, logs and errors."""
