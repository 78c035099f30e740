"""`deci train`: fine-tuning a pipeline on a user's annotations without forgetting other text."""
