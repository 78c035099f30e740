"""The pairwise model: a frozen encoder, an event pair classifier, and rules for stated causes."""
