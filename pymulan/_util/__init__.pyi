from ._compiled import (
    compiled as compiled,
    hot_subroutine as hot_subroutine,
    inlined as inlined,
    subroutine as subroutine,
    uncounted as uncounted,
)
from ._csv_text import (
    csv_text as csv_text,
    text_cell as text_cell,
    unguarded as unguarded,
    write_csv as write_csv,
)
from ._files import (
    PathLike as PathLike,
    atomic_path as atomic_path,
    atomic_paths as atomic_paths,
    protect_inputs as protect_inputs,
)
from ._java_random import (
    JavaRandom as JavaRandom,
    next_below as next_below,
    next_real as next_real,
    seeded_state as seeded_state,
    shuffle as shuffle,
)
from ._parallel import count_workers as count_workers, parallel_map as parallel_map
from ._parameters import (
    CLASSIFIER as CLASSIFIER,
    FLAG as FLAG,
    JOBS as JOBS,
    LEARNER as LEARNER,
    NONE as NONE,
    POSITIVE as POSITIVE,
    REGRESSOR as REGRESSOR,
    SEED as SEED,
    SEQUENCE as SEQUENCE,
    Constraint as Constraint,
    check_parameters as check_parameters,
    check_value as check_value,
    integer as integer,
    is_estimator as is_estimator,
    number as number,
    one_of as one_of,
)
from ._suggestions import nearest as nearest, unknown as unknown
from ._typing import (
    Array as Array,
    Bools as Bools,
    Estimator as Estimator,
    Floats as Floats,
    Ints as Ints,
    Matrix as Matrix,
)
