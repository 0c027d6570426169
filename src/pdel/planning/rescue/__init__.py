"""The poster's ambulance world, its agents and its experiment."""

from pdel.planning.rescue.experiment import Comparison, Episode, compare, play
from pdel.planning.rescue.factored import FactoredBelief
from pdel.planning.rescue.world import World, ambulance_problem

__all__ = ["Comparison", "Episode", "FactoredBelief", "World", "ambulance_problem", "compare", "play"]
