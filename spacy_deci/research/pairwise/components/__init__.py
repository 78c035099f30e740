"""The pipeline components, their base class and their registered architectures."""
