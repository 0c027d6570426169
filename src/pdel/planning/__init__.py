"""Learn the teammates, then best-respond (Allen-Williams and Jennings)."""

from pdel.planning.belief import Belief, ImpossibleObservation, Model
from pdel.planning.formats.problems import load, parse
from pdel.planning.formats.teammates import load_machines
from pdel.planning.joint import JointPlan, best_joint_policy
from pdel.planning.machines import Machine, Strategy, all_machines
from pdel.planning.problem import Problem
from pdel.planning.response import Plan, best_response

__all__ = [
    "Belief",
    "ImpossibleObservation",
    "JointPlan",
    "Machine",
    "Model",
    "Plan",
    "Problem",
    "Strategy",
    "all_machines",
    "best_joint_policy",
    "best_response",
    "load",
    "load_machines",
    "parse",
]
