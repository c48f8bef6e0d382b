"""The `prunery train` command: a thin client of the HTTP API."""
