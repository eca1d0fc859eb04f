from ._bipartition import (
    ZERO_DIVISION as ZERO_DIVISION,
    balanced_accuracy as balanced_accuracy,
    example_accuracy as example_accuracy,
    f_measure as f_measure,
    g_mean as g_mean,
    hamming_loss as hamming_loss,
    hierarchical_loss as hierarchical_loss,
    precision as precision,
    recall as recall,
    specificity as specificity,
    subset_accuracy as subset_accuracy,
)
from ._confidence import (
    auc as auc,
    auc_pr as auc_pr,
    log_loss as log_loss,
    mean_average_precision as mean_average_precision,
    mean_interpolated_precision as mean_interpolated_precision,
    mean_squared_error as mean_squared_error,
    root_mean_squared_error as root_mean_squared_error,
)
from ._counts import count_outcomes as count_outcomes
from ._inputs import label_cells as label_cells, mean as mean
from ._objective import (
    MEASURE as MEASURE,
    ROW_MEASURE as ROW_MEASURE,
    Objective as Objective,
    find_objective as find_objective,
)
from ._ranking import (
    average_precision as average_precision,
    coverage as coverage,
    error_set_size as error_set_size,
    is_error as is_error,
    ndcg_at_k as ndcg_at_k,
    one_error as one_error,
    precision_at_k as precision_at_k,
    ranking_loss as ranking_loss,
)
from ._ranks import best_first as best_first, ranks_from_confidences as ranks_from_confidences
from ._registry import (
    AT_K as AT_K,
    MEASURES as MEASURES,
    Measure as Measure,
    find_measure as find_measure,
)
from ._regression import (
    mae as mae,
    max_error as max_error,
    relative_mae as relative_mae,
    relative_rmse as relative_rmse,
    rmse as rmse,
)
