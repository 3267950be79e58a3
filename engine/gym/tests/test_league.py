import pytest

from riposte_gym.league import League


def test_an_unbeaten_opponent_is_met_most_and_a_beaten_one_is_not_forgotten():
    league = League(["spam", "defensive", "defensive", "self"])
    for brain, has_won in [("spam", True), ("defensive", False), ("training/1.onnx", False)]:
        league.record(brain, has_won)
    assert league.win_rates() == {"spam": 1, "defensive": 0, "self": 0}
    assert league.weights(["a", "b"]) == pytest.approx(
        {"spam": 0.25, "defensive": 2.5, "a": 0.25, "b": 0.25}
    )
