"""XG: templates, training and decoding for XGP and XGF."""
