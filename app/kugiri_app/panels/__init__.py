"""One panel for each analysis. They meet only through the state."""
