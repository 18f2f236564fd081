"""Calibrates the embedder once for a database, so that later starts, and other servers, need not."""

import hashlib
import json
import logging

import numpy as np

from memorist.models.problems import Problem
from memorist.search.calibration import Calibration, samples
from memorist.search.encoding import Encoder
from memorist.storage.database.base import Database
from memorist.storage.queries import settings

# Raise this when the measuring changes, so that databases are calibrated again.
_METHOD = 2
_UNCALIBRATED = (
    "%s could not be calibrated: %s. The relevance floor takes its cosines for those of the built-in model, so "
    "recall may return too much or too little. Run `memorist doctor`."
)

log = logging.getLogger("memorist")


def calibration_for(database: Database, encoder: Encoder) -> Calibration | None:
    """Return the database's calibration of this embedder, measuring it first if there is none.

    The built-in embedder needs none. For one that cannot be calibrated, this logs a warning and returns None.
    """
    if encoder.embedder is None or encoder.is_built_in:
        return None
    name = encoder.embedder.name
    key = hashlib.sha256(f"{_METHOD} {name} {samples()}".encode()).hexdigest()
    with database.read() as tx:
        stored = json.loads(settings.get(tx, settings.CALIBRATION) or "{}")
    if key in stored:
        return Calibration(**{field: np.array(values) for field, values in stored[key].items()})
    log.info("Calibrating the relevance floor for %s. This happens once for each database.", name)
    try:
        calibration = encoder.measure_calibration()
    except Problem as problem:
        log.warning(_UNCALIBRATED, name, problem.detail)
        return None
    if calibration is None:
        log.warning(_UNCALIBRATED, name, "it gives all the sample texts the same similarity")
        return None
    fields = {field: values.tolist() for field, values in vars(calibration).items()}
    with database.write() as tx:
        settings.put(tx, settings.CALIBRATION, json.dumps({key: fields}))
    return calibration
