"""Failures that a user can fix. Their messages are shown unchanged."""


class PipelineError(Exception):
    pass


class UnusableInputError(PipelineError):
    """The inputs, labels or options cannot be used."""


class ModelUnavailableError(PipelineError):
    """An encoder could not be downloaded or loaded."""
