"""The Open Inference Protocol over REST, with its extension for binary tensors."""
