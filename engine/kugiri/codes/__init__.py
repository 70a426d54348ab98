"""Rules that give themes to sentences, paragraphs and documents."""
