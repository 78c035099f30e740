"""Attribution of what the shipped weights were trained on, for `meta.json` and the model card."""

from typing import NamedTuple


class SourceCredit(NamedTuple):
    """A source of text, labels or weights. The attributes are keys of `sources` in `meta.json`."""

    name: str
    author: str
    url: str
    license: str


FIELDS_CREDITS = (
    SourceCredit(
        name="OSHA construction accidents",
        author="US Occupational Safety and Health Administration; collected by safetyhub",
        url="https://github.com/safetyhub/OSHA_Acc",
        license="US government text; none stated for the collection",
    ),
    SourceCredit(
        name="OMIn (FAA incident notes)",
        author="US Federal Aviation Administration; collected by nd-crane",
        url="https://github.com/nd-crane/trusted_ke",
        license="US government text; Apache 2.0",
    ),
    SourceCredit(
        name="Post-mortem summaries",
        author="icco and contributors",
        url="https://github.com/icco/postmortems",
        license="GPL 3.0",
    ),
    SourceCredit(
        name="Cloud Platform incident log",
        author="UK Ministry of Justice",
        url="https://github.com/ministryofjustice/cloud-platform",
        license="MIT",
    ),
    SourceCredit(
        name="2i2c incident reports",
        author="2i2c",
        url="https://github.com/2i2c-org/incident-reports",
        license="BSD 3-Clause",
    ),
    SourceCredit(
        name="E3C Corpus",
        author="Magnini et al.; each case report names its authors",
        url="https://github.com/hltfbk/E3C-Corpus",
        license="CC BY (only the reports with that licence are used)",
    ),
    SourceCredit(
        name="PubMedQA",
        author="Jin et al.",
        url="https://github.com/pubmedqa/pubmedqa",
        license="MIT",
    ),
    SourceCredit(
        name="TAT-QA",
        author="Zhu et al.",
        url="https://github.com/NExTplusplus/TAT-QA",
        license="CC BY 4.0",
    ),
    SourceCredit(
        name="Principles of Economics",
        author="OpenStax",
        url="https://github.com/openstax/osbooks-principles-economics-bundle",
        license="CC BY 4.0",
    ),
    SourceCredit(
        name="XQuAD",
        author="Artetxe et al.; text by Wikipedia contributors",
        url="https://github.com/google-deepmind/xquad",
        license="CC BY-SA 4.0",
    ),
    SourceCredit(
        name="GUM",
        author="Zeldes et al.",
        url="https://github.com/amir-zeldes/gum",
        license=(
            "CC BY 4.0 (academic, court), CC BY-SA 3.0 (bio, voyage), CC BY 2.5 (news, interview); "
            "its licence file lists none for speech, textbook and vlog"
        ),
    ),
    SourceCredit(
        name="WikiText-2",
        author="Merity et al.; text by Wikipedia contributors",
        url="https://github.com/pytorch/examples",
        license="CC BY-SA",
    ),
    SourceCredit(
        name="ABC rural and science news (NLTK's abc)",
        author="Australian Broadcasting Commission",
        url="https://www.nltk.org/nltk_data/",
        license="none stated",
    ),
    SourceCredit(
        name="FairytaleQA",
        author="Xu et al.",
        url="https://github.com/uci-soe/FairytaleQAData",
        license="Apache 2.0",
    ),
)

OTHER_CREDITS = (
    SourceCredit(
        name="TempEval-3",
        author="UzZaman et al.",
        url="https://github.com/CogComp/JointConstrainedLearning",
        license="none stated",
    ),
    SourceCredit(
        name="MATRES",
        author="Ning et al.",
        url="https://github.com/CogComp/JointConstrainedLearning",
        license="none stated",
    ),
    SourceCredit(
        name="SQuAD (text only)",
        author="Rajpurkar et al.; text by Wikipedia contributors",
        url="https://rajpurkar.github.io/SQuAD-explorer/",
        license="CC BY-SA 4.0",
    ),
    SourceCredit(
        name="Python Enhancement Proposals (text only)",
        author="Each proposal names its authors",
        url="https://github.com/python/peps",
        license="mostly public domain",
    ),
    SourceCredit(
        name="ECB+ (text only)",
        author="Cybulska and Vossen",
        url="https://github.com/tommasoc80/EventStoryLine",
        license="CC BY 3.0",
    ),
    SourceCredit(
        name="SemEval-2010 Task 8 (text only)",
        author="Hendrickx et al.",
        url="https://github.com/phosseini/CREST",
        license="CC BY 3.0",
    ),
    SourceCredit(
        name="RoBERTa large (the teacher)",
        author="Liu et al.",
        url="https://huggingface.co/FacebookAI/roberta-large",
        license="MIT",
    ),
    SourceCredit(
        name="all-MiniLM-L12-v2",
        author="Sentence Transformers",
        url="https://huggingface.co/sentence-transformers/all-MiniLM-L12-v2",
        license="Apache 2.0",
    ),
    SourceCredit(
        name="all-MiniLM-L6-v2 (for summaries)",
        author="Sentence Transformers",
        url="https://huggingface.co/sentence-transformers/all-MiniLM-L6-v2",
        license="Apache 2.0",
    ),
    SourceCredit(
        name="en_core_web_sm", author="Explosion", url="https://spacy.io/models/en", license="MIT"
    ),
)

CREDITS = FIELDS_CREDITS + OTHER_CREDITS
