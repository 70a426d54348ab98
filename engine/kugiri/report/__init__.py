"""Tables and figures in one HTML file."""
