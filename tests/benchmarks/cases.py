"""The learners and data that the comparisons with Weka share, bounded so that Weka finishes."""

import pymulan as pm

BASES = ("J48", "NaiveBayes", "SMO")
METHODS = ("BinaryRelevance", "LabelPowerset", "RandomLabel")

_MEMBERS = 5
_ENRON_LABEL_STEP = 5

BOUNDS = (
    f"On every side, RandomLabel has {_MEMBERS} members, and BinaryRelevance and LabelPowerset "
    f"get every {_ENRON_LABEL_STEP}th label of enron. `--full` lifts both bounds."
)


def add_choices(parser, methods, datasets, more_bases=()):
    parser.add_argument("--methods", nargs="+", choices=methods, default=methods)
    parser.add_argument("--bases", nargs="+", choices=BASES + more_bases, default=BASES)
    parser.add_argument("--datasets", nargs="+", metavar="NAME", default=datasets)
    parser.add_argument("--full", action="store_true", help="all members and labels; slow in Weka")


def learner_of(method, base, full):
    if method == "RandomLabel":
        return pm.RandomLabel(base, n_models=None if full else _MEMBERS, threshold=0.2)
    return pm.as_mulan(getattr(pm, method)(base))


def split_of(method, name, full):
    """The given training and test sets."""
    parts = [pm.load(name, split=split) for split in ("train", "test")]
    if name == "enron" and method != "RandomLabel" and not full:
        return [part.select_labels(range(0, part.n_labels, _ENRON_LABEL_STEP)) for part in parts]
    return parts
