"""What the data set holds: the paper's statistics, and its overlaps."""
