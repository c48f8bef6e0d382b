"""The pages at `/`: static files that call the public API."""
