def text_in(answer):
    """What one of the log's answers shows, a line to a line."""
    return "\n".join("".join(span[0] for span in line["spans"]) for line in answer["lines"])
