from ._bag_kernel import ExactMap as ExactMap
from ._bags import Bags as Bags
from ._boost import MIMLBoost as MIMLBoost
from ._chains import ECCMIMLSVMPlus as ECCMIMLSVMPlus, ELDCTMIMLSVMPlus as ELDCTMIMLSVMPlus
from ._instance_kernel import ColumnGroup as ColumnGroup, InstanceKernel as InstanceKernel
from ._instance_svms import M3MIML as M3MIML, SISLMIML as SISLMIML
from ._links import Chains as Chains, Link as Link
from ._long_table import bags_from_frame as bags_from_frame
from ._mimlsvm import MIMLSVM as MIMLSVM
from ._mimlsvm_plus import MIMLSVMPlus as MIMLSVMPlus
from ._mimlsvm_plus_cv import MIMLSVMPlusCV as MIMLSVMPlusCV
from ._multitask import EMIMLSVMPlus as EMIMLSVMPlus
from ._neighbours import MarkovMIML as MarkovMIML, MIMLkNN as MIMLkNN
from ._nystroem import InstanceVectors as InstanceVectors, NystroemMap as NystroemMap
from ._pairwise import bag_kernel as bag_kernel, hausdorff_distances as hausdorff_distances
from ._preprocessing import Preprocessing as Preprocessing
from ._rbf import MIMLRBF as MIMLRBF
from ._summary import BagSummary as BagSummary
from ._svm import LinearScores as LinearScores
