"""The two XML formats: CAT, as in EventStoryLine and Causal-TimeBank, and TimeML."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from ...doc.annotated import Annotated, Pair
from ..discovery import get_suffix
from ..problems import format_location
from .builder import GoldBuilder
from .cat import build_doc, parse_cat
from .context import ReaderContext, get_document_name
from .timeml import EARLIER, LATER, get_link_ends, read_timeml
from .xml import parse_xml

LINK_TAGS = ("CLINK", "PLOT_LINK", "TLINK")
UNUSED_TIMEML_TAGS = ("TIMEX3", "SIGNAL", "C-SIGNAL", "SLINK", "ALINK")


def read_xml(path: Path, context: ReaderContext) -> Iterator[GoldBuilder]:
    is_timeml = get_suffix(path) == ".tml" or parse_xml(path)[0].tag.lower() == "timeml"
    yield (_convert_timeml if is_timeml else _convert_cat)(path, context)


def _convert_cat(path: Path, context: ReaderContext) -> GoldBuilder:
    cat = parse_cat(path)
    doc, events = build_doc(context.blank.vocab, cat, Counter())
    builder = GoldBuilder(doc, format_location(path), path.name.split(".")[0])
    for id_, event in cat.events.items():
        builder.add_event(id_, events.get(event.key))
        builder.count_ignored("event", "on no word", total=event.key not in events)
    builder.count_ignored("markable", "not an event mention", total=len(cat.others))
    ordered: list[Pair] = []
    for tag, sources, targets, label, line in cat.relations:
        if tag.endswith("_COREF"):
            mentions = [id_ for id_ in sources if id_ not in cat.others]
            builder.add_chain(mentions, line)
            builder.count_ignored(tag, "not between events", line, total=not mentions)
        elif tag not in LINK_TAGS:
            builder.count_ignored(tag, line=line)
        elif len(sources) != 1 or len(targets) != 1:
            message = f"this {tag} is dangling: it needs one source and one target"
            builder.report_problem(message, line)
        elif cat.others.isdisjoint([*sources, *targets]):
            _add_link(builder, ordered, (sources[0], targets[0]), tag, label, line)
        else:
            builder.count_ignored(tag, "not between two events", line)
    builder.annotated = Annotated(ordered=ordered)
    return builder


def _convert_timeml(path: Path, context: ReaderContext) -> GoldBuilder:
    timeml, (root, lines) = read_timeml(path, context.tokenize, Counter()), parse_xml(path)
    builder = GoldBuilder(timeml.doc, format_location(path), get_document_name(path))
    for key, event in [*enumerate(timeml.doc.spans["events"]), *timeml.instances.items()]:
        builder.add_event(key, event)
    omitted = {event.get("eid") for event in root.iter("EVENT")} - timeml.instances.keys()
    builder.count_ignored("EVENT", "empty, or outside <TEXT>", total=len(omitted))
    omitted |= {x.get("eiid") for x in root.iter("MAKEINSTANCE") if x.get("eventID") in omitted}
    ordered: list[Pair] = []
    for element in root.iter():
        tag, line, (source, target) = element.tag, lines[element], get_link_ends(element)
        if tag in UNUSED_TIMEML_TAGS:
            builder.count_ignored(tag, line=line)
        elif tag in LINK_TAGS and source and target and omitted.isdisjoint((source, target)):
            _add_link(builder, ordered, (source, target), tag, element.get("relType", ""), line)
        elif tag in LINK_TAGS:
            builder.count_ignored(tag, "not between two events", line)
    builder.annotated = Annotated(ordered=ordered)
    return builder


def _add_link(
    builder: GoldBuilder,
    ordered: list[Pair],
    keys: tuple[str, str],
    tag: str,
    label: str,
    line: int,
) -> None:
    """Add a causal or temporal link. A TLINK's pair is appended to `ordered`, since these formats
    leave the order of all other pairs unknown."""
    if tag != "TLINK":
        is_directed = tag == "CLINK" or label in ("PRECONDITION", "FALLING_ACTION")
        keys = keys[::-1] if label == "FALLING_ACTION" else keys
        builder.add_causal_link(keys, line, is_directed=is_directed)
    elif pair := builder.find_pair(*keys, line):
        ordered.append(pair)
        if label in (*EARLIER, "CONTAINS", *LATER):
            builder.add_temporal_link(pair[::-1] if label in LATER else pair, line)
