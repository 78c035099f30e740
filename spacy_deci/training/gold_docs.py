"""Gold Docs from the rows of the Fields corpus."""

from itertools import chain

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..doc.annotated import Annotated
from ..doc.links import CausalLink, NonfactualLink
from ..doc.storage import get_offsets
from ..util.errors import DeciError
from .corpora.fields import FieldsRow


def convert_row(nlp: Language, row: FieldsRow) -> Doc:
    """Convert `row` to a gold Doc, expanding its offsets to token boundaries.

    Of two links between the same tokens, a factual one takes precedence, and then the first.
    """
    doc = nlp.make_doc(row.text)

    def make_span(start: int, end: int) -> Span:
        if not (span := doc.char_span(start, end, alignment_mode="expand")):
            raise DeciError(f"{row.id} has no token from character {start} to {end}.")
        return span

    links: dict[object, CausalLink | NonfactualLink] = {}
    for link in sorted(row.links, key=lambda link: link.certainty not in CausalLink.certainties):
        link_type = CausalLink if link.certainty in CausalLink.certainties else NonfactualLink
        converted = link_type(
            make_span(*link.cause.head),
            make_span(*link.effect.head),
            kind=link.kind,
            certainty=link.certainty,  # type: ignore[arg-type]
            signal=link.signal and make_span(*link.signal),
            cause_phrase=make_span(link.cause.start, link.cause.end),
            effect_phrase=make_span(link.effect.start, link.effect.end),
        )
        if converted.pair[0] != converted.pair[1]:
            links.setdefault(converted.pair, converted)
    doc._.causal_links = [link for link in links.values() if isinstance(link, CausalLink)]
    doc._.nonfactual_links = [link for link in links.values() if isinstance(link, NonfactualLink)]
    ends = chain.from_iterable(link.ends for link in links.values())
    events = {get_offsets(end): end for end in ends}
    doc.spans["events"] = sorted(events.values())
    if row.chains is not None:
        keys = ([get_offsets(make_span(*head)) for head in heads] for heads in row.chains)
        chains = [[events.pop(key) for key in group if key in events] for group in keys]
        doc._.event_chains = [mentions for mentions in chains if len(mentions) > 1]
    doc._.annotated = Annotated(name=row.id, topic=row.field, all_events=False)
    return doc
