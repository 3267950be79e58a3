"""Takes the numbers out of a `checkpoint.zip`, Stable-Baselines3's format, and runs no pickle."""

import base64
import io
import itertools
import json
import pickletools
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np
from numpy.typing import NDArray

from .checkpoint import MOMENTS, SCALED, STATISTICS, Checkpoint, Stage


def _tensors(saved: bytes) -> list[NDArray[Any]]:
    """`torch.save` writes a zip, with each tensor's bytes in a file that is numbered in order."""
    with ZipFile(io.BytesIO(saved)) as archive:
        count = sum(name.startswith("archive/data/") for name in archive.namelist())
        return [np.frombuffer(archive.read(f"archive/data/{it}"), "<f4") for it in range(count)]


def _literals(pickled: bytes) -> list[NDArray[Any]]:
    """The floats and arrays in a pickle. `genops` only lists its instructions."""
    found: list[NDArray[Any]] = []
    for _, argument, _ in pickletools.genops(pickled):
        if isinstance(argument, float):
            found.append(np.array(argument))
        elif isinstance(argument, bytes | bytearray):
            found.append(np.frombuffer(argument, "<f8"))
    return found


def read_zip(path: Path) -> Checkpoint:
    with ZipFile(path) as archive:
        data = json.loads(archive.read("data"))
        weights = _tensors(archive.read("policy.pth"))
        moments = _tensors(archive.read("policy.optimizer.pth"))
    arrays = {f"weights.{index}": it for index, it in enumerate(weights)}
    for index, moment in enumerate(moments):
        parameter, kind = divmod(index, len(MOMENTS))
        arrays[f"{MOMENTS[kind]}.{parameter}"] = moment
    names = [f"{scaled}.{name}" for scaled, name in itertools.product(SCALED, STATISTICS)]
    scaling = _literals(base64.b64decode(data["scaling"][":serialized:"]))
    if len(scaling) != len(names):
        raise ValueError("its scaling is not as Riposte writes it")
    arrays.update(zip(names, scaling, strict=True))
    return Checkpoint(int(data["num_timesteps"]), Stage({}, 0, 0), arrays)
