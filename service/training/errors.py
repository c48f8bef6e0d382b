"""Why a job request cannot work on its dataset. The engine refuses options that contradict each other."""

from service.errors import Invalid


class UnknownColumn(Invalid):
    code = "unknown_column"


class ConflictingColumns(Invalid):
    code = "conflicting_columns"


class NoFeatures(Invalid):
    code = "no_features"


class TooManyLevels(Invalid):
    code = "too_many_levels"


class InvalidTarget(Invalid):
    code = "invalid_target"


class AmbiguousTask(Invalid):
    code = "ambiguous_task"


class NeedsClasses(Invalid):
    code = "needs_classes"


class TooManyClasses(Invalid):
    code = "too_many_classes"


class UnknownLabel(Invalid):
    code = "unknown_label"


class InvalidWeights(Invalid):
    code = "invalid_weights"


class InvalidFolds(Invalid):
    code = "invalid_folds"


class NoLabelledRows(Invalid):
    code = "no_labelled_rows"
