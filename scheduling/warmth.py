"""Work that a long-lived process does as it starts, so that its first runs are not late."""

import gc

from scheduling.shapes import Spec


def warm_up(*specs: type[Spec]) -> None:
    for spec in specs:
        spec.model_rebuild()
    # What is loaded by now lives for ever, and a full collection would look through all of it.
    gc.freeze()
    gc.set_threshold(20_000)
