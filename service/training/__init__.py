"""From a job request to a stored model: what is refused, what is loaded, and what the user is told."""

from service.training.request import JobRequest
from service.training.resolving import resolve
from service.training.running import run
from service.training.saving import Trained, save

__all__ = ["JobRequest", "Trained", "resolve", "run", "save"]
