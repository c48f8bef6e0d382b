"""Training jobs as clients see them: submitted, polled, cancelled and deleted."""
