"""Saves classifiers in C5.0's format, so that its readers can use them too."""

from c45py import __version__
from c45py._kernels.tree_file import TreeFileWriter
from c45py.data.schema import Schema
from c45py.data.values import spell_number
from c45py.models.classifier import Classifier
from c45py.models.ensemble import members_of
from c45py.models.tree import Tree

FORMAT = 1


def model_file(classifier: Classifier, schema: Schema, with_costs: bool) -> bytes:
    members = members_of(classifier)
    # Readers take the epoch of timestamps from the last ten characters of this line.
    lines = [f'id="c45py {__version__} format {FORMAT} {schema.today}"'.encode()]
    if with_costs:
        lines.append(b'costs="1"')
    lines += [
        b"att=%b elts=%b" % (_quote(attribute.name), b",".join(map(_quote, attribute.values)))
        for attribute in schema.attributes
        if attribute.room and attribute.values
    ]
    lines.append(b'entries="%d"\n' % len(members))
    return b"".join([b"\n".join(lines), *(_entry(member, schema) for member in members)])


def _quote(text: str) -> bytes:
    return b'"%b"' % text.replace("\\", "\\\\").replace('"', '\\"').encode()


def _entry(tree: Classifier, schema: Schema) -> bytes:
    assert isinstance(tree, Tree)
    cuts = {node: f' cut="{spell_number(cut)}"'.encode() for node, _, cut in tree.thresholds()}
    return TreeFileWriter(tree, schema, _quote, cuts).write()
