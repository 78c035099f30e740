"""The attributes `doc._.event_chains` and `doc._.entity_chains`: coreference chains."""

from collections.abc import Hashable, Iterable
from functools import partial
from itertools import pairwise

from spacy.tokens import Doc, Span

from ..util.errors import DeciError
from .storage import get_offsets, pack_span, read_blocks, unpack_span, write_block

EVENT_BLOCK, ENTITY_BLOCK = "deci_event_chains", "deci_entity_chains"


def get_chains(name: str, doc: Doc) -> list[list[Span]] | None:
    """Return the chains in the block `name`, or None if they were never set."""
    blocks = read_blocks(doc, name)
    if not blocks:
        return None
    chains = []
    seen = set()
    for origin, block in blocks:
        for mentions in block:
            chain = []
            for span in (unpack_span(doc, origin, mention) for mention in mentions):
                if span is not None and get_offsets(span) not in seen:
                    seen.add(get_offsets(span))
                    chain.append(span)
            if len(chain) >= min(len(mentions), 2):
                chains.append(chain)
    return chains


def set_chains(name: str, doc: Doc, chains: Iterable[Iterable[Span]] | None) -> None:
    """Store `chains` in the block `name`. A mention can be in only one chain."""
    if chains is None:
        write_block(doc, name, None)
        return
    block = [[pack_span(doc, span) for span in chain] for chain in chains]
    seen = set()
    for start, end, text, *_ in (mention for chain in block for mention in chain):
        if (start, end) in seen:
            raise DeciError(f"The mention {text!r} at character {start} is in the chains twice.")
        seen.add((start, end))
    write_block(doc, name, [chain for chain in block if chain])


def merge_groups[T: Hashable](groups: Iterable[Iterable[T]]) -> list[set[T]]:
    """Merge the groups that share a member, and drop singletons.

    This is a union-find, because importing networkx would delay the first call of the pipeline.
    """
    group_by_member: dict[T, set[T]] = {}
    for members in groups:
        for pair in pairwise(members):
            first, second = (group_by_member.setdefault(member, {member}) for member in pair)
            if first is not second:
                smaller, larger = sorted((first, second), key=len)
                larger |= smaller
                group_by_member.update(dict.fromkeys(smaller, larger))
    distinct = {id(group): group for group in group_by_member.values()}
    return [group for group in distinct.values() if len(group) > 1]


for _name, _block in (("event_chains", EVENT_BLOCK), ("entity_chains", ENTITY_BLOCK)):
    Doc.set_extension(
        _name,
        getter=partial(get_chains, _block),
        setter=partial(set_chains, _block),
        force=True,
    )
