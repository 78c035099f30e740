"""The systems of the paper's Table 3: constant and lookup baselines, and the SVMs."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence

from spacy_deci.doc.conjunctions import LABELS, NO_RELATION

from .classifier import PAPER_FEATURE_SETS, extract_features
from .data import Instance, filter_by_task
from .keywords import KeywordScores
from .svm import Hyperparameters, fit_linear_model, tune_hyperparameters

type Labeller = Callable[[Instance], str]
type Systems = dict[str, dict[str, Labeller]]
"""The labellers by system name and task."""

CONSTANT_LABELS = {"temporal": "BEFORE", "causal": "CAUSAL"}

LOOKUP_KEYS: dict[str, Callable[[Instance], Hashable]] = {
    "1st Event": lambda pair: pair.first.lower_,
    "2nd Event": lambda pair: pair.second.lower_,
    "POS Pair": lambda pair: (pair.first.tag_, pair.second.tag_),
    "Inflection Pair": lambda pair: (pair.profile.first.inflection, pair.profile.second.inflection),
}
FEATURE_SETS = {
    "Syntactic": ("syntactic",),
    "Semantic": ("semantic",),
    "All": PAPER_FEATURE_SETS,
    "Profile": ("profile",),
}

TREEBANK_SYSTEMS = ("1st Event", "2nd Event", "POS Pair", "Syntactic", "Semantic", "All")
PROPBANK_SYSTEMS = ("1st Event", "2nd Event", "Inflection Pair", "Semantic", "Profile")


def train_lookup(
    train: Sequence[Instance], task: str, get_key: Callable[[Instance], Hashable]
) -> Labeller:
    """Return a labeller that gives a key its most frequent label, or NO-REL if unseen or tied."""
    label_counts: dict[Hashable, Counter[str]] = defaultdict(Counter)
    for pair in train:
        label_counts[get_key(pair)][pair.labels[task]] += 1

    def predict_label(pair: Instance) -> str:
        counts = label_counts[get_key(pair)]
        modes = [label for label, count in counts.items() if count == max(counts.values())]
        return modes[0] if len(modes) == 1 else NO_RELATION

    return predict_label


class SvmLabeller:
    """A linear SVM for one task.

    get_order: If set, the temporal label that it returns is an additional feature.
    hyperparameters: By default they are tuned on `train`.
    """

    def __init__(
        self,
        train: Sequence[Instance],
        task: str,
        keywords: KeywordScores,
        feature_sets: Sequence[str],
        get_order: Labeller | None = None,
        hyperparameters: Hyperparameters | None = None,
    ) -> None:
        self.task, self.keywords = task, keywords
        self.feature_sets, self.get_order = feature_sets, get_order
        features = list(map(self._extract_features, train))
        labels, documents = [pair.labels[task] for pair in train], [pair.document for pair in train]
        self.hyperparameters = hyperparameters or tune_hyperparameters(features, labels, documents)
        self.model = fit_linear_model(features, labels, self.hyperparameters)

    def _extract_features(self, pair: Instance) -> set[str]:
        features = extract_features(
            (pair.first, pair.second), pair.profile, self.task, self.keywords, self.feature_sets
        )
        return features | {f"temporal={self.get_order(pair)}"} if self.get_order else features

    def __call__(self, pair: Instance) -> str:
        return self.model.predict(self._extract_features(pair))


def train_systems(
    train: Sequence[Instance], keywords: KeywordScores, names: Sequence[str]
) -> Systems:
    """Train the constant baselines, the systems in `names`, and a +Tmp variant of the last one.

    The +Tmp system reads the gold temporal label, or the predicted one for a pair that has none.
    """
    pairs = {task: filter_by_task(train, task) for task in LABELS}
    systems: Systems = {
        "BEFORE": {"temporal": lambda pair: "BEFORE"},
        "CAUSAL": {"causal": lambda pair: "CAUSAL"},
    }
    for name in names:
        systems[name] = {
            task: train_lookup(pairs[task], task, LOOKUP_KEYS[name])
            if name in LOOKUP_KEYS
            else SvmLabeller(pairs[task], task, keywords, FEATURE_SETS[name])
            for task in LABELS
        }
    main_name = names[-1]

    def get_order(pair: Instance) -> str:
        return pair.labels.get("temporal") or systems[main_name]["temporal"](pair)

    with_order = SvmLabeller(
        pairs["causal"], "causal", keywords, FEATURE_SETS[main_name], get_order
    )
    return {**systems, f"{main_name}+Tmp": {"causal": with_order}}
