"""The figures published by Tran Phu and Nguyen (2021), for display beside the reproduced ones."""

TABLE_1 = {
    "every-pair": (36.6, 15.6, 19.0),
    "bert": (43.7, 25.3, 30.8),
    "richgcn": (55.2, 42.2, 46.6),
}
"""F1 within a sentence, across sentences, and overall."""

TABLE_2 = {"bert": (34.9,), "richgcn": (46.7,)}

TABLE_3 = {
    None: (59.5, 43.3, 48.3),
    "sentence": (55.8, 40.3, 44.9),
    "coreference": (57.2, 37.6, 43.0),
    "span": (49.2, 35.8, 39.5),
    "dependency": (54.1, 39.5, 43.5),
    "context": (57.7, 42.2, 46.9),
    "wordnet": (57.5, 41.5, 46.3),
    "combination": (54.7, 41.1, 44.7),
    "entities": (51.6, 38.7, 42.8),
    "events": (52.0, 38.4, 42.5),
    "full": (53.7, 39.9, 44.3),
    "sparse": (54.6, 40.5, 44.8),
    "regularizer": (56.8, 41.3, 46.3),
}
"""The same three F1 scores, keyed by the ablated part."""

TABLE_4 = {
    ("8", "35"): ("low", 0.0, 47.0),
    ("13", "12"): ("low", 0.0, 42.7),
    ("18", "30"): ("low", 0.0, 28.2),
    ("8", "3"): ("medium", 1.7, 38.0),
    ("13", "41"): ("medium", 0.1, 41.6),
    ("18", "35"): ("medium", 2.8, 50.0),
    ("8", "19"): ("high", 12.4, 54.0),
    ("13", "14"): ("high", 17.1, 50.5),
    ("18", "33"): ("high", 27.2, 53.1),
}
"""The similarity level, the similarity in percent and F1, keyed by source and target topic."""
