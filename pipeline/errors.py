"""Failures that a user can fix. Their messages are shown as they stand."""


class PipelineError(Exception):
    pass


class UnusableInputError(PipelineError):
    """The items, labels or options cannot be used."""


class ModelUnavailableError(PipelineError):
    """An encoder could not be downloaded or loaded."""
