"""One module for each stage of dvc.yaml. Run as `python -m stages.NAME PROFILE ...`."""

import gc

# Collecting garbage takes an eighth of a stage's imports. `run` goes back to the usual pace.
USUAL_GC_THRESHOLD = gc.get_threshold()
gc.set_threshold(50_000)
