from overwinter.signals.clocks import Clock, Moment


class SimilarityOnly(Clock):
    """A control: nothing ages, so compaction goes by similarity alone."""

    def tick(self, before: Moment, after: Moment) -> float:
        return 0.0
