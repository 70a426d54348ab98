"""What `kugiri self-test` checks."""
