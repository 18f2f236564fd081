import pytest

from memorist.providers.served_model import ServedModel
from tests.support.engines import Rig
from tests.support.model_server import ModelServer


@pytest.fixture
def model():
    with ModelServer() as server:
        yield server


@pytest.fixture
def rig(tmp_path, model):
    with Rig(tmp_path / "db", model=ServedModel(model.url, "scripted", None, timeout=2)) as rig:
        yield rig
