"""`CrossEncoder` on each of its back ends. See `racing.apart`."""

import json
import sys
import time
from pathlib import Path
from typing import Any

from sentence_transformers import CrossEncoder, export_dynamic_quantized_onnx_model

given = json.load(sys.stdin)
model, backend, folder = given["model"], given["backend"], Path(given["folder"])
options: dict[str, Any] = {"revision": given["revision"], "model_kwargs": {"dtype": given["dtype"]}}
if backend != "torch":
    # The export is made once, and is not timed.
    if not folder.exists():
        exported = CrossEncoder(model, revision=given["revision"], backend=backend)
        exported.save_pretrained(str(folder))
        if backend == "onnx":
            export_dynamic_quantized_onnx_model(
                exported, "avx512_vnni", str(folder), False, False, "8"
            )
    model, options = str(folder), {"backend": backend}
    if backend == "onnx":
        options["model_kwargs"] = {"file_name": "onnx/model_8.onnx"}

start = time.perf_counter()
scores = CrossEncoder(model, **options).predict(given["pairs"], batch_size=given["batch_size"])
print(json.dumps([time.perf_counter() - start, scores.tolist()]))
