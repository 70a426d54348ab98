"""Five codes for lists of integers. `lists.py` is the interface to them all."""
