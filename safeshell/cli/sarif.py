"""Findings as SARIF 2.1.0, the format that code scanning services read."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from safeshell import __version__
from safeshell.base.verdict import Finding
from safeshell.known.rules import RULES

LEVELS = {"ask": "warning", "deny": "error"}


class Hit(NamedTuple):
    """A finding in a file. Its span is in `code`."""

    path: Path
    line: int
    code: str
    finding: Finding
    is_mere_unknown: bool = False  # Nothing harmful was seen, only something that can't be worked out.


def report(hits: Sequence[Hit]) -> dict[str, object]:
    summaries = {hit.finding.rule: hit.finding.reason for hit in hits}  # which stays for a custom rule
    summaries |= {id: rule.summary for id, rule in RULES.items() if id in summaries}
    rules = [{"id": id, "shortDescription": {"text": summary}} for id, summary in summaries.items()]
    tool = {"driver": {"name": "safeshell", "version": __version__, "rules": rules}}
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": tool, "results": [_result(hit) for hit in hits]}],
    }


def _result(hit: Hit) -> dict[str, object]:
    path = hit.path.relative_to(Path.cwd()) if hit.path.is_relative_to(Path.cwd()) else hit.path
    uri = path.as_uri() if path.is_absolute() else quote(bytes(path))
    return {
        "ruleId": hit.finding.rule,
        "level": LEVELS[hit.finding.verdict],
        "message": {"text": f"{hit.finding.reason}\n{hit.finding.hint}".strip()},
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": hit.line}}}],
    }
