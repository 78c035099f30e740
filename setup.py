from setuptools import find_packages, setup

FACTORIES = {
    "factories": [
        "deci_normalizer",
        "sentence_breaks",
        "deci_restorer",
        "deci_transformer",
        "entity_coref",
        "word_senses",
        "deci_event_detector",
        "deci_event_causality",
        "deci_event_coref",
        "deci_event_order",
        "deci_cleanup",
    ],
    "research_factories": [
        "conjoined_events",
        "tuned_transformer",
        "gloss_senses",
        "frozen_transformer",
        "causal_statements",
        "event_detector",
        "event_coref",
        "event_order",
        "event_causality",
    ],
}

ARCHITECTURES = "research.pairwise.components.architectures"

# spaCy looks a registered function up by its entry point's name, and imports it only then.
REGISTRIES = {
    "spacy_architectures": {
        "LinkScorer.v1": "components.head_models:build_link_scorer",
        "WordClassifier.v1": "components.head_models:build_word_classifier",
        "PairClassifier.v1": "components.head_models:build_pair_classifier",
        "EventDetector.v1": f"{ARCHITECTURES}:build_event_detector",
        "EventCoref.v1": f"{ARCHITECTURES}:build_event_coref",
        "EventOrder.v1": f"{ARCHITECTURES}:build_event_order",
        "RichGCN.v1": f"{ARCHITECTURES}:build_rich_gcn",
        "PaperRichGCN.v1": "research.richgcn.architecture:build_paper_rich_gcn",
    },
    "spacy_readers": {
        "Corpus.v1": "research.pairwise.training.reader:create_reader",
        "ParsedCorpus.v1": "training.reader:create_reader",
    },
    "spacy_callbacks": {"step_recorder.v1": "training.loop:make_step_recorder"},
    "spacy_tokenizers": {"Tokenizer.v1": "features.tokenizer:make_tokenizer"},
    "spacy_scorers": {
        "event_scorer.v1": "components.scorers:make_event_scorer",
        "chain_scorer.v1": "components.scorers:make_chain_scorer",
        "order_scorer.v1": "components.scorers:make_order_scorer",
        "link_scorer.v1": "components.scorers:make_link_scorer",
    },
    "spacy_misc": {"rule_ranker.v1": "components.entity_coref:make_rule_ranker"},
}

CONJOINED = ["scikit-learn>=1.5", "matplotlib>=3.8"]  # to train conjoined_events, not to run it
DASK = ["distributed>=2025.1"]
TRAIN = ["openpyxl>=3.1"]  # to read the training corpora
GPU = ["cupy-cuda13x>=14; sys_platform != 'darwin'"]  # for the CUDA version of PyPI's torch
TESTS = ["hypothesis", "pytest", "pytest-xdist", "selenium"]
CHECKS = [
    "import-linter",
    "mypy",
    "ruff",
    "types-psutil",
    "types-PyYAML",
    "types-requests",
    "types-tqdm",
]

setup(
    name="spacy-deci",
    version="0.2.0",
    description="A spaCy pipeline that finds which event caused which in English text",
    long_description=open("README.md", encoding="utf-8").read(),  # noqa: SIM115
    long_description_content_type="text/markdown",
    license="MIT",
    python_requires=">=3.15",
    packages=find_packages(include=["spacy_deci*"]),
    package_data={
        "spacy_deci": ["py.typed", "weights/**/*"],
        "spacy_deci.analysis": ["equivalents.txt", "thesaurus.json.gz"],
        "spacy_deci.research.bethard2008": ["model.json.gz"],
        "spacy_deci.training.corpora": ["checksums/*"],
        "spacy_deci.views": ["templates/**/*"],
        "spacy_deci.training.finetuning": ["replay.txt"],
        "spacy_deci.research.pairwise.training": ["finetune.cfg"],
        "spacy_deci.training.corpora.fields": ["reserved_accidents.txt"],
        "spacy_deci.features.wordnet": ["tables.npz", "LICENSE"],
    },
    install_requires=[
        "spacy>=3.8.7,<3.9",
        "spacy-transformers>=2.0.3,<3",
        "transformers>=5,<6",
        "tokenizers>=0.22",
        "torch>=2.6,<3",
        "coreferee~=1.5.0",  # entity_coref touches its internals
        "nltk>=3.5",  # spacy-wordnet needs a release below 3.6
        "networkx>=3",
        "numpy>=1.26",
        "safetensors>=0.4",
        "requests>=2.31",
        "tqdm>=4.60",
        "typer>=0.12",
        "build>=1",
        "installer>=0.7",
        "setuptools>=70.1",  # builds a pipeline's wheel
        "huggingface-hub>=1",
        "filelock>=3.12",
        "jinja2>=3.1",
        "platformdirs>=4",
        "pydantic>=2.12,<3",
        "joblib>=1.6",
        "psutil>=7",
        "pyarrow>=27",
        "pypdfium2>=5.16,<6",
        "pyromark>=0.10.3",
        "python-calamine>=0.12",
        "python-docx>=1.2,<2",
        "pyyaml>=6",
        "selectolax>=1.0.2",
        "pandas>=3.1",
        "scipy>=1.18",
        "threadpoolctl>=3.6",
        "xlsxwriter>=3.3.8",
        "rich>=13",
        "wrapt>=1.15",
    ],
    extras_require={
        "spacy-wordnet": ["spacy-wordnet==0.1.0"],
        "conjoined": CONJOINED,
        "dask": DASK,
        "gpu": GPU,
        "train": TRAIN,
        "dev": [*CONJOINED, *DASK, *TRAIN, *TESTS, *CHECKS],
    },
    entry_points={
        "console_scripts": ["deci = spacy_deci.cli:main"],
        "spacy_factories": [
            f"{name} = spacy_deci.{module}:make_{name}"
            for module, names in FACTORIES.items()
            for name in names
        ],
        **{
            group: [f"spacy_deci.{name} = spacy_deci.{target}" for name, target in entries.items()]
            for group, entries in REGISTRIES.items()
        },
    },
)
