"""The parts of the Baso Xake study, which `baso_study.py` runs."""
