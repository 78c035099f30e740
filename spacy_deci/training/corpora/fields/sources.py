"""The pinned sources of the Fields corpus, for `fetch`.

Files are downloaded one by one where they are a small part of their repository. A repository
that contributes hundreds of files is downloaded as an archive, to limit the number of requests.
NLTK's `abc` corpus is not listed: `ensure_nltk_data` provides it.
"""

from ..fetch import pin_github

_PER_FILE = (
    ("safetyhub", "OSHA_Acc", "a8a3e80bd4dfa8f5ab752babc499cd3e545602b3"),
    ("nd-crane", "trusted_ke", "135462aee70d38e32e34e5954a5e750c9a1910df"),
    ("ministryofjustice", "cloud-platform", "7f879f3af6cd39f8711ec99ee3b4d2163ff54024"),
    ("2i2c-org", "incident-reports", "ce0a24d67eb0d33e747393ba5bbc7f150ba54719"),
    ("pubmedqa", "pubmedqa", "1cbae8e92f72f20c8d3747cbb3bf5bc53554d997"),
    ("NExTplusplus", "TAT-QA", "870accc41953dcde885aabeb963d94aabdc0fbc3"),
    ("openstax", "osbooks-principles-economics-bundle", "cd31beb103fffbc09cc81ebfe117d8c40cc12d1a"),
    ("google-deepmind", "xquad", "7d30520c717524000f0d9d2f9c10a069acd9d285"),
    ("amir-zeldes", "gum", "72ce5ac14978a324c2fd18d49484e65292cbe316"),
    ("pytorch", "examples", "77f55b912142e11fcfdf5b530231fb9c52f181e8"),
)
_ARCHIVES = (
    ("icco", "postmortems", "f901e76eb5f41ccd62bbb0eb1bbad705acfa8f4c"),
    ("hltfbk", "E3C-Corpus", "8196181eacd5d65828d324dcc63970c503aff5e9"),
    ("uci-soe", "FairytaleQAData", "a24ddc17364666b7c13a425b9970c87368b03417"),
)

FIELDS_SOURCES = (
    *(pin_github(*repository, per_file=True) for repository in _PER_FILE),
    *(pin_github(*repository) for repository in _ARCHIVES),
)
