from ._conversion import from_weka as from_weka
from ._conversion import to_weka as to_weka
from ._errors import WekaError as WekaError
from ._estimators import WekaClassifier as WekaClassifier
from ._estimators import WekaRegressor as WekaRegressor
from ._jvm import start_jvm as start_jvm
from ._models import WekaModels as WekaModels
