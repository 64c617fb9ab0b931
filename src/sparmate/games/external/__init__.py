"""Games that run in another program: the JSON-lines protocol, game files, microRTS and Bos Wars."""
