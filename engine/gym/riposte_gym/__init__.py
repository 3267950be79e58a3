"""Riposte's duels as learning environments. Each runs the `riposte` program, or `$RIPOSTE`."""

from .arenas import RiposteError
from .gymnasium_env import DuelEnv, DuelVectorEnv
from .pettingzoo_env import DuelParallelEnv

__all__ = ["DuelEnv", "DuelParallelEnv", "DuelVectorEnv", "RiposteError"]
