"""The value of pomdp-py's own tiger problem by its exact value function, and the seconds that it took."""

import sys
import time

from pomdp_py.algorithms.value_function import value
from pomdp_py.problems.tiger.tiger_problem import TigerProblem

agent = TigerProblem.create(obs_noise=0.15).agent
spaces = (
    agent.transition_model.get_all_states(),
    agent.policy_model.get_all_actions(),
    agent.observation_model.get_all_observations(),
)
models = agent.transition_model, agent.observation_model, agent.reward_model

began = time.perf_counter()
print(value(agent.belief, *map(list, spaces), *models, 0.95, horizon=int(sys.argv[1])))
print(time.perf_counter() - began)
