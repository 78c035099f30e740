"""The corpus reader, its cache of frozen annotations, and fine-tuning."""
