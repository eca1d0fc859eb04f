from ._evaluator import DEFAULTS as DEFAULTS, Evaluator as Evaluator
from ._results import (
    Evaluation as Evaluation,
    MultipleEvaluation as MultipleEvaluation,
    four_decimals as four_decimals,
)
from ._scorer import Scorer as Scorer, scorer as scorer
