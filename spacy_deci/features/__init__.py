"""From a Doc to the model's arrays: text normalisation, windows, graph features and targets."""
