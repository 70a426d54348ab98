"""Labels for documents, and the reasons for them."""
