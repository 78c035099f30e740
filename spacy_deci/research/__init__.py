"""Models and experiments that reproduce or compare with published results."""
