"""Writes a policy's actor as ONNX, with what it observes and does."""

import json
from typing import Any

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from sb3_contrib import MaskablePPO
from stable_baselines3.common.running_mean_std import RunningMeanStd
from stable_baselines3.common.vec_env import VecNormalize

from .arenas import Observation

OPSET = 17


def _scaling(model: MaskablePPO) -> VecNormalize:
    scaling = model.get_vec_normalize_env()
    assert scaling
    return scaling


def _actor(model: MaskablePPO) -> torch.nn.Sequential:
    return torch.nn.Sequential(*model.policy.mlp_extractor.policy_net, model.policy.action_net)


def scores(model: MaskablePPO, observations: Observation) -> Observation:
    """What PyTorch gives, by the policy's own forward pass."""
    scaled = np.asarray(_scaling(model).normalize_obs(observations))
    with torch.no_grad():
        latent = model.policy.mlp_extractor.forward_actor(torch.from_numpy(scaled))
        logits: Observation = model.policy.action_net(latent).numpy()
    return logits


def to_onnx(model: MaskablePPO, interface: dict[str, Any]) -> bytes:
    """The graph is written out here, since PyTorch's exporter needs more packages."""
    layers, scaling = _actor(model), _scaling(model)
    assert isinstance(scaling.obs_rms, RunningMeanStd)
    constants = {
        "mean": scaling.obs_rms.mean,
        "deviation": np.sqrt(scaling.obs_rms.var + scaling.epsilon),
        "least": -scaling.clip_obs,
        "most": scaling.clip_obs,
    }
    weights = [
        numpy_helper.from_array(np.array(it, np.float32), name) for name, it in constants.items()
    ]
    nodes = [
        helper.make_node("Sub", ["observations", "mean"], ["centred"]),
        helper.make_node("Div", ["centred", "deviation"], ["scaled"]),
        helper.make_node("Clip", ["scaled", "least", "most"], ["hidden_0"]),
    ]
    names = [*(f"hidden_{it}" for it in range(len(layers))), "scores"]
    for index, layer in enumerate(layers):
        own = [
            numpy_helper.from_array(it.detach().numpy(), f"{name}_{index}")
            for name, it in layer.named_parameters()
        ]
        inputs = [names[index], *(it.name for it in own)]
        if isinstance(layer, torch.nn.Linear):
            nodes.append(helper.make_node("Gemm", inputs, [names[index + 1]], transB=1))
        else:
            nodes.append(helper.make_node(type(layer).__name__, inputs, [names[index + 1]]))
        weights += own

    def table(name: str, *lists: str) -> onnx.ValueInfoProto:
        width = sum(len(interface[it]) for it in lists)
        return helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, ["batch", width])

    ends = [table("observations", "observations")], [table("scores", "movements", "skills")]
    graph = helper.make_graph(nodes, "policy", *ends, weights)
    whole = helper.make_model_gen_version(graph, opset_imports=[helper.make_opsetid("", OPSET)])
    helper.set_model_props(whole, {"riposte": json.dumps(interface)})
    onnx.checker.check_model(whole)
    return bytes(whole.SerializeToString())
