from ._clustering_based import Centres as Centres, ClusteringBased as ClusteringBased
from ._hmc import HMC as HMC, Node as Node
from ._homer import HOMER as HOMER
from ._mlcssp import MLCSSP as MLCSSP
from ._rakel import RAkEL as RAkEL, RAkELd as RAkELd
from ._subset_ensemble import EnsembleOfSubsetLearners as EnsembleOfSubsetLearners
from ._subset_learner import SubsetLearner as SubsetLearner
