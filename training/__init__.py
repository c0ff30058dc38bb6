"""Makes the shipped models. The model card, in sense_model/models, tells how."""
