"""Documents that resemble one another, by the cosine of tf-idf vectors."""
