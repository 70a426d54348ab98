"""The `kugiri` command: one small file per subcommand."""
