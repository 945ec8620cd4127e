"""One module for each kind of stage in dvc.yaml. Run as `python -m stages NAME PROFILE ...`."""
