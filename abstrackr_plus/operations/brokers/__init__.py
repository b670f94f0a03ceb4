"""django-q2's brokers, made cheap while idle and quick to recover."""
