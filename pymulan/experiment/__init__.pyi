from ._report import report_study as report_study
from ._results import StudyResults as StudyResults, load_study as load_study
from ._run import run_study as run_study
from ._significance import (
    FriedmanResult as FriedmanResult,
    NemenyiResult as NemenyiResult,
    friedman_test as friedman_test,
    holm_correction as holm_correction,
    mean_ranks as mean_ranks,
    nemenyi_test as nemenyi_test,
    wilcoxon_test as wilcoxon_test,
)
