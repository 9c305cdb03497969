from overwinter.signals.clocks import StepClock


class WallClock(StepClock):
    """Ages every memory by 1 a step."""
