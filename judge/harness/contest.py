from judge.harness.scorer import Scores as Scores
