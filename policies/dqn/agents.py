"""The three agents. Each takes `model`, a folder that `edgesim train` wrote, and `fine_tune`."""

from pathlib import Path

from edgesim import Lesson

from .acting import TwoLevelDQN
from .networks import Vector, cnn, pair_network
from .practice import Practice

MODELS = Path(__file__).parent / "models"


class HFLDQN(TwoLevelDQN):
    """The paper's federated agent: several HDQNs, trained apart and merged after each round."""

    gateway_network, node_network = cnn("gateway"), cnn("node")
    shipped_model = MODELS / "hfl-dqn"

    @classmethod
    def practise(cls, lesson: Lesson) -> dict[str, Vector]:
        return Practice(cls, lesson, in_stages=True).run()


class HDQN(HFLDQN):
    """The paper's single agent: a CNN picks the cluster, and another the node."""

    federated = False
    shipped_model = MODELS / "hdqn"


class PairDQN(TwoLevelDQN):
    """Our federated agent for systems of any size: it learns a correction to each pair's estimated cost."""

    gateway_network, node_network = pair_network("gateway"), pair_network("node")
    shipped_model = MODELS / "pair-dqn"

    @classmethod
    def practise(cls, lesson: Lesson) -> dict[str, Vector]:
        return Practice(cls, lesson, in_stages=False).run()
