from overwinter.signals.clocks import StructuralClock


class StructuralEmbedding(StructuralClock):
    """Ages memories by the distance that the context moved."""
