"""The second line: masks known values and keys in a call's output, where the client lets us replace that."""

from __future__ import annotations

from safeshell.agents.protocols import filled
from safeshell.base import jsontext
from safeshell.host.known_values import known_to
from safeshell.known.keys import may_hold_key
from safeshell.known.secrets import PART_OF_A_SECRET, SECRET_MASK, SOME_SECRETS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from safeshell.agents.protocols import ToolCall
    from safeshell.host import Host
    from safeshell.known.client_record import Json, Replacement

ALL = ""  # among what the user has approved: an ask that named no secret
NAMED = 3  # secrets in a notice


def masked_reply(call: ToolCall, host: Host, how: Replacement, approved: list[str]) -> tuple[Json, str]:
    """The reply that replaces the output, and what to tell of it. Both are empty if it holds no secret."""
    output = _output(call, how)
    texts = _shown_texts(output, how) if how.texts else _texts_in(output)
    secrets = _secrets_in("\n".join(texts), host, approved)
    if not secrets:
        return {}, ""
    masked = _masked(output, sorted(secrets, key=len, reverse=True))
    notice = (  # Both the user and the model read it.
        f"safeshell: The call ran. In what the model is shown, {SECRET_MASK} stands for the value of {_names(secrets)}."
        " The real value is still in place, so an edit must go around it and never write the mask."
    )
    return filled(how.reply, "\n".join(_shown_texts(masked, how)), masked), notice


def notice_of_leak(call: ToolCall, host: Host, approved: list[str]) -> list[str]:
    """A failure's output can't be replaced. What is left is to say which secrets should be."""
    secrets = _secrets_in("\n".join(_texts_in(call.fields.get("error"))), host, approved)
    if not secrets:
        return []
    return [
        f"safeshell: The call failed, so its output could not be masked, and the model was shown {_names(secrets)}."
        " The value must not be repeated, and may need replacing."
    ]


def _secrets_in(text: str, host: Host, approved: list[str]) -> dict[str, str]:
    """By value, each with its name. A key has no name that an ask could give, so any approval covers it."""
    known = known_to(host)
    secrets = {
        value: name
        for value, name in known.found_in(text).items()
        if not any(_is_approved(source, approved) for source in known.sources[value])
    }
    if approved or not may_hold_key(text):
        return secrets
    from safeshell.known.written_keys import written_keys  # lazy

    return written_keys(text) | secrets


def _names(secrets: dict[str, str]) -> str:
    names = list(dict.fromkeys(secrets.values()))
    return ", ".join(names[:NAMED]) + (" and more" if len(names) > NAMED else "")


def _output(call: ToolCall, how: Replacement) -> object:
    output = next((call.fields[name] for name in how.fields if name in call.fields), None)
    if isinstance(output, str) and how.may_be_json and output.startswith(("{", "[")):
        try:
            return jsontext.loads(output)
        except ValueError:
            pass
    return output


def _is_approved(source: str, approved: list[str]) -> bool:
    """Whether an ask has named this secret, or its whole file."""
    file = source.rpartition(" in ")[2]
    names = {ALL, source, file, *[f"{some} in {file}" for some in (SOME_SECRETS, PART_OF_A_SECRET)]}
    return any(item in names or item.rpartition(" (")[0] in names - {ALL} for item in approved)


def _texts_in(value: object) -> list[str]:
    if isinstance(value, dict | list):
        return [text for item in (value.values() if isinstance(value, dict) else value) for text in _texts_in(item)]
    return [value] if isinstance(value, str) else []


def _shown_texts(value: object, how: Replacement) -> list[str]:
    """For a client that takes only text: the parts of an output that the model would have been given."""
    if isinstance(value, list):
        return [text for item in value for text in _shown_texts(item, how)]
    if isinstance(value, dict):
        return _shown_texts(next((value[name] for name in how.texts if name in value), None), how)
    return [value] if isinstance(value, str) else []


def _masked(output: object, values: list[str]) -> object:
    """The same shape, with a mask for each value."""
    if isinstance(output, dict):
        return {name: _masked(item, values) for name, item in output.items()}
    if isinstance(output, list):
        return [_masked(item, values) for item in output]
    if isinstance(output, str):
        for value in values:
            output = output.replace(value, SECRET_MASK)
    return output
