"""What is typical of each group of documents."""
