"""The published methods of learning words, each a `Method` named `estimates` in a module of its own."""
