"""A learner's opponents. It meets those most often that it beats least."""

from collections import Counter, deque
from collections.abc import Sequence
from pathlib import PurePosixPath

# Over how many episodes an opponent's win rate is taken.
WINDOW = 100
# The weight that a beaten opponent keeps, so that it is not forgotten. An unbeaten one has 1 more.
FLOOR = 0.25


def label(opponent: str) -> str:
    """What an opponent is called, without its folder and its extension."""
    return PurePosixPath(opponent).name.removesuffix(".onnx").removesuffix(".tree.json")


class League:
    def __init__(self, opponents: Sequence[str]) -> None:
        """Each is a brain's file or `self`. One that is named twice weighs twice as much."""
        self._shares = Counter(opponents)
        self._wins: dict[str, deque[bool]] = {it: deque(maxlen=WINDOW) for it in self._shares}

    def record(self, brain: str, has_won: bool) -> None:
        self._wins[brain if brain in self._wins else "self"].append(has_won)

    def win_rates(self) -> dict[str, float]:
        """Against those that it has met."""
        return {name: sum(wins) / len(wins) for name, wins in self._wins.items() if wins}

    def weights(self, snapshots: Sequence[str]) -> dict[str, float]:
        """By brain. The snapshots share the weight of `self`."""
        rates = self.win_rates()
        weights: dict[str, float] = {}
        for name, share in self._shares.items():
            brains = snapshots if name == "self" else [name]
            # It wins about half against itself however good it is, which shows no weakness.
            need = 0.25 if name == "self" else 1 - rates.get(name, 0)
            weights |= dict.fromkeys(brains, share * (FLOOR + need) / len(brains))
        return weights
