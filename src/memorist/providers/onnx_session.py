"""Opens an ONNX model on the CPU."""

import os
from pathlib import Path
from typing import Any


def open_session(model: Path) -> Any:
    """Return an `onnxruntime.InferenceSession` that uses one thread and reports to nobody."""
    # onnxruntime reports to its makers unless this is set before it loads.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # Requests run side by side already; more threads per text would only compete with them.
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(str(model), options, providers=["CPUExecutionProvider"])
