"""OpenVINO GenAI's continuous batching, with its cache of prefixes. See `racing.apart`."""

import json
import os
import sys
import time

import numpy as np
import openvino
import openvino_genai

# OpenVINO has no switch for instruction sets, and crashes under oneDNN's.
os.environ.pop("ONEDNN_MAX_CPU_ISA", None)
given = json.load(sys.stdin)
scheduler = openvino_genai.SchedulerConfig()
scheduler.enable_prefix_caching, scheduler.cache_size = True, 4
scheduler.max_num_batched_tokens = given["batched_tokens"]
pipeline = openvino_genai.ContinuousBatchingPipeline(given["folder"], scheduler, "CPU")
config = openvino_genai.GenerationConfig(
    max_new_tokens=given["max_tokens"], stop_token_ids=set(given["stops"])
)


def replies(prompts: list[list[int]]) -> list[list[int]]:
    rows = [openvino.Tensor(np.array([prompt])) for prompt in prompts]
    return [row.m_generation_ids[0] for row in pipeline.generate(rows, [config] * len(rows))]


replies(given["warm_up"])
start = time.perf_counter()
written = replies(given["prompts"])
print(json.dumps([time.perf_counter() - start, written]))
