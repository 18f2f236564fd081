"""Reads how a model is meant to be run from its own files."""

import json
import logging
import re
from pathlib import Path
from typing import Any, NamedTuple

from memorist.models.errors import SetupError
from memorist.providers.prefixes import UNSTATED, Prefixes
from memorist.providers.sentence_model.pooling import POOLINGS

# The flags that older files have in place of `pooling_mode`, in the order in which their vectors are joined.
_POOLING_FLAGS = {
    "pooling_mode_cls_token": "cls",
    "pooling_mode_max_tokens": "max",
    "pooling_mode_mean_tokens": "mean",
    "pooling_mode_mean_sqrt_len_tokens": "mean_sqrt_len_tokens",
    "pooling_mode_weightedmean_tokens": "weightedmean",
    "pooling_mode_lasttoken": "lasttoken",
}
_QUERY_PROMPTS = ("query", "retrieval.query", "search_query")
_PASSAGE_PROMPTS = ("document", "passage", "corpus", "retrieval.passage", "search_document")
# These two families need prefixes, but give them only in the examples of their model cards.
_E5, _NOMIC = Prefixes("query: ", "passage: "), Prefixes("search_query: ", "search_document: ")
_NAMED_E5 = re.compile(r"(?<![a-z0-9])e5-(?:small|base|large)(?!.*instruct)", re.IGNORECASE)
_USUAL_MAX_TOKENS = 512

log = logging.getLogger("memorist")


class Module(NamedTuple):
    kind: str
    folder: Path


class Config(NamedTuple):
    pooling: list[str]
    """The keys of `POOLINGS` whose vectors are joined."""
    pools_prefix: bool
    after_pooling: list[Module]
    max_tokens: int
    lowercases: bool
    prefixes: Prefixes


def read_config(folder: Path, name: str) -> Config:
    """Read a model's folder. `name` is its name on the hub, or that of the folder."""
    modules = [
        Module(_kind(module["type"]), folder / module["path"])
        for module in read_json(folder / "modules.json", default=[])
    ]
    kinds = [module.kind for module in modules]
    if modules and (kinds[:2] != ["Transformer", "Pooling"] or not {"Dense", "Normalize"}.issuperset(kinds[2:])):
        raise SetupError(
            f"Its modules.json lists {', '.join(kinds)}. Memorist runs a Transformer, then Pooling, and then only "
            "Dense and Normalize modules."
        )
    if not modules:
        log.warning("%s has no modules.json, so its tokens are pooled by their mean unless its graph pools them.", name)
    pooling = read_json(modules[1].folder / "config.json") if modules else {}
    transformer = modules[0].folder if modules else folder
    own, architecture, tokenizer = (
        read_json(transformer / file, default={})
        for file in ("sentence_bert_config.json", "config.json", "tokenizer_config.json")
    )
    limits = (tokenizer.get("model_max_length"), architecture.get("max_position_embeddings"))
    max_tokens = own.get("max_seq_length") or min(filter(None, limits), default=_USUAL_MAX_TOKENS)
    return Config(
        pooling=_pooling_modes(pooling),
        pools_prefix=pooling.get("include_prompt", True),
        after_pooling=modules[2:],
        max_tokens=int(max_tokens),
        lowercases=bool(own.get("do_lower_case")),
        prefixes=_declared_prefixes(folder)
        or _family_prefixes(folder, [name, architecture.get("_name_or_path") or ""]),
    )


def read_json(path: Path, default: Any = None) -> Any:
    """Read a file, which may be missing only if there is a default."""
    if default is not None and not path.exists():
        return default
    try:
        return json.loads(path.read_bytes())
    except ValueError as error:
        raise SetupError(f"{path} is not valid JSON: {error}.") from None


def _kind(module_type: str) -> str:
    """Return the class name of one of the library's modules. A model's own code keeps its whole name."""
    return module_type.rpartition(".")[2] if module_type.startswith("sentence_transformers.") else module_type


def _pooling_modes(pooling: dict[str, Any]) -> list[str]:
    named = pooling.get("pooling_mode") or [mode for flag, mode in _POOLING_FLAGS.items() if pooling.get(flag)]
    modes = [named] if isinstance(named, str) else named or ["mean"]
    if unknown := [mode for mode in modes if mode not in POOLINGS]:
        raise SetupError(f"It pools by {unknown[0]!r}, and Memorist knows only {', '.join(POOLINGS)}.")
    return modes


def _declared_prefixes(folder: Path) -> Prefixes | None:
    config = read_json(folder / "config_sentence_transformers.json", default={})
    prompts = config.get("prompts") or {}
    default = prompts.get(config.get("default_prompt_name"))

    def among(names: tuple[str, ...]) -> str | None:
        declared = [prompts[name] for name in names if name in prompts]
        return max(declared, key=bool) if declared else default

    # Saving a model writes empty prompts, so those say nothing.
    found = Prefixes(among(_QUERY_PROMPTS), among(_PASSAGE_PROMPTS))
    return found if any(found) else None


def _family_prefixes(folder: Path, names: list[str]) -> Prefixes:
    card = (folder / "README.md").read_bytes() if (folder / "README.md").is_file() else b""
    for family in (_NOMIC, _E5):
        if all(re.search(f"""["']{prefix}""".encode(), card) for prefix in family):
            return family
    return _E5 if any(map(_NAMED_E5.search, names)) else UNSTATED
