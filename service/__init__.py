"""The HTTP service: one folder for each resource."""
