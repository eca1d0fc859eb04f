from ._expressions import make_learner as make_learner
from ._persistence import ModelFileError as ModelFileError
from ._persistence import load_model as load_model
from ._persistence import save as save
from .catalogue import *
from .classifier import *
from .data import *
from .evaluation import *
from .experiment import *
from .interop import *
from .miml import *
from .regressor import *
from .sampling import *
from .selection import *
from .singlelabel import *

__version__: str
