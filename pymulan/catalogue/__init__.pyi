from ._as_mulan import as_mulan as as_mulan
from ._classes import own_estimators as own_estimators
from ._expressions import expression_of as expression_of, make_learner as make_learner
from ._history import (
    as_released as as_released,
    identifier_mends as identifier_mends,
    mend_notice as mend_notice,
    mends as mends,
)
from ._model_file import (
    ModelFileError as ModelFileError,
    load_model as load_model,
    save as save,
    untrusted_types as untrusted_types,
)
from ._situation import Situation as Situation
