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
from ._lanes import (
    LANES as LANES,
    add as add,
    greater as greater,
    greatest as greatest,
    least as least,
    lesser as lesser,
    load as load,
    spread as spread,
    store as store,
    times as times,
    total as total,
    trailing_zeros as trailing_zeros,
    where_equal as where_equal,
)
from ._matrices import (
    as_dense as as_dense,
    canonical_matrix as canonical_matrix,
    column_ranges as column_ranges,
    first_cell as first_cell,
    read_only as read_only,
    side_by_side as side_by_side,
    stacked as stacked,
    stored_cells as stored_cells,
)
from ._parallel import (
    count_workers as count_workers,
    one_native_thread as one_native_thread,
    parallel_map as parallel_map,
)
from ._parameters import (
    ANYTHING as ANYTHING,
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
    constraints_of as constraints_of,
    integer as integer,
    is_estimator as is_estimator,
    number as number,
    one_of as one_of,
    parameter as parameter,
    seed_of as seed_of,
    with_parameters as with_parameters,
)
from ._rows import Index as Index, Rows as Rows, as_rows as as_rows, column_of as column_of
from ._state import (
    require as require,
    require_indices as require_indices,
    require_offsets as require_offsets,
    require_shape as require_shape,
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
