"""What every neural model needs: loading, a device, a training loop and checkpoints."""
