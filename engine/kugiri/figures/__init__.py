"""Figures, laid out once for the window, a file and a report. They know no corpus and no Qt."""
