from ._comparison import Predictions as Predictions
from ._evaluator import DEFAULTS as DEFAULTS
from ._evaluator import Evaluator as Evaluator
from ._results import Evaluation as Evaluation
from ._results import MultipleEvaluation as MultipleEvaluation
from ._results import four_decimals as four_decimals
from ._scorer import Scorer as Scorer
from ._scorer import scorer as scorer
