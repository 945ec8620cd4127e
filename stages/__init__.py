"""One module for each stage of dvc.yaml. Run as `python -m stages.NAME PROFILE ...`."""
