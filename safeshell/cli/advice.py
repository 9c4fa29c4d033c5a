"""The narrowest setting that lets a finding through. It never switches a rule off."""

import glob
import json

from safeshell import config as configuration
from safeshell.base.verdict import Finding
from safeshell.host.known_values import known_to
from safeshell.known.redact import redact
from safeshell.losses.zones import Zones
from safeshell.policy.consent import known_targets, obstacle
from safeshell.world.trace import Trace

SCRATCH_RULES = ("files.unsaved", "files.outside")  # those that a disposable path answers


def narrowest(rule: str, findings: list[Finding], trace: Trace, file: str) -> list[str]:
    """Lines about the findings of one rule. `file` is the user's configuration."""
    findings = [finding for finding in findings if finding.rule == rule]
    if why := obstacle(findings[0], trace.config):
        return [f"This can't be allowed: {why}."]
    if not trace.config.may_allow:
        return ["This can't be allowed: the configuration has may_allow = false."]
    lines = ["Once the hook has asked, `safeshell allow` lets just this through."]
    targets = [target for finding in findings for target in known_targets(finding, trace)]
    paths = list(dict.fromkeys(target["key"] for target in targets if target["kind"] == "path"))
    is_by_path = bool(targets) and all(target["kind"] == "path" for target in targets)
    entry = [f"paths = {_patterns(paths, trace)}"] if is_by_path else _command(trace)
    if not entry or not trace.config.may_loosen:
        return lines
    lines.append(f"Or put this in a trusted {configuration.PROJECT_FILE}, or for every project in {file}:")
    lines += ["  " + line for line in ("[[allow]]", f"rule = {_toml(rule)}", *entry)]
    if rule in SCRATCH_RULES and is_by_path and all(trace.host.kind(path) == "dir" for path in paths):
        lines.append("If it only ever holds scratch files that need no saving, put this above any [table] instead:")
        lines.append(f"  disposable_paths = {_patterns(paths, trace)}")
    return lines


def _patterns(paths: list[str], trace: Trace) -> str:
    """With `./`, a name matches at the project's root alone."""
    names = [glob.escape(Zones(trace.host, trace.config).name(path)) for path in paths]
    return _toml([name if name.startswith(("/", "~/")) else f"./{name}" for name in names])


def _command(trace: Trace) -> list[str]:
    """Empty if it holds a secret, which has no place in a configuration."""
    command = trace.request.text.strip()
    if known_to(trace.host).removed_from(redact(command)) != command:
        return []
    host = trace.host
    moved = [] if host.cwd == host.project else [f"cwd = {_toml(Zones(host, trace.config).name(host.cwd))}"]
    return [f"command = {_toml(command)}", *moved]


def _toml(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
