"""The Review panel: correcting, learning from the corrections, teams and exchange."""
